// SPDX-License-Identifier: GPL-2.0
/* What a packet costs: with one list, and then with a busy host's policy. */
#include "keys/union.h"
#include "measure.h"

#define BANS 100000
#define BAN_SECONDS 3600
#define ALLOWED 1000
#define LISTS 50

enum {
	GATE,
	NFT,
	IPSET,
	BPF,
	CONTENDERS
};

static struct contender all[CONTENDERS];

static void drop_set(const struct keys *list, const char *set, bool allowing)
{
	const char *ip = nft_family(list);

	/* The peers look at their allow sets only after a hit. */
	contender_enter(&all[NFT]);
	shell("nft 'table %s bench { chain in { type filter hook prerouting priority raw; %s saddr @%s %s %s drop; }; }'",
	      ip, ip, set, allowing ? ip : "",
	      allowing ? "saddr != @allow" : "");
	contender_enter(&all[IPSET]);
	shell("%stables-legacy -t raw -A PREROUTING -m set --match-set %s src %s -j DROP",
	      ip, set, allowing ? "-m set ! --match-set allow src" : "");
}

static void flush_rules(const struct keys *list)
{
	contender_enter(&all[NFT]);
	shell("nft flush chain %s bench in", nft_family(list));
	contender_enter(&all[IPSET]);
	shell("%stables-legacy -t raw -F", nft_family(list));
}

/*
 * nftables comes last because it scatters the free pages. A table made of those
 * can take more mappings than the host gives User-Mode Linux.
 */
static void load_set(const char *set, const struct keys *list)
{
	contender_enter(&all[IPSET]);
	ipset_load(set, list, true);
	contender_enter(&all[NFT]);
	nft_load(set, list);
}

static void verify_edges(const struct keys *list, const struct keys *sample)
{
	struct stream edges = stream_edges(list, sample);

	for (int i = 0; i < CONTENDERS; i++)
		verify(&all[i], &edges);
	stream_free(&edges);
}

static void ban_at_random(const struct keys *list, struct keys *banned)
{
	struct bloomgate_key *bans = allocate(BANS, sizeof(*bans));

	for (int i = 0; i < BANS; i++) {
		const struct range ban =
			random_public(list, random_length(list_family(list)));

		range_to_key(&ban, &bans[i]);
		bans[i].seconds = BAN_SECONDS;
		must(keys_add_range(banned, &ban));
	}
	must(keys_merge(banned));
	gate_ban(bans, BANS);
	free(bans);
}

/* Some are listed addresses, so that the allow set does decide. */
static void allow_at_random(const struct keys *list, struct keys *allowed)
{
	const enum family family = list_family(list);

	for (int i = 0; i < ALLOWED; i++) {
		const struct range entry =
			i % 50 ? random_public(list, random_length(family)) :
				 random_listed(list, 32 * family);

		must(keys_add_range(allowed, &entry));
	}
	must(keys_merge(allowed));
	gate_load("allow", allowed, 1);
}

/*
 * The peers get bans and lists merged, without counters or expiry: in one set,
 * unless that would cost the list its hash table.
 */
static void add_policy(const struct keys *list, struct keys *dropped)
{
	struct keys banned = { 0 }, allowed = { 0 }, both;
	const bool apart = list_is_hosts(list);

	contender_enter(&all[GATE]);
	gate_load("block", list, LISTS);
	ban_at_random(list, &banned);
	allow_at_random(list, &allowed);
	must(union_all((const struct keys *[]){ list, &banned }, 2, &both));
	must(keys_subtract(&both, &allowed, dropped));

	flush_rules(list);
	load_set("allow", &allowed);
	load_set("bans", apart ? &banned : &both);
	if (apart)
		drop_set(list, "lists", true);
	drop_set(list, "bans", true);
	trie_add(all[BPF].map, &banned);
	all[BPF].allow_map = trie_load(&allowed);
	verify_edges(dropped, &allowed);
	verify_edges(dropped, &banned);
}

void measure_packets(char **arguments)
{
	struct keys list, dropped;

	list_read(arguments[0], &list);
	all[GATE] = contender_new("bloomgate", PROBE_HOOKS);
	gate_load("block", &list, 1);
	all[NFT] = contender_new("nftables", PROBE_HOOKS);
	all[IPSET] = contender_new("ipset", PROBE_HOOKS);
	load_set("lists", &list);
	drop_set(&list, "lists", false);
	all[BPF] = contender_new("BPF trie", PROBE_TRIE);
	all[BPF].map = trie_load(&list);

	verify_edges(&list, &list);
	race("unlisted", all, CONTENDERS, stream_unlisted(&list));
	race("listed", all, CONTENDERS, stream_listed(&list));
	race("near", all, CONTENDERS, stream_near(&list));
	if (arguments[1])
		return;

	add_policy(&list, &dropped);
	race("policy unlisted", all, CONTENDERS, stream_unlisted(&dropped));
	race("policy listed", all, CONTENDERS, stream_listed(&dropped));
}
