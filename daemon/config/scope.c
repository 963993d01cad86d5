// SPDX-License-Identifier: GPL-2.0
/* The interfaces and ports that a set is limited to. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/parser.h"

static const char *check_interface(const char *word)
{
	const char *star = strchr(word, '*');

	if (strlen(word) >= sizeof(struct bloomgate_interface))
		return "an interface's name has at most 15 characters";
	if ((star && star[1]) || strpbrk(word, "?[]") ||
	    word[strlen(word) - 1] == '+')
		return "the only wildcard is a final '*', as in wg*";
	if (*word == '!')
		return "name the interfaces that the set applies to; there is no 'not'";
	for (; *word; word++)
		if (!isgraph((unsigned char)*word) || strchr("/:;\"'\\", *word))
			return "expected names such as eth0 wg*";
	return NULL;
}

static bool add_interface(struct parser *parser, const char *word)
{
	struct config_set *set = parser->set;

	if (!value_check(parser, word, check_interface(word)))
		return false;
	if (set->interface_count == BLOOMGATE_MAX_INTERFACES)
		return parser_fail(parser, "a set has at most %d interfaces",
				   BLOOMGATE_MAX_INTERFACES);
	memcpy(set->interfaces[set->interface_count++].name, word,
	       strlen(word));
	return true;
}

bool scope_add_interfaces(struct parser *parser, const char *value)
{
	return !strcasecmp(value, "all") ||
	       value_words(parser, value, add_interface);
}

static bool take_port(const char **text, uint16_t *port)
{
	unsigned long number;
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	number = strtoul(*text, &end, 10);
	*port = (uint16_t)number;
	*text = end;
	return number <= UINT16_MAX;
}

static const char *parse_ports(const char *word, struct bloomgate_ports *ports)
{
	static const char malformed[] =
		"expected ports up to 65535, such as 22 443/udp 8000-8100/tcp";

	if (!take_port(&word, &ports->first))
		return malformed;
	ports->last = ports->first;
	if (*word == '-' || *word == ':') {
		word++;
		if (!take_port(&word, &ports->last))
			return malformed;
	}
	if (ports->first > ports->last)
		return "the range ends before it starts";
	if (*word != '/')
		return *word ? malformed : NULL;
	ports->protocol = config_protocol_number(word + 1);
	return ports->protocol ?
		       NULL :
		       "the protocol is tcp, udp, sctp, dccp or udplite";
}

static bool add_ports(struct parser *parser, const char *word)
{
	struct config_set *set = parser->set;

	if (set->port_count == BLOOMGATE_MAX_PORTS)
		return parser_fail(
			parser, "a set has at most %d ports or ranges of them",
			BLOOMGATE_MAX_PORTS);
	return value_check(parser, word,
			   parse_ports(word, &set->ports[set->port_count++]));
}

bool scope_add_ports(struct parser *parser, const char *value)
{
	return !strcasecmp(value, "all") ||
	       value_words(parser, value, add_ports);
}
