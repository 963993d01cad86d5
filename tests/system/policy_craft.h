/* SPDX-License-Identifier: GPL-2.0 */
/* UDP datagrams in shapes that no socket would give them. */
#ifndef POLICY_CRAFT_H
#define POLICY_CRAFT_H

#include <netinet/in.h>

#define PAYLOAD_SIZE 64

union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/*
 * Sends one datagram from the peer's eth0 to this host. @shape is any of these
 * letters, or "-":
 *   o  IPv4 options; IPv6 hop-by-hop, routing and destination headers
 *   f  in two fragments, the first of which ends with the UDP header
 *   r  those fragments in reverse order
 *   h  IPv6: the first fragment ends before the UDP header
 *   v  tagged for VLAN 7
 *   p  tagged with a priority alone, in VLAN 0
 *   t  never whole, but cut short at every length, as several protocols
 */
void craft(const char *shape, const union address *from,
	   const union address *to);

#endif
