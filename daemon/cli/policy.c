// SPDX-License-Identifier: GPL-2.0
/* A set's policy in words. */
#include <inttypes.h>

#include "cli/output.h"
#include "cli/report.h"
#include "config/config.h"

static void print_action(const json_t *policy)
{
	if (word_is(policy, "action", "none"))
		fputs("answer queries only", stdout);
	else if (word_is(policy, "action", "mark"))
		printf("mark 0x%" PRIx64, count_at(policy, "mark"));
	else if (word_is(policy, "action", "drop") &&
		 word_is(policy, "type", "name"))
		fputs("deny", stdout);
	else
		fputs(escaped(text_at(policy, "action")), stdout);
}

static void print_ports(const json_t *ranges)
{
	const json_t *range;
	size_t i;

	json_array_foreach(ranges, i, range) {
		const char *protocol =
			config_protocol_name(count_at(range, "protocol"));

		printf("%s %" PRIu64, i ? "" : " to ports",
		       count_at(range, "first"));
		if (count_at(range, "last") != count_at(range, "first"))
			printf("-%" PRIu64, count_at(range, "last"));
		if (protocol)
			printf("/%s", protocol);
	}
}

static void print_scope(const json_t *policy)
{
	const json_t *interface;
	size_t i;

	if (word_is(policy, "direction", "both"))
		fputs(" inbound and outbound", stdout);
	else
		fputs(word_is(policy, "direction", "in") ? " inbound" :
							   " outbound",
		      stdout);
	json_array_foreach(json_object_get(policy, "interfaces"), i, interface)
		printf("%s %s", i ? "" : " on",
		       escaped(json_string_value(interface) ?: ""));
	print_ports(json_object_get(policy, "ports"));
	if (word_is(policy, "match", "unlisted"))
		fputs(", unless listed", stdout);
	if (word_is(policy, "replies", "drop"))
		fputs(", replies too", stdout);
}

void print_policy(const json_t *policy)
{
	print_action(policy);
	if (word_is(policy, "action", "none"))
		return;
	if (word_is(policy, "type", "name"))
		fputs(" logins", stdout);
	else
		print_scope(policy);
}
