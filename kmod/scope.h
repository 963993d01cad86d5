/* SPDX-License-Identifier: GPL-2.0 */
/* The interfaces and ports that a set is limited to. */
#ifndef BG_SCOPE_H
#define BG_SCOPE_H

#include "packet.h"

struct bg_scope {
	u8 nr_interfaces, nr_ports;
	struct bloomgate_interface interfaces[BLOOMGATE_MAX_INTERFACES];
	struct bloomgate_ports ports[BLOOMGATE_MAX_PORTS];
};

int bg_scope_parse(struct bg_scope *scope, struct genl_info *info);
bool bg_scope_covers(const struct bg_scope *scope, struct bg_packet *packet,
		     bool allowing);

static inline bool bg_scope_is_limited(const struct bg_scope *scope)
{
	return scope->nr_interfaces | scope->nr_ports;
}

#endif /* BG_SCOPE_H */
