// SPDX-License-Identifier: GPL-2.0
/*
 * nftables: the elements of "set NAME { elements = { ... } }", of
 * "define NAME = { ... }" and of "add element FAMILY TABLE NAME { ... }".
 * Addresses in rules are not entries.
 */
#include "lists/formats/dump.h"
#include "lists/formats/format.h"
#include "lists/formats/key.h"

struct nft {
	struct scan *scan;
	struct dump dump;
	enum entry_kind kind;
	bool found_set;
	bool expects_elements; /* after the next brace */
	bool of_addresses; /* known from its type, or from an element */
	unsigned int depth; /* of braces, within the elements */
};

/* Takes what stands before the next of @marks outside quotes. */
static struct text take_until(struct text *rest, const char *marks)
{
	struct text taken = { rest->start, rest->start };

	for (bool quoted = false; taken.end < rest->end; taken.end++) {
		quoted ^= *taken.end == '"';
		if (!quoted && *taken.end && strchr(marks, *taken.end))
			break;
	}
	rest->start = taken.end;
	return taken;
}

static bool nft_claims(struct text line)
{
	const bool opens = text_find(line, '{');
	const bool assigns = text_find(line, '=');
	struct text word = text_take_word(&line);

	while (is_command(word, "nft"))
		word = text_take_word(&line);
	if (!text_take(&word, "\""))
		text_take(&word, "'");
	if (text_is_one_of(word, WORDS("add", "create")))
		return opens && text_is_one_of(text_take_word(&line),
					       WORDS("element", "set"));
	return (opens && text_is_one_of(word, WORDS("table", "set"))) ||
	       (assigns && (text_is_one_of(word, WORDS("define", "redefine")) ||
			    (opens && text_starts(word, "elements"))));
}

static struct text last_word(struct text text)
{
	struct text word = NO_TEXT;

	while (!text_is_empty(text_trim(text)))
		word = text_take_word(&text);
	return word;
}

static void enter_set(struct nft *nft, struct text name, enum entry_kind kind)
{
	dump_enter(nft->scan, &nft->dump, name);
	nft->kind = kind;
	nft->of_addresses = false;
}

/* What stands before a brace, a semicolon or the end of a line. */
static void read_statement(struct nft *nft, struct text statement)
{
	struct text left, value, word;
	const bool assigns = text_split(statement, "=", &left, &value);
	const bool awaits_value = assigns && text_is_empty(text_trim(value));
	enum entry_kind kind = ENTRY_LISTED;

	if (text_is_empty(text_trim(statement)))
		return;
	do {
		word = text_take_word(&left);
		if (text_is_one_of(word, WORDS("delete", "destroy")))
			kind = ENTRY_EXCEPTED;
	} while (is_command(word, "nft") ||
		 text_is_one_of(word,
				WORDS("add", "create", "delete", "destroy")));

	nft->expects_elements =
		text_is(word, "element") ||
		(awaits_value &&
		 text_is_one_of(word, WORDS("elements", "define", "redefine")));
	if (text_is_one_of(word, WORDS("set", "map", "element", "define",
				       "redefine")))
		enter_set(nft, last_word(left), kind);
	if (text_is(word, "type"))
		nft->of_addresses = text_is_one_of(
			text_take_word(&left), WORDS("ipv4_addr", "ipv6_addr"));
	nft->found_set |= nft->expects_elements || text_is(word, "set");
}

/* What follows a map's colon is not part of the key. */
static bool has_address(struct text options)
{
	struct text word;

	do
		word = text_take_word(&options);
	while (!text_is_empty(word) && !text_is(word, ":") &&
	       !starts_with_key(word));
	return starts_with_key(word);
}

/* The address may be followed by options, " . PORT" or a map's " : VERDICT". */
static void read_element(struct nft *nft, struct text element,
			 struct text remark)
{
	const struct text comment = dump_cut_comment(&element);
	struct range range;
	struct text key;
	const char *problem = key_take(&element, &key, &range);

	if (text_is_empty(key) || text_starts(key, "$"))
		return;
	if (problem) {
		if (nft->dump.picked &&
		    (nft->of_addresses || resembles_address(key)))
			scan_reject(nft->scan, problem, key);
		return;
	}
	nft->of_addresses = true;
	if (has_address(element)) {
		if (nft->dump.picked)
			scan_reject(nft->scan,
				    "the element is a pair of addresses",
				    (struct text){ key.start, element.end });
		return;
	}
	dump_entry(nft->scan, &nft->dump,
		   text_is(last_word(element), "accept") ? ENTRY_ALLOWED :
							   nft->kind,
		   &range, text_is_empty(comment) ? remark : comment);
}

/* In a script, the shell's quotes may stand around the braces or all words. */
static void read_quoted_command(struct nft *nft, struct text *line)
{
	struct text rest = *line, before, quoted, after;

	if (!is_command(text_take_word(&rest), "nft") ||
	    !text_split(rest, "\"", &before, &quoted) || text_find(before, '{'))
		return;
	read_statement(nft, before);
	*line = quoted;
	if (text_split(quoted, "}\"", &before, &after))
		line->end = before.end + 1;
}

static void read_line(struct nft *nft, struct text line)
{
	struct text code;

	read_quoted_command(nft, &line);
	code = take_until(&line, "#");
	while (!text_is_empty(code)) {
		if (nft->depth)
			read_element(nft, take_until(&code, ",{}\\"), line);
		else
			read_statement(nft, take_until(&code, ";{}\\'"));
		if (text_is_empty(code))
			return;
		if (*code.start == '{' && (nft->depth || nft->expects_elements))
			nft->depth++;
		if (*code.start == '}' && nft->depth)
			nft->depth--;
		if (nft->depth)
			nft->expects_elements = false;
		code.start++;
	}
}

static const char *nft_read(struct scan *scan, const struct sample *sample)
{
	struct nft nft = { .scan = scan, .dump.picked = !scan->only.count };
	struct text line;

	(void)sample;
	while (scan_line(scan, &line))
		read_line(&nft, line);
	if (nft.depth)
		scan_fail(scan, "cut short: the elements of '%s' have no '}'",
			  nft.dump.set);
	if (!nft.found_set)
		scan_not_a_list(scan, "nftables rules without a named set");
	return "nft";
}

const struct format format_nft = {
	.claims = nft_claims,
	.read = nft_read,
	.evidence = EVIDENCE_ONE_LINE,
	.has_exceptions = true,
	.has_fields = true,
};
