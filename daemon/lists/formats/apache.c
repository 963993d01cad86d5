// SPDX-License-Identifier: GPL-2.0
/*
 * Apache: "Deny from", "Allow from", "Require not ip" and "Require ip", among
 * any other directives. Inside <RequireNone>, "Require ip" denies.
 */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

/* Takes the words that start a rule. ENTRY_UNUSED if the line is not one. */
static enum entry_kind take_directive(struct text *line, bool negated)
{
	const struct text first = text_take_word(line);
	struct text second = text_take_word(line);

	if (text_is(second, "from") && text_is(first, "Deny"))
		return ENTRY_DENIED;
	if (text_is(second, "from") && text_is(first, "Allow"))
		return ENTRY_ALLOWED;
	if (!text_is(first, "Require"))
		return ENTRY_UNUSED;
	if (text_is(second, "not")) {
		second = text_take_word(line);
		negated = !negated;
	}
	if (!text_is_one_of(second, WORDS("ip", "host")))
		return ENTRY_UNUSED;
	return negated ? ENTRY_DENIED : ENTRY_ALLOWED;
}

static bool apache_claims(struct text line)
{
	return text_starts(line, "Require all ") ||
	       take_directive(&line, false) != ENTRY_UNUSED;
}

static void read_hosts(struct scan *scan, enum entry_kind kind,
		       struct text hosts)
{
	const struct text comment = cut_comment(&hosts);

	if (text_is_empty(hosts))
		scan_reject(scan, "the rule has no address", hosts);
	while (!text_is_empty(hosts)) {
		struct range range;
		struct text host;
		const char *problem =
			key_take_partial(&hosts, true, &host, &range);

		if (!problem)
			scan_entry(scan, kind, &range, comment);
		else if (text_is(host, "all") || text_starts(host, "env="))
			scan_skip(scan);
		else if (!text_is_empty(host))
			scan_reject(scan, problem, host);
	}
}

static const char *apache_read(struct scan *scan, const struct sample *sample)
{
	bool negated = false;
	struct text line;

	(void)sample;
	while (scan_continued_line(scan, &line)) {
		struct text hosts = line;
		const enum entry_kind kind = take_directive(&hosts, negated);
		const struct text word = text_take_word(&line);

		if (kind != ENTRY_UNUSED)
			read_hosts(scan, kind, hosts);
		else if (text_is(word, "<RequireNone>"))
			negated = true;
		else if (text_is(word, "</RequireNone>"))
			negated = false;
		else if (resembles_address(word) ||
			 text_is_one_of(word, WORDS("Deny", "Allow")))
			scan_reject(scan, "not a whole rule",
				    (struct text){ word.start, line.end });
	}
	return "apache";
}

const struct format format_apache = {
	.claims = apache_claims,
	.read = apache_read,
	.evidence = EVIDENCE_OUTNUMBERS_KEYS,
	.has_exceptions = true,
};
