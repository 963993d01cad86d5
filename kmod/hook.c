// SPDX-License-Identifier: GPL-2.0
/*
 * The verdict on packets. Nearly all of them are cleared by the Bloom fronts in
 * first_suspect(), without a call; only the rest pay for policies, in judge().
 */
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/sock.h>
#include <net/tcp_states.h>

#include "drops.h"
#include "hook.h"
#include "pause.h"
#include "ruleset.h"
#include "spare.h"

/* After conntrack; before DNAT, and before any rule that may test our mark. */
#define PRIORITY (NF_IP_PRI_CONNTRACK + 10)

static __always_inline bool applies(const struct bg_set *set,
				    struct bg_packet *packet)
{
	return set->directions & packet->direction &&
	       (!bg_scope_is_limited(&set->scope) ||
		bg_scope_covers(&set->scope, packet,
				set->action == BLOOMGATE_ACTION_ALLOW));
}

/* From lists, that is; never from bans. */
static __always_inline bool is_excused(const struct bg_set *set,
				       struct bg_packet *packet)
{
	if (!(set->flags & BLOOMGATE_SET_DROP_REPLIES) &&
	    skb_nfct(packet->skb) && bg_packet_is_reply(packet))
		return true;
	return bg_spare_is_on() && bg_spare_covers(packet);
}

static __always_inline bool matches(const struct bg_set *set,
				    struct bg_packet *packet,
				    const struct bg_key *peer,
				    struct bg_hit *hit)
{
	bool held = bg_set_lookup(set, peer, hit);

	if (set->flags & BLOOMGATE_SET_UNLISTED)
		return !held && !is_excused(set, packet);
	if (!held || hit->ban || !is_excused(set, packet))
		return held;
	hit->list = NULL;
	hit->ban = set->bans ? bg_bans_find(set->bans, *peer) : NULL;
	return hit->ban;
}

static __always_inline bool is_exempt(const struct bg_ruleset *ruleset,
				      struct bg_packet *packet,
				      const struct bg_key *peer)
{
	const struct bg_set *set;
	struct bg_hit hit;

	if (bg_is_paused() || bg_packet_is_vital(packet))
		return true;
	for (set = ruleset->allowing; set < ruleset->idle; set++)
		if (applies(set, packet) && bg_set_lookup(set, peer, &hit))
			return true;
	return false;
}

static __always_inline void act(const struct bg_set *set,
				struct bg_packet *packet,
				const struct bg_hit *hit)
{
	struct bloomgate_traffic __percpu *traffic = &set->counters->other;

	if (hit->list)
		traffic = hit->list->traffic;
	else if (hit->ban)
		traffic = &set->counters->banned;
	raw_cpu_inc(traffic->packets);
	raw_cpu_add(traffic->bytes, packet->skb->len);

	if (set->action == BLOOMGATE_ACTION_MARK)
		packet->skb->mark = set->mark;
	else
		bg_event_drop(set, hit, packet);
}

/* Lets the sets from @set on act. Returns whether one of them drops. */
static __always_inline bool judge(const struct bg_ruleset *ruleset,
				  const struct bg_set *set,
				  struct bg_packet *packet, struct bg_key peer)
{
	struct bg_hit hit;

	for (; set < ruleset->allowing; set++) {
		bool drops = set->action == BLOOMGATE_ACTION_DROP;

		if ((packet->foreseen && !drops) || !applies(set, packet) ||
		    !matches(set, packet, &peer, &hit))
			continue;
		if (is_exempt(ruleset, packet, &peer))
			return false;
		act(set, packet, &hit);
		if (drops)
			return true;
	}
	return false;
}

/* The first set that might act on this peer, or NULL. */
static __always_inline const struct bg_set *
first_suspect(const struct bg_ruleset *ruleset, const struct bg_key *peer,
	      u8 direction)
{
	const struct bg_set *set;

	for (set = ruleset->sets; set < ruleset->allowing; set++)
		if (likely(set->directions & direction) &&
		    unlikely(set->unscreened || bg_set_screen(set, peer)))
			return set;
	return NULL;
}

static __always_inline unsigned int
judge_incoming(const struct bg_set *set, struct sk_buff *skb,
	       const struct nf_hook_state *state,
	       const struct bg_ruleset *ruleset, u8 type)
{
	struct bg_packet packet = { .skb = skb,
				    .dev = state->in,
				    .type = type,
				    .direction = BLOOMGATE_IN };

	if (judge(ruleset, set, &packet, bg_peer_of(skb, type, false)))
		return NF_DROP;
	return NF_ACCEPT;
}

/* These are out of line so that a cleared packet builds no stack frame. */
static noinline unsigned int judge4(const struct bg_set *set,
				    struct sk_buff *skb,
				    const struct nf_hook_state *state,
				    const struct bg_ruleset *ruleset)
{
	return judge_incoming(set, skb, state, ruleset, BLOOMGATE_KEY_IPV4);
}

static noinline unsigned int judge6(const struct bg_set *set,
				    struct sk_buff *skb,
				    const struct nf_hook_state *state,
				    const struct bg_ruleset *ruleset)
{
	return judge_incoming(set, skb, state, ruleset, BLOOMGATE_KEY_IPV6);
}

static unsigned int incoming4(void *priv, struct sk_buff *skb,
			      const struct nf_hook_state *state)
{
	struct bg_key peer = bg_peer_of(skb, BLOOMGATE_KEY_IPV4, false);
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	const struct bg_set *set = first_suspect(ruleset, &peer, BLOOMGATE_IN);

	return set ? judge4(set, skb, state, ruleset) : NF_ACCEPT;
}

static unsigned int incoming6(void *priv, struct sk_buff *skb,
			      const struct nf_hook_state *state)
{
	struct bg_key peer = bg_peer_of(skb, BLOOMGATE_KEY_IPV6, false);
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	const struct bg_set *set = first_suspect(ruleset, &peer, BLOOMGATE_IN);

	return set ? judge6(set, skb, state, ruleset) : NF_ACCEPT;
}

static bool drops_outgoing(struct bg_packet *packet)
{
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	struct bg_key peer = bg_packet_peer(packet);
	const struct bg_set *set;
	bool drop;

	set = first_suspect(ruleset, &peer, packet->direction);
	if (likely(!set))
		return false;
	/* A sender may be preempted, and the counters are per CPU. */
	local_bh_disable();
	drop = judge(ruleset, set, packet, peer);
	local_bh_enable();
	return drop;
}

/* For the hook's socket: in a tunnel, the skb's is that of the inner packet. */
static bool is_connecting(const struct sock *sk)
{
	return sk && sk->sk_state == TCP_SYN_SENT;
}

static unsigned int outgoing(void *priv, struct sk_buff *skb,
			     const struct nf_hook_state *state)
{
	bool local = state->hook == NF_INET_LOCAL_OUT;
	u8 type = state->pf == NFPROTO_IPV4 ? BLOOMGATE_KEY_IPV4 :
					      BLOOMGATE_KEY_IPV6;
	struct bg_packet packet = { .skb = skb,
				    .dev = state->out,
				    .type = type,
				    .direction = BLOOMGATE_OUT };

	if (local && bg_spare_is_on())
		bg_spare_note(&packet);
	/* This is the one error on which connect() gives up at once. */
	if (drops_outgoing(&packet))
		return NF_DROP_ERR(-ECONNREFUSED);
	if (!local || !is_connecting(state->sk))
		return NF_ACCEPT;

	/* A connection whose answers would be dropped could only hang. */
	packet.direction = BLOOMGATE_IN;
	packet.foreseen = true;
	return drops_outgoing(&packet) ? NF_DROP_ERR(-ECONNREFUSED) : NF_ACCEPT;
}

#define HOOK(family, number, function)                                   \
	{                                                                \
		.hook = (function), .pf = (family), .hooknum = (number), \
		.priority = PRIORITY                                     \
	}

static const struct nf_hook_ops hooks[] = {
	HOOK(NFPROTO_IPV4, NF_INET_PRE_ROUTING, incoming4),
	HOOK(NFPROTO_IPV6, NF_INET_PRE_ROUTING, incoming6),
	HOOK(NFPROTO_INET, NF_INET_FORWARD, outgoing),
	HOOK(NFPROTO_INET, NF_INET_LOCAL_OUT, outgoing),
};

int __init bg_hook_init(void)
{
	return nf_register_net_hooks(&init_net, hooks, ARRAY_SIZE(hooks));
}

void bg_hook_exit(void)
{
	nf_unregister_net_hooks(&init_net, hooks, ARRAY_SIZE(hooks));
	/* Unregistering does not wait for hooks that are running. */
	synchronize_net();
}
