// SPDX-License-Identifier: GPL-2.0
/* hosts.deny and hosts.allow: "DAEMONS : CLIENTS [EXCEPT CLIENTS] [: OPTIONS]". */
#include <ctype.h>

#include "lists/formats/format.h"
#include "lists/formats/key.h"

/* Takes what stands before the next colon outside the brackets of IPv6. */
static struct text take_field(struct text *rest)
{
	struct text field = { rest->start, rest->start };

	for (bool inside = false;
	     field.end < rest->end && (inside || *field.end != ':');
	     field.end++)
		inside = *field.end == '[' || (inside && *field.end != ']');
	rest->start = field.end + (field.end < rest->end);
	return text_trim(field);
}

static bool is_wildcard(struct text client)
{
	return text_is_one_of(client, WORDS("ALL", "LOCAL", "KNOWN", "UNKNOWN",
					    "PARANOID"));
}

static bool are_daemons(struct text daemons)
{
	for (const char *at = daemons.start; at < daemons.end; at++)
		if (!isalnum((unsigned char)*at) && !strchr(" \t,._-@", *at))
			return false;
	return !text_is_empty(daemons) && is_letter(*daemons.start);
}

/* "Your IP: 192.0.2.1" is from an error page, and names no daemon. */
static bool is_sentence(struct text daemons)
{
	return text_find(daemons, ' ') &&
	       isupper((unsigned char)*daemons.start) &&
	       !text_starts(daemons, "ALL");
}

static bool hosts_claims(struct text line)
{
	const struct text daemons = take_field(&line);
	struct text clients = take_field(&line);
	const struct text client = take_token(&clients);
	struct range range;

	return are_daemons(daemons) && !is_sentence(daemons) &&
	       !text_is_empty(client) &&
	       (text_is_one_of(daemons, WORDS("ALL", "sshd")) ||
		is_wildcard(client) ||
		!key_parse_partial(client, false, &range));
}

/* The last option can overrule the file. */
static bool rule_allows(struct text options, bool allows)
{
	struct text option = NO_TEXT;

	while (!text_is_empty(options))
		option = take_field(&options);
	return text_is(option, "allow") || (allows && !text_is(option, "deny"));
}

static size_t count_excepts(struct text clients)
{
	size_t count = 0;

	while (!text_is_empty(clients))
		count += text_is(take_token(&clients), "EXCEPT");
	return count;
}

static void read_clients(struct scan *scan, struct text clients, bool allows,
			 struct text comment)
{
	enum entry_kind kind = allows ? ENTRY_ALLOWED : ENTRY_DENIED;

	while (!text_is_empty(clients)) {
		struct range range;
		struct text client;
		const char *problem =
			key_take_partial(&clients, false, &client, &range);

		if (!problem)
			scan_entry(scan, kind, &range, comment);
		else if (text_is(client, "EXCEPT") && !allows)
			kind = ENTRY_ALLOWED;
		else if (text_is(client, "EXCEPT"))
			kind = scan->request->allowing ? ENTRY_EXCEPTED :
							 ENTRY_UNUSED;
		else if (is_wildcard(client))
			scan_skip(scan);
		else if (!text_is_empty(client))
			scan_reject(scan, problem, client);
	}
}

static void read_rule(struct scan *scan, struct text rule, bool file_allows)
{
	struct text rest, comment, daemons, clients;
	struct range range;

	text_split(rule, "#", &rest, &comment);
	daemons = take_field(&rest);

	/* tcpd wants brackets around IPv6, but scripts often leave them out. */
	clients = text_trim(rest);
	if (key_parse(clients, &range))
		clients = take_field(&rest);
	if (!are_daemons(daemons) || text_is_empty(clients))
		scan_reject(scan, "not DAEMONS: CLIENTS", rule);
	else if (count_excepts(clients) > 1)
		scan_reject(scan, "EXCEPT within EXCEPT", rule);
	else
		read_clients(scan, clients, rule_allows(rest, file_allows),
			     comment);
}

static const char *hosts_read(struct scan *scan, const struct sample *sample)
{
	const bool allows = strstr(scan->name, "hosts.allow");
	struct text rule;

	(void)sample;
	while (scan_continued_line(scan, &rule))
		read_rule(scan, rule, allows);
	return allows ? "hosts.allow" : "hosts.deny";
}

const struct format format_hosts = {
	.claims = hosts_claims,
	.read = hosts_read,
	.evidence = EVIDENCE_MOST_LINES,
	.has_exceptions = true,
};
