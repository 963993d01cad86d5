/* SPDX-License-Identifier: GPL-2.0 */
/* Tells whoever watches of dropped packets, at a limited rate. */
#ifndef BG_DROPS_H
#define BG_DROPS_H

#include "netlink.h"
#include "set.h"

void bg_drops_announce(const struct bg_set *set, const struct bg_hit *hit,
		       struct bg_packet *packet);
void bg_drops_stop(void);

static inline void bg_event_drop(const struct bg_set *set,
				 const struct bg_hit *hit,
				 struct bg_packet *packet)
{
	if (genl_has_listeners(&bg_family, &init_net, BG_GROUP_DROPS))
		bg_drops_announce(set, hit, packet);
}

#endif /* BG_DROPS_H */
