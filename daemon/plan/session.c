// SPDX-License-Identifier: GPL-2.0
/* Foresees what the packet hook would do to a login. */
#include <netinet/in.h>

#include "plan/plan.h"

static bool is_loopback(const struct range *address)
{
	static const uint32_t ipv6[FAMILY_IPV6] = { 0, 0, 0, 1 };

	if (address->family == FAMILY_IPV4)
		return address->first[0] >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return !memcmp(address->first, ipv6, sizeof(ipv6));
}

/* @port is the packets' destination; @doubt is the answer if it is unknown. */
static bool covers(const struct config_set *set, uint8_t direction,
		   uint16_t port, bool doubt)
{
	if (!(set->directions & direction) || (set->interface_count && !doubt))
		return false;
	if (!set->port_count)
		return true;
	for (size_t i = 0; i < set->port_count; i++) {
		const struct bloomgate_ports *ports = &set->ports[i];

		if (ports->protocol && ports->protocol != IPPROTO_TCP)
			continue;
		if (port ? ports->first <= port && port <= ports->last : doubt)
			return true;
	}
	return false;
}

static const struct config_set *find_drop(const struct config *config,
					  const bool holds[], uint8_t direction,
					  uint16_t port)
{
	const struct config_set *dropping = NULL;

	for (size_t i = 0; i < config->set_count; i++) {
		const struct config_set *set = &config->sets[i];

		if (set->type != BLOOMGATE_TYPE_ADDRESS ||
		    holds[i] == set->unlisted)
			continue;
		if (set->action == BLOOMGATE_ACTION_ALLOW &&
		    covers(set, direction, port, false))
			return NULL;
		if (set->action == BLOOMGATE_ACTION_DROP && !dropping &&
		    covers(set, direction, port, true))
			dropping = set;
	}
	return dropping;
}

const struct config_set *plan_find_cut(const struct config *config,
				       const bool holds[],
				       const struct plan_session *session)
{
	/* Answers go to the peer's own port: some high one, such as this. */
	const uint16_t peer_port = 50000;

	if (is_loopback(&session->peer))
		return NULL;
	return find_drop(config, holds, BLOOMGATE_IN, session->port) ?:
		       find_drop(config, holds, BLOOMGATE_OUT, peer_port);
}
