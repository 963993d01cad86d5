// SPDX-License-Identifier: GPL-2.0
/* eMule's ipfilter.dat: "FIRST - LAST , LEVEL , LABEL". High levels pass. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"
#include "lists/formats/plain.h"
#include "lists/formats/titles.h"

#define LEVEL_DIGITS 3

struct rule {
	struct text first;
	struct text last; /* empty unless a comma stands between the ends */
	struct text level;
	struct text label;
};

/* False for a line that has no level. */
static bool split_rule(struct text line, struct rule *rule)
{
	struct text uncommented = line;

	cut_comment(&uncommented);
	if (!text_find(uncommented, ','))
		return false;
	text_split(line, ",", &rule->first, &line);
	rule->first = text_trim(rule->first);
	rule->last = NO_TEXT;
	text_split(line, ",", &rule->level, &rule->label);
	if (resembles_address(text_trim(rule->level))) {
		rule->last = text_trim(rule->level);
		text_split(rule->label, ",", &rule->level, &rule->label);
	}
	cut_comment(&rule->level);
	rule->label = text_trim(rule->label);
	return true;
}

static const char *parse_range(const struct rule *rule, struct range *range)
{
	if (text_is_empty(rule->last))
		return key_parse(rule->first, range);
	return key_from_ends(rule->first, rule->last, range);
}

/* A table with a count must not pass for this, or high counts would be lost. */
static bool emule_claims(struct text line)
{
	struct range range;
	struct rule rule;
	bool padded;

	if (!split_rule(line, &rule) || !text_is_number(rule.level) ||
	    text_length(rule.level) > LEVEL_DIGITS ||
	    parse_range(&rule, &range))
		return false;
	padded = is_blank(*rule.first.end) || text_starts(rule.first, "0") ||
		 (text_length(rule.level) > 1 && *rule.level.start == '0');
	if (!text_is_empty(rule.last))
		return padded;
	return (text_find(rule.first, '-') ||
		text_find(rule.first, *EN_DASH)) &&
	       (padded || !text_is_empty(rule.label));
}

static void read_rule(struct scan *scan, const struct rule *rule,
		      struct text line)
{
	const unsigned int naming = only_naming(&scan->only, text_of("label"));
	const int64_t level = text_number(rule->level);
	struct range range;
	const char *problem = parse_range(rule, &range);

	if (!problem && level < 0)
		problem = "the level is not a number";
	if (problem)
		scan_reject(scan, problem, line);
	else if (scan_picks(scan, only_met(&scan->only, naming, rule->label)))
		scan_entry(scan,
			   level > EMULE_BLOCKED_LEVEL ? ENTRY_UNUSED :
							 ENTRY_DENIED,
			   &range, rule->label);
}

/* Then the column holds counts, or the numbers of countries; eMule pads. */
static bool exceeds_levels(const struct sample *sample)
{
	struct rule rule;

	for (size_t i = 0; i < sample->count; i++)
		if (split_rule(sample->lines[i], &rule) &&
		    !is_blank(*rule.first.end) &&
		    text_number(rule.level) > EMULE_MAX_LEVEL)
			return true;
	return false;
}

static const char *emule_read(struct scan *scan, const struct sample *sample)
{
	const struct text top = sample->lines[0];
	struct text line;
	struct rule rule;

	/* The real thing has no header. */
	if (*scan->request->column || exceeds_levels(sample) ||
	    (text_find(top, ',') && is_address_header(top)))
		return format_table.read(scan, sample);
	while (scan_line(scan, &line))
		if (split_rule(text_trim(line), &rule))
			read_rule(scan, &rule, line);
		else if (scan_picks(scan, 0))
			plain_line(scan, line);
	return "emule";
}

const struct format format_emule = {
	.claims = emule_claims,
	.read = emule_read,
	.evidence = EVIDENCE_ONE_LINE,
	.has_fields = true,
};
