// SPDX-License-Identifier: GPL-2.0
#include "service/drops.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>

#include "netlink/client.h"
#include "service/state.h"
#include "service/task.h"

static int log_drop(const struct netlink_drop *drop, void *context)
{
	const struct bloomgate_drop *packet = &drop->packet;
	const int family = packet->type == BLOOMGATE_KEY_IPV4 ? AF_INET :
								AF_INET6;
	const char *protocol = config_protocol_name(packet->protocol);
	char from[INET6_ADDRSTRLEN], to[INET6_ADDRSTRLEN], number[8];

	(void)context;
	snprintf(number, sizeof(number), "%u", packet->protocol);
	log_say(LOG_INFO,
		"%s src=%s dst=%s proto=%s sport=%u dport=%u %s=%.*s set=%s %s=%s skipped=%ju",
		packet->action == BLOOMGATE_ACTION_DROP ? "dropped" : "counted",
		inet_ntop(family, packet->source, from, sizeof(from)),
		inet_ntop(family, packet->destination, to, sizeof(to)),
		protocol ?: number, packet->source_port,
		packet->destination_port,
		packet->direction == BLOOMGATE_IN ? "in" : "out",
		(int)sizeof(packet->interface), packet->interface, drop->set,
		packet->origin == BLOOMGATE_ORIGIN_BAN ? "owner" : "list",
		drop->source && drop->source[0] ? drop->source : "-",
		(uintmax_t)packet->skipped);
	return 0;
}

static bool is_wanted(void)
{
	struct state *state = state_current();
	bool wanted = state->config->daemon.log_drops;

	state_put(state);
	return wanted;
}

static void listen_while_wanted(struct netlink *link)
{
	struct pollfd events = { netlink_fd(link), POLLIN, 0 };
	int err = 0;

	while ((!err || err == -ENOBUFS) && is_wanted()) {
		err = netlink_read_drops(link, log_drop, NULL);
		if (!err)
			poll(&events, 1, MSEC_PER_SEC);
	}
}

void *drops_log(void *unused)
{
	for (;; task_sleep(MSEC_PER_SEC)) {
		struct netlink *link;

		if (!is_wanted() || netlink_open(&link))
			continue;
		if (!netlink_join(link, BLOOMGATE_GROUP_DROPS))
			listen_while_wanted(link);
		netlink_close(link);
	}
	return unused;
}
