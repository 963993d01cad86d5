// SPDX-License-Identifier: GPL-2.0
/* Tor's exit-addresses: the entries are on the ExitAddress lines. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

static bool tor_claims(struct text line)
{
	return text_is_one_of(text_take_word(&line),
			      WORDS("ExitNode", "ExitAddress"));
}

static void read_address(struct scan *scan, struct text line)
{
	const struct text address = text_take_word(&line);
	struct range range;
	const char *problem = key_parse(address, &range);

	if (problem)
		scan_reject(scan, problem, address);
	else
		scan_entry(scan, ENTRY_LISTED, &range, line);
}

static const char *tor_read(struct scan *scan, const struct sample *sample)
{
	struct text line;

	(void)sample;
	while (scan_line(scan, &line)) {
		const struct text keyword = text_take_word(&line);

		if (text_is(keyword, "ExitAddress"))
			read_address(scan, line);
		else if (!text_is_one_of(keyword, WORDS("ExitNode", "Published",
							"LastStatus",
							"Downloaded", "@type")))
			scan_reject(scan, "not a line of an exit list",
				    keyword);
	}
	return "tor-exit";
}

const struct format format_tor = {
	.claims = tor_claims,
	.read = tor_read,
	.evidence = EVIDENCE_OUTNUMBERS_KEYS,
};
