// SPDX-License-Identifier: GPL-2.0
/* What "ipset save" and "ipset list" print, and scripts of ipset commands. */
#include <stdio.h>

#include "lists/formats/dump.h"
#include "lists/formats/format.h"
#include "lists/formats/key.h"

struct ipset {
	struct dump dump;
	struct buffer types; /* struct set_type, of the sets that are unusual */
};

struct set_type {
	char name[DUMP_NAME_SIZE];
	char netmask[RANGE_TEXT_SIZE]; /* each address stands for its network */
	bool foreign; /* of ports, MAC addresses or other sets */
};

#define MAX_SET_TYPES 1024

/* The next word that is not an option for every command. */
static struct text take_argument(struct text *line)
{
	struct text word;

	do
		word = text_take_word(line);
	while (is_command(word, "ipset") ||
	       text_is_one_of(word, WORDS("-!", "-exist", "--exist", "-q",
					  "-quiet")));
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

static const struct set_type *find_type(const struct ipset *ipset)
{
	const struct set_type *types = ipset->types.data;

	for (size_t i = ipset->types.size / sizeof(*types); i--;)
		if (!strcmp(types[i].name, ipset->dump.set))
			return &types[i];
	return NULL;
}

static void read_type(struct scan *scan, struct ipset *ipset,
		      struct text options)
{
	struct set_type type = { 0 };

	while (!text_is_empty(options)) {
		const struct text word = text_take_word(&options);

		type.foreign |= text_is_one_of(
			word, WORDS("bitmap:port", "hash:mac", "list:set"));
		if (text_is_one_of(word, WORDS("netmask", "--netmask"))) {
			const struct text mask = text_take_word(&options);

			snprintf(type.netmask, sizeof(type.netmask), "%.*s",
				 TEXT_ARGS(mask));
		}
	}
	if (!type.foreign && !*type.netmask)
		return;
	memcpy(type.name, ipset->dump.set, sizeof(type.name));
	if (ipset->types.size == MAX_SET_TYPES * sizeof(type))
		scan_fail(scan, "holds more than %d sets", MAX_SET_TYPES);
	else
		scan_check(scan,
			   buffer_append(&ipset->types, &type, sizeof(type)));
}

static const char *widen(struct range *range, const char *netmask)
{
	char address[RANGE_TEXT_SIZE];

	if (!*netmask || !range_is_address(range))
		return NULL;
	range_format(range, address);
	return key_from_extent(text_of(address), text_of(netmask), range);
}

static void read_element(struct scan *scan, struct ipset *ipset,
			 enum entry_kind kind, struct text line)
{
	const struct set_type *type = find_type(ipset);
	struct dump *dump = &ipset->dump;
	const struct text element = take_argument(&line);
	const bool nomatch = has_nomatch(line);
	struct text comment = dump_cut_comment(&line);
	struct range range;
	const char *problem = parse_element(element, &range);

	if (type && type->foreign)
		return;
	if (type && !problem)
		problem = widen(&range, type->netmask);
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
	return text_is_one_of(
		command, WORDS("flush", "swap", "destroy", "rename", "COMMIT",
			       "-F", "-W", "-X", "Revision:", "Size",
			       "References:", "Number", "Members:"));
}

static const char *ipset_read(struct scan *scan, const struct sample *sample)
{
	struct ipset ipset = { .dump.picked = !scan->only.count };
	struct text line;

	(void)sample;
	while (scan_line(scan, &line)) {
		struct text rest = line;
		const struct text command = take_argument(&rest);
		const bool removes =
			text_is_one_of(command, WORDS("del", "-D"));

		if (is_add(command) || removes) {
			dump_enter(scan, &ipset.dump, take_argument(&rest));
			read_element(scan, &ipset,
				     removes ? ENTRY_EXCEPTED : ENTRY_LISTED,
				     rest);
		} else if (text_is(command, "Name:")) {
			dump_enter(scan, &ipset.dump, text_trim(rest));
		} else if (is_create(command)) {
			dump_enter(scan, &ipset.dump, take_argument(&rest));
			read_type(scan, &ipset, rest);
		} else if (text_is_one_of(command, WORDS("Type:", "Header:"))) {
			read_type(scan, &ipset, rest);
		} else if (!is_syntax(command)) {
			read_element(scan, &ipset, ENTRY_LISTED, line);
		}
	}
	buffer_free(&ipset.types);
	return "ipset";
}

const struct format format_ipset = {
	.claims = ipset_claims,
	.read = ipset_read,
	.evidence = EVIDENCE_ONE_LINE,
	.has_exceptions = true,
	.has_fields = true,
};
