// SPDX-License-Identifier: GPL-2.0
/* The hook in its surroundings: a whole receive path, and conntrack. */
#include <arpa/inet.h>

#include "measure.h"

enum {
	GATE,
	NFT,
	BARE,
	CONTENDERS
};

static struct contender all[CONTENDERS];

static void add_rule(const char *chain, const char *rule)
{
	shell("nft 'table ip bench { chain %s { type filter hook %s priority 0; %s; }; }'",
	      chain, chain, rule);
}

/* The socket is never read: UDP drops what it cannot queue, and stays quiet. */
static struct contender listener_new(const char *name)
{
	const struct contender new = contender_new(name, PROBE_VETH);
	const struct sockaddr_in address = { .sin_family = AF_INET,
					     .sin_port = htons(PROBE_PORT) };

	shell("ip link set lo up && ip address add %s/24 dev near",
	      inet_ntoa((struct in_addr){ htonl(PROBE_HOST) }));
	must(bind(must(socket(AF_INET, SOCK_DGRAM, 0)),
		  (const struct sockaddr *)&address, sizeof(address)));
	return new;
}

/* One stateful rule anywhere turns tracking on for the whole namespace. */
static void track_connections(void)
{
	for (int i = 0; i < CONTENDERS; i++) {
		contender_enter(&all[i]);
		add_rule("input", "ct state established,related accept");
		all[i].path = PROBE_HOOKS;
	}
	contender_enter(&all[NFT]);
	shell("nft flush chain ip bench prerouting");
	add_rule("prerouting", "ip saddr @lists ct direction != reply drop");
}

void measure_host(char **arguments)
{
	struct keys list;

	list_read(arguments[0], &list);
	if (list_family(&list) != FAMILY_IPV4)
		return;
	all[GATE] = listener_new("bloomgate");
	gate_load("block", &list);
	all[NFT] = listener_new("nftables");
	nft_load("lists", &list);
	add_rule("prerouting", "ip saddr @lists drop");
	all[BARE] = listener_new("no filter");
	all[BARE].baseline = true;

	race("veth unlisted", all, CONTENDERS, stream_unlisted(&list));
	race("veth listed", all, CONTENDERS, stream_listed(&list));
	track_connections();
	race("tracked unlisted", all, CONTENDERS, stream_unlisted(&list));
	race("tracked listed", all, CONTENDERS, stream_listed(&list));
}
