/* SPDX-License-Identifier: GPL-2.0 */
/* Tells whoever listens of each change of a ban. */
#ifndef BG_EVENTS_H
#define BG_EVENTS_H

#include "ban_table.h"
#include "netlink.h"

/* Under bg_lock. Changes gather in one message until it is sent. */
void bg_events_gather(const char *set, const struct bg_claim *ban,
		      enum bloomgate_change change);
void bg_events_send(void);

void bg_events_stop(void);
bool bg_ban_record_put(struct sk_buff *skb, const struct bg_claim *ban,
		       enum bloomgate_change change);

static inline void bg_event_ban(const char *set, const struct bg_claim *ban,
				enum bloomgate_change change)
{
	if (genl_has_listeners(&bg_family, &init_net, BG_GROUP_BANS))
		bg_events_gather(set, ban, change);
}

#endif /* BG_EVENTS_H */
