// SPDX-License-Identifier: GPL-2.0
/*
 * The verdict on packets. Nearly all of them are cleared by the Bloom fronts in
 * next_suspect(), without a call; only the rest pay for policies, in judge().
 */
#include <linux/netfilter.h>
#include <linux/netfilter_ipv4.h>
#include <net/sock.h>
#include <net/tcp_states.h>

#include "drops.h"
#include "hook.h"
#include "ruleset.h"
#include "spare.h"

/* After conntrack; before DNAT, and before any rule that may test our mark. */
#define PRIORITY (NF_IP_PRI_CONNTRACK + 10)

/* A set that the fronts have not ruled out. */
struct suspect {
	const struct bg_set *set;
	enum bg_suspicion suspicion; /* BG_CLEARED if it has no fronts to ask */
};

/* The first from @set on that might act on this peer, if any. */
static __always_inline struct suspect
next_suspect(const struct bg_ruleset *ruleset, const struct bg_set *set,
	     const struct bg_key *peer, u8 direction)
{
	for (; set < ruleset->allowing; set++) {
		enum bg_suspicion suspicion;

		if (unlikely(!(set->directions & direction)))
			continue;
		if (unlikely(set->unscreened))
			return (struct suspect){ set, BG_CLEARED };
		suspicion = bg_set_screen(set, peer);
		if (unlikely(suspicion))
			return (struct suspect){ set, suspicion };
	}
	return (struct suspect){};
}

static __always_inline bool is_in_scope(const struct bg_set *set,
					struct bg_packet *packet)
{
	return likely(!bg_scope_is_limited(&set->scope)) ||
	       bg_scope_covers(&set->scope, packet,
			       set->action == BLOOMGATE_ACTION_ALLOW);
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

static __always_inline bool matches(struct suspect suspect,
				    struct bg_packet *packet,
				    const struct bg_key *peer,
				    struct bg_hit *hit)
{
	const struct bg_set *set = suspect.set;
	bool held = likely(suspect.suspicion) ?
			    bg_set_search(set, peer, suspect.suspicion, hit) :
			    bg_set_lookup(set, peer, hit);

	if (unlikely(set->flags & BLOOMGATE_SET_UNLISTED)) {
		*hit = (struct bg_hit){};
		return !held && !is_excused(set, packet);
	}
	if (!held || hit->ban || likely(!is_excused(set, packet)))
		return held;
	hit->list = NULL;
	hit->ban = set->bans ? bg_set_find_ban(set, peer, BG_MAYBE_LISTED) :
			       NULL;
	return hit->ban;
}

static __always_inline bool is_exempt(const struct bg_ruleset *ruleset,
				      struct bg_packet *packet,
				      const struct bg_key *peer)
{
	const struct bg_set *set;
	struct bg_hit hit;

	if (unlikely(bg_is_paused() ||
		     (bg_packet_may_be_vital(packet, peer->type) &&
		      bg_packet_is_vital(packet))))
		return true;
	for (set = ruleset->allowing; set < ruleset->idle; set++)
		if (set->directions & packet->direction &&
		    is_in_scope(set, packet) &&
		    unlikely(bg_set_lookup(set, peer, &hit)))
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

/* Lets the sets from the first suspect on act. Returns whether one drops. */
static __always_inline bool judge(const struct bg_ruleset *ruleset,
				  struct suspect suspect,
				  struct bg_packet *packet, struct bg_key peer)
{
	struct bg_hit hit;

	do {
		const struct bg_set *set = suspect.set;
		bool drops = set->action == BLOOMGATE_ACTION_DROP;

		if ((drops || !packet->foreseen) && is_in_scope(set, packet) &&
		    matches(suspect, packet, &peer, &hit)) {
			if (is_exempt(ruleset, packet, &peer))
				return false;
			act(set, packet, &hit);
			if (likely(drops))
				return true;
		}
		suspect = next_suspect(ruleset, set + 1, &peer,
				       packet->direction);
	} while (suspect.set);
	return false;
}

static __always_inline unsigned int
judge_incoming(const struct bg_ruleset *ruleset, struct sk_buff *skb,
	       const struct nf_hook_state *state, struct suspect suspect,
	       u8 type)
{
	struct bg_packet packet = { .skb = skb,
				    .dev = state->in,
				    .type = type,
				    .direction = BLOOMGATE_IN };

	if (judge(ruleset, suspect, &packet, bg_peer_of(skb, type, false)))
		return NF_DROP;
	return NF_ACCEPT;
}

/* These are out of line so that a cleared packet builds no stack frame. */
static noinline unsigned int judge4(const struct bg_ruleset *ruleset,
				    struct sk_buff *skb,
				    const struct nf_hook_state *state,
				    struct suspect suspect)
{
	return judge_incoming(ruleset, skb, state, suspect, BLOOMGATE_KEY_IPV4);
}

static noinline unsigned int judge6(const struct bg_ruleset *ruleset,
				    struct sk_buff *skb,
				    const struct nf_hook_state *state,
				    struct suspect suspect)
{
	return judge_incoming(ruleset, skb, state, suspect, BLOOMGATE_KEY_IPV6);
}

static unsigned int incoming4(void *priv, struct sk_buff *skb,
			      const struct nf_hook_state *state)
{
	struct bg_key peer = bg_peer_of(skb, BLOOMGATE_KEY_IPV4, false);
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	struct suspect suspect =
		next_suspect(ruleset, ruleset->sets, &peer, BLOOMGATE_IN);

	return suspect.set ? judge4(ruleset, skb, state, suspect) : NF_ACCEPT;
}

static unsigned int incoming6(void *priv, struct sk_buff *skb,
			      const struct nf_hook_state *state)
{
	struct bg_key peer = bg_peer_of(skb, BLOOMGATE_KEY_IPV6, false);
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	struct suspect suspect =
		next_suspect(ruleset, ruleset->sets, &peer, BLOOMGATE_IN);

	return suspect.set ? judge6(ruleset, skb, state, suspect) : NF_ACCEPT;
}

static bool drops_outgoing(struct bg_packet *packet)
{
	const struct bg_ruleset *ruleset = rcu_dereference(bg_ruleset);
	struct bg_key peer = bg_packet_peer(packet);
	struct suspect suspect =
		next_suspect(ruleset, ruleset->sets, &peer, packet->direction);
	bool drop;

	if (likely(!suspect.set))
		return false;
	/* A sender may be preempted, and the counters are per CPU. */
	local_bh_disable();
	drop = judge(ruleset, suspect, packet, peer);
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

#define AT(where) .hooknum = NF_INET_##where, .priority = PRIORITY

static const struct nf_hook_ops hooks[] = {
	{ .hook = incoming4, .pf = NFPROTO_IPV4, AT(PRE_ROUTING) },
	{ .hook = incoming6, .pf = NFPROTO_IPV6, AT(PRE_ROUTING) },
	{ .hook = outgoing, .pf = NFPROTO_INET, AT(FORWARD) },
	{ .hook = outgoing, .pf = NFPROTO_INET, AT(LOCAL_OUT) },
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
