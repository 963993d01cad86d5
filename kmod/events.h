/* SPDX-License-Identifier: GPL-2.0 */
/* What the module tells its multicast groups, unasked. */
#ifndef BG_EVENTS_H
#define BG_EVENTS_H

#include "netlink.h"
#include "set.h"

/* Under bg_lock. Changes gather in one message until it is sent. */
void bg_event_ban(const char *set, const struct bg_ban *ban,
		  enum bloomgate_change change);
void bg_events_send(void);

void bg_events_stop(void);
bool bg_ban_record_put(struct sk_buff *skb, const struct bg_ban *ban,
		       enum bloomgate_change change);
void bg_event_drop_heard(const struct bg_set *set, const struct bg_hit *hit,
			 struct bg_packet *packet);

static inline void bg_event_drop(const struct bg_set *set,
				 const struct bg_hit *hit,
				 struct bg_packet *packet)
{
	if (genl_has_listeners(&bg_family, &init_net, BG_GROUP_DROPS))
		bg_event_drop_heard(set, hit, packet);
}

#endif /* BG_EVENTS_H */
