// SPDX-License-Identifier: GPL-2.0
#include <linux/ratelimit.h>

#include "drops.h"
#include "main.h"

struct event {
	struct bloomgate_drop drop;
	char set[BLOOMGATE_SET_SIZE];
	char source[BLOOMGATE_OWNER_SIZE];
};

static struct ratelimit_state limit = RATELIMIT_STATE_INIT_FLAGS(
	limit, HZ, BLOOMGATE_DROPS_PER_SECOND, RATELIMIT_MSG_ON_RELEASE);
static atomic64_t skipped;

/* The first drop skipped. If no later one tells of the rest, it does. */
static struct event held;
static DEFINE_SPINLOCK(held_lock);

static void describe(struct event *event, const struct bg_set *set,
		     const struct bg_hit *hit, struct bg_packet *packet)
{
	struct bg_key from = bg_peer_of(packet->skb, packet->type, false);
	struct bg_key to = bg_peer_of(packet->skb, packet->type, true);
	bool outgoing = bg_packet_is_outgoing(packet);
	struct bloomgate_drop *drop = &event->drop;
	const char *source;

	bg_packet_transport(packet);
	*drop = (struct bloomgate_drop){
		.time_ns = ktime_get_real_ns(),
		.source_port = packet->source_port,
		.destination_port = packet->destination_port,
		.type = packet->type,
		.protocol = packet->protocol,
		.direction = outgoing ? BLOOMGATE_OUT : BLOOMGATE_IN,
		.action = set->action,
		.origin = bg_hit_origin(hit, &source),
	};
	bg_key_write(&from, drop->source);
	bg_key_write(&to, drop->destination);
	strscpy_pad(drop->interface, packet->dev->name, IFNAMSIZ);
	strscpy(event->set, set->name, sizeof(event->set));
	strscpy(event->source, source, sizeof(event->source));
}

static bool send(struct event *event)
{
	const u8 command = BLOOMGATE_CMD_DROP_EVENT;
	struct sk_buff *skb;
	void *header;

	skb = genlmsg_new(sizeof(*event) + 3 * NLA_HDRLEN,
			  GFP_ATOMIC | __GFP_NOWARN);
	if (!skb)
		return false;
	event->drop.skipped = atomic64_xchg(&skipped, 0);
	header = genlmsg_put(skb, 0, 0, &bg_family, 0, command);
	nla_put_string(skb, BLOOMGATE_A_SET, event->set);
	nla_put_string(skb, BLOOMGATE_A_SOURCE, event->source);
	nla_put(skb, BLOOMGATE_A_DROP, sizeof(event->drop), &event->drop);
	genlmsg_end(skb, header);
	genlmsg_multicast(&bg_family, skb, 0, BG_GROUP_DROPS, GFP_ATOMIC);
	return true;
}

static void send_held(struct work_struct *work)
{
	spin_lock_bh(&held_lock);
	if (atomic64_dec_if_positive(&skipped) >= 0 && !send(&held))
		atomic64_inc(&skipped);
	spin_unlock_bh(&held_lock);
}

static DECLARE_DELAYED_WORK(held_work, send_held);

void bg_drops_announce(const struct bg_set *set, const struct bg_hit *hit,
		       struct bg_packet *packet)
{
	struct event event;

	if (__ratelimit(&limit)) {
		describe(&event, set, hit, packet);
		if (send(&event))
			return;
	}
	if (atomic64_inc_return(&skipped) > 1)
		return;
	spin_lock_bh(&held_lock);
	describe(&held, set, hit, packet);
	spin_unlock_bh(&held_lock);
	mod_delayed_work(bg_workqueue, &held_work, HZ + HZ / 10);
}

/* After the hooks have gone, and before the family goes. */
void bg_drops_stop(void)
{
	cancel_delayed_work_sync(&held_work);
}
