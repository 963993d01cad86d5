// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "config/config.h"
#include "config/units.h"
#include "netlink/client.h"

#define NANOSECONDS 1000000000ULL
#define ENOUGH 1 /* from the callback, to end the reading */

struct watch {
	const struct invocation *call;
	uint64_t limit;
	uint64_t shown;
};

static json_t *json_address(const struct bloomgate_drop *packet,
			    const void *address)
{
	char text[INET6_ADDRSTRLEN];

	return json_string(inet_ntop(
		packet->type == BLOOMGATE_KEY_IPV4 ? AF_INET : AF_INET6,
		address, text, sizeof(text)));
}

static json_t *json_protocol(uint8_t number)
{
	const char *name = config_protocol_name(number);

	if (number == IPPROTO_ICMP || number == IPPROTO_ICMPV6)
		name = "icmp";
	return name ? json_string(name) : json_sprintf("%u", number);
}

static json_t *describe(const struct netlink_drop *drop)
{
	const struct bloomgate_drop *packet = &drop->packet;

	return must_have(json_pack(
		"{sf ss ss so so so si so si ss ss? ss? sI}", "time",
		(double)packet->time_ns / NANOSECONDS, "action",
		config_action_names[packet->action], "direction",
		config_direction_names[packet->direction], "interface",
		json_text(packet->interface,
			  strnlen(packet->interface,
				  sizeof(packet->interface))),
		"protocol", json_protocol(packet->protocol), "source",
		json_address(packet, packet->source), "source_port",
		packet->source_port, "destination",
		json_address(packet, packet->destination), "destination_port",
		packet->destination_port, "set", drop->set, "list",
		packet->origin == BLOOMGATE_ORIGIN_LIST ? drop->source : NULL,
		"owner",
		packet->origin == BLOOMGATE_ORIGIN_BAN ? drop->source : NULL,
		"skipped", (json_int_t)packet->skipped));
}

static void print_end(const char *address, unsigned int port)
{
	if (port)
		printf(strchr(address, ':') ? "[%s]:%u" : "%s:%u", address,
		       port);
	else
		fputs(address, stdout);
}

static void print_drop(const struct bloomgate_drop *packet, const json_t *drop)
{
	const time_t seconds = (time_t)(packet->time_ns / NANOSECONDS);
	char clock[sizeof("23:59:59")];
	struct tm local;

	if (packet->skipped)
		printf("(%s skipped)\n", units_count(packet->skipped).text);
	strftime(clock, sizeof(clock), "%T", localtime_r(&seconds, &local));
	printf("%s.%03u %s %s %s %s ", clock,
	       (unsigned int)(packet->time_ns % NANOSECONDS / 1000000),
	       text_at(drop, "action"), text_at(drop, "direction"),
	       escaped(text_at(drop, "interface")), text_at(drop, "protocol"));
	print_end(text_at(drop, "source"), packet->source_port);
	fputs(" > ", stdout);
	print_end(text_at(drop, "destination"), packet->destination_port);
	printf(" set %s", text_at(drop, "set"));
	if (*text_at(drop, "list"))
		printf(" list %s", text_at(drop, "list"));
	if (*text_at(drop, "owner"))
		printf(" ban %s", text_at(drop, "owner"));
}

static int take_drop(const struct netlink_drop *drop, void *context)
{
	struct watch *watch = context;
	const char *set = watch->call->options[OPTION_SET];
	json_t *description;

	if (set && strcasecmp(set, drop->set))
		return 0;
	description = describe(drop);
	if (watch->call->options[OPTION_JSON])
		print_json_inline(json_incref(description));
	else
		print_drop(&drop->packet, description);
	putchar('\n');
	json_decref(description);
	return ++watch->shown == watch->limit ? ENOUGH : 0;
}

static int find_set(const struct netlink_set *set, void *wanted)
{
	const char **name = wanted;

	if (*name && !strcasecmp(*name, set->policy.set))
		*name = NULL;
	return 0;
}

static struct netlink *open_link(void)
{
	struct netlink *link;
	const int err = netlink_open(&link);

	if (err == -ENOENT)
		must(access("/sys/module/bloomgate", F_OK) ? -ENODEV : -EPERM);
	must(err);
	return link;
}

/* A mistyped set would look like a quiet one. */
static void check_set(const char *set)
{
	struct netlink *link = open_link();

	must(netlink_get_sets(link, find_set, &set));
	must(set ? -ENOENT : 0);
	netlink_close(link);
}

enum exit_status command_watch(const struct invocation *call)
{
	struct watch watch = { .call = call,
			       .limit = option_count(call, OPTION_COUNT) };
	struct netlink *link = open_link();
	struct pollfd events = { .fd = netlink_fd(link), .events = POLLIN };
	int result = 0;

	if (call->options[OPTION_SET])
		check_set(call->options[OPTION_SET]);
	must(netlink_join(link, BLOOMGATE_GROUP_DROPS));
	say("watching for dropped packets, %d a second at most",
	    BLOOMGATE_DROPS_PER_SECOND);
	while (result != ENOUGH && !fflush(stdout)) {
		poll(&events, 1, -1);
		result = netlink_read_drops(link, take_drop, &watch);
		if (result == -ENOBUFS)
			say("some drops were missed, because the output is too slow");
		else
			must(result);
	}
	netlink_close(link);
	return EXIT_DONE;
}
