// SPDX-License-Identifier: GPL-2.0
/* PeerGuardian: "LABEL:FIRST-LAST". The label may hold anything at all. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

static const char *parse_after(struct text line, const char *colon,
			       struct text *label, struct range *range)
{
	struct text ends = { colon + 1, line.end };

	*label = text_trim((struct text){ line.start, colon });
	cut_comment(&ends);
	if (!text_find(ends, '-') && !text_find(ends, *EN_DASH))
		return "not a range, as if cut off";
	return range_parse(ends.start, text_length(ends), range);
}

/* An IPv4 range follows the last colon, and an IPv6 range an earlier one. */
static const char *parse_line(struct text line, struct text *label,
			      struct range *range)
{
	const char *first = text_find(line, ':');
	const char *problem;
	struct text before, after;

	if (!first)
		return "not LABEL:FIRST-LAST";
	problem = parse_after(line, text_find_last(line, ':'), label, range);
	if (!problem)
		return NULL;
	if (text_split(line, ":[", &before, &after))
		return parse_after(line, before.end, label, range);
	return parse_after(line, first, label, range) ? problem : NULL;
}

static bool p2p_claims(struct text line)
{
	struct text label;
	struct range range;

	return !parse_line(line, &label, &range) && !starts_with_key(line);
}

/* A label such as "a" and the first group of IPv6 can pass for each other. */
static bool is_unlabelled(struct text line, struct range *range)
{
	return text_find(line, '-') && !key_parse(line, range) &&
	       (range->family == FAMILY_IPV4 ||
		range->first[0] >> 16 == range->last[0] >> 16);
}

static const char *p2p_read(struct scan *scan, const struct sample *sample)
{
	const unsigned int naming = only_naming(&scan->only, text_of("label"));
	struct text line;

	(void)sample;
	while (scan_line(scan, &line)) {
		struct text label = NO_TEXT;
		const char *problem = NULL;
		struct range range;

		line = text_trim(line);
		if (!is_unlabelled(line, &range))
			problem = parse_line(line, &label, &range);
		if (problem)
			scan_reject(scan, problem, line);
		else if (scan_picks(scan, only_met(&scan->only, naming, label)))
			scan_entry(scan, ENTRY_LISTED, &range, label);
	}
	return "p2p";
}

const struct format format_p2p = {
	.claims = p2p_claims,
	.read = p2p_read,
	.evidence = EVIDENCE_MOST_LINES,
	.has_fields = true,
};
