// SPDX-License-Identifier: GPL-2.0
/* What a packet costs: with one list, and then with a busy host's policy. */
#include <sys/mman.h>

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

struct policy {
	struct labelled lists;
	struct bloomgate_key bans[BANS];
	struct keys banned, allowed;
	struct keys held; /* by a list or a ban */
	struct keys dropped;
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

static void load_set(const char *set, const struct keys *list)
{
	contender_enter(&all[NFT]);
	nft_load(set, list);
	contender_enter(&all[IPSET]);
	ipset_load(set, list, true);
}

static void verify_edges(const struct keys *list, const struct keys *sample)
{
	struct stream edges = stream_edges(list, sample);

	for (int i = 0; i < CONTENDERS; i++)
		verify(&all[i], &edges);
	stream_free(&edges);
}

static void draw_bans(const struct keys *list, struct policy *policy)
{
	for (int i = 0; i < BANS; i++) {
		const struct range ban =
			random_public(list, random_length(list_family(list)));

		range_to_key(&ban, &policy->bans[i]);
		policy->bans[i].seconds = BAN_SECONDS;
		must(keys_add_range(&policy->banned, &ban));
	}
	must(keys_merge(&policy->banned));
}

/* Some are listed addresses, so that the allow set does decide. */
static void draw_allowed(const struct keys *list, struct keys *allowed)
{
	const enum family family = list_family(list);

	for (int i = 0; i < ALLOWED; i++) {
		const struct range entry =
			i % 50 ? random_public(list, random_length(family)) :
				 random_listed(list, 32 * family);

		must(keys_add_range(allowed, &entry));
	}
	must(keys_merge(allowed));
}

static void draw_policy(const struct keys *list, struct policy *policy)
{
	const struct keys *const parts[] = { list, &policy->banned };

	gate_label(list, LISTS, &policy->lists);
	draw_bans(list, policy);
	draw_allowed(list, &policy->allowed);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		must(keys_append(&policy->held, parts[i]));
	must(keys_merge(&policy->held));
	must(keys_subtract(&policy->held, &policy->allowed, &policy->dropped));
}

/*
 * The peers get bans and lists merged, without counters or expiry: in one set,
 * unless that would cost the list its hash table.
 */
static void load_policy(const struct keys *list, const struct policy *policy)
{
	const bool apart = list_is_hosts(list);

	contender_enter(&all[GATE]);
	gate_commit(&(struct gate_set){ .name = "block", .lists = LISTS },
		    &policy->lists);
	gate_ban(policy->bans, BANS);
	gate_load("allow", &policy->allowed);

	flush_rules(list);
	load_set("allow", &policy->allowed);
	load_set("bans", apart ? &policy->banned : &policy->held);
	if (apart)
		drop_set(list, "lists", true);
	drop_set(list, "bans", true);
	trie_add(all[BPF].map, &policy->banned);
	all[BPF].allow_map = trie_load(&policy->allowed);
}

void measure_packets(char **arguments)
{
	static struct policy policy;
	struct keys list;

	/*
	 * UML needs a host mapping for each run of pages, and gets few. So
	 * touch memory in order, and before the peers have scattered it.
	 */
	must(mlockall(MCL_FUTURE));
	list_read(arguments[0], &list);
	draw_policy(&list, &policy);
	all[GATE] = contender_new("bloomgate", PROBE_HOOKS);
	gate_load("block", &list);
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

	load_policy(&list, &policy);
	verify_edges(&policy.dropped, &policy.allowed);
	verify_edges(&policy.dropped, &policy.banned);
	race("policy unlisted", all, CONTENDERS,
	     stream_unlisted(&policy.dropped));
	race("policy listed", all, CONTENDERS, stream_listed(&policy.dropped));
}
