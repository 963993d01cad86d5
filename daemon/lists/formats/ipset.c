// SPDX-License-Identifier: GPL-2.0
/* What "ipset save" and "ipset list" print, and scripts of ipset commands. */
#include "lists/formats/dump.h"
#include "lists/formats/format.h"
#include "lists/formats/key.h"

/* The next word that is not an option for every command. */
static struct text take_argument(struct text *line)
{
	struct text word;

	do
		word = text_take_word(line);
	while (text_is_one_of(word, WORDS("sudo", "ipset", "-!", "-exist",
					  "--exist", "-q", "-quiet")));
	return word;
}

static bool is_add(struct text command)
{
	return text_is_one_of(command, WORDS("add", "-A"));
}

static bool is_create(struct text command)
{
	return text_is_one_of(command, WORDS("create", "-N"));
}

static bool ipset_claims(struct text line)
{
	const struct text command = take_argument(&line);

	if (text_is(command, "Type:"))
		return text_starts(text_trim(line), "hash:") ||
		       text_starts(text_trim(line), "bitmap:");
	take_argument(&line);
	if (is_create(command))
		return text_find(take_argument(&line), ':');
	return is_add(command) && starts_with_key(take_argument(&line));
}

static bool has_nomatch(struct text options)
{
	bool quoted = false;

	while (!text_is_empty(options)) {
		const struct text word = text_take_word(&options);

		if (!quoted && text_starts(word, "#"))
			break;
		if (!quoted && text_is(word, "nomatch"))
			return true;
		quoted ^= text_count(word, '"') % 2;
	}
	return false;
}

/* A port or an interface may follow the address, after a comma. */
static const char *parse_element(struct text element, struct range *range)
{
	const struct text address = take_token(&element);

	while (!text_is_empty(element))
		if (!key_parse(take_token(&element), range))
			return "the element is a pair of addresses";
	return range_parse(address.start, text_length(address), range);
}

static void read_element(struct scan *scan, struct dump *dump,
			 enum entry_kind kind, struct text line)
{
	const struct text element = take_argument(&line);
	const bool nomatch = has_nomatch(line);
	struct text comment = dump_cut_comment(&line);
	struct range range;
	const char *problem = parse_element(element, &range);

	if (text_is_empty(comment))
		comment = cut_comment(&line);
	if (!problem)
		dump_entry(scan, dump, nomatch ? ENTRY_EXCEPTED : kind, &range,
			   comment);
	else if (dump->picked)
		scan_reject(scan, problem, element);
}

static bool is_syntax(struct text command)
{
	return is_create(command) ||
	       text_is_one_of(command,
			      WORDS("flush", "swap", "destroy", "rename",
				    "COMMIT", "-F", "-W", "-X",
				    "Type:", "Revision:", "Header:", "Size",
				    "References:", "Number", "Members:"));
}

static const char *ipset_read(struct scan *scan, const struct sample *sample)
{
	struct dump dump = { .picked = !scan->only.count };
	struct text line;

	(void)sample;
	while (scan_line(scan, &line)) {
		struct text rest = line;
		const struct text command = take_argument(&rest);
		const bool removes =
			text_is_one_of(command, WORDS("del", "-D"));

		if (is_add(command) || removes) {
			dump_enter(scan, &dump, take_argument(&rest));
			read_element(scan, &dump,
				     removes ? ENTRY_EXCEPTED : ENTRY_LISTED,
				     rest);
		} else if (text_is(command, "Name:")) {
			dump_enter(scan, &dump, text_trim(rest));
		} else if (!is_syntax(command)) {
			read_element(scan, &dump, ENTRY_LISTED, line);
		}
	}
	return "ipset";
}

const struct format format_ipset = {
	.claims = ipset_claims,
	.read = ipset_read,
	.evidence = EVIDENCE_ONE_LINE,
	.has_exceptions = true,
	.has_fields = true,
};
