/* SPDX-License-Identifier: GPL-2.0 */
/* What the hook needs to know of a packet, read only when it is needed. */
#ifndef BG_PACKET_H
#define BG_PACKET_H

#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/netdevice.h>
#include <linux/udp.h>

#include "key.h"

enum bg_transport {
	BG_TRANSPORT_UNREAD,
	BG_TRANSPORT_PORTS,
	BG_TRANSPORT_OTHER, /* a protocol without ports */
	BG_TRANSPORT_FRAGMENT, /* not the first one */
	BG_TRANSPORT_HIDDEN, /* the headers end before the ports */
};

struct bg_packet {
	struct sk_buff *skb;
	const struct net_device *dev;
	u8 type; /* of its addresses */
	u8 direction;
	bool foreseen; /* stands for the answer that the outgoing skb will get */

	/* Filled in by bg_packet_transport(). */
	u8 transport;
	u8 protocol;
	u16 source_port, destination_port;
	int transport_offset;
};

void bg_packet_read_transport(struct bg_packet *packet);
u16 bg_packet_service_port(const struct bg_packet *packet);
bool bg_packet_is_reply(struct bg_packet *packet);
bool bg_packet_is_vital(struct bg_packet *packet);

static inline enum bg_transport bg_packet_transport(struct bg_packet *packet)
{
	if (packet->transport == BG_TRANSPORT_UNREAD)
		bg_packet_read_transport(packet);
	return packet->transport;
}

/* Whichever way the packet is judged, does the skb itself leave? */
static inline bool bg_packet_is_outgoing(const struct bg_packet *packet)
{
	return packet->direction == BLOOMGATE_OUT || packet->foreseen;
}

/* The stack has checked the fixed header and made it linear. */
static __always_inline struct bg_key bg_peer_of(const struct sk_buff *skb,
						u8 type, bool outgoing)
{
	if (type == BLOOMGATE_KEY_IPV4)
		return bg_key4(ntohl(outgoing ? ip_hdr(skb)->daddr :
						ip_hdr(skb)->saddr));
	return bg_key6(bg_addr_read(outgoing ? ipv6_hdr(skb)->daddr.s6_addr :
					       ipv6_hdr(skb)->saddr.s6_addr));
}

/* The source coming in, the destination going out. */
static inline struct bg_key bg_packet_peer(const struct bg_packet *packet)
{
	return bg_peer_of(packet->skb, packet->type,
			  bg_packet_is_outgoing(packet));
}

static inline bool bg_protocol_has_ports(u8 protocol)
{
	return protocol == IPPROTO_TCP || protocol == IPPROTO_UDP ||
	       protocol == IPPROTO_UDPLITE || protocol == IPPROTO_SCTP ||
	       protocol == IPPROTO_DCCP;
}

/* The server's or the client's. */
static inline bool bg_port_is_dhcp(u16 port, u8 type)
{
	return type == BLOOMGATE_KEY_IPV4 ? port == 67 || port == 68 :
					    port == 546 || port == 547;
}

static inline bool bg_packet_is_loopback(const struct bg_packet *packet)
{
	return packet->dev->flags & IFF_LOOPBACK ||
	       packet->skb->pkt_type == PACKET_LOOPBACK;
}

/* Spares plain TCP and UDP the call of bg_packet_is_vital(). */
static __always_inline bool
bg_packet_may_be_vital(const struct bg_packet *packet, u8 type)
{
	const struct sk_buff *skb = packet->skb;
	bool ipv4 = type == BLOOMGATE_KEY_IPV4;
	u8 protocol = ipv4 ? ip_hdr(skb)->protocol : ipv6_hdr(skb)->nexthdr;
	const struct udphdr *udp =
		(void *)skb_network_header(skb) +
		(ipv4 ? ip_hdr(skb)->ihl * 4 : sizeof(struct ipv6hdr));

	if (bg_packet_is_loopback(packet))
		return true;
	if (protocol != IPPROTO_UDP)
		return protocol != IPPROTO_TCP;
	return (const u8 *)(udp + 1) > skb_tail_pointer(skb) ||
	       bg_port_is_dhcp(ntohs(udp->dest), type);
}

#endif /* BG_PACKET_H */
