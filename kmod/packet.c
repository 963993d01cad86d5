// SPDX-License-Identifier: GPL-2.0
#include <linux/inetdevice.h>
#include <net/ip.h>
#include <net/ipv6.h>
#include <net/ndisc.h>
#include <net/netfilter/nf_conntrack.h>

#include "packet.h"

static bool is_ipv4(const struct bg_packet *packet)
{
	return packet->type == BLOOMGATE_KEY_IPV4;
}

/* Finds the transport header. Returns false for a later fragment. */
static bool skip_network_headers(struct bg_packet *packet)
{
	const struct sk_buff *skb = packet->skb;
	int offset = skb_network_offset(skb);
	__be16 fragment;

	if (is_ipv4(packet)) {
		packet->protocol = ip_hdr(skb)->protocol;
		packet->transport_offset = offset + ip_hdrlen(skb);
		return !(ip_hdr(skb)->frag_off & htons(IP_OFFSET));
	}
	packet->protocol = ipv6_hdr(skb)->nexthdr;
	packet->transport_offset =
		ipv6_skip_exthdr(skb, offset + sizeof(struct ipv6hdr),
				 &packet->protocol, &fragment);
	return !(fragment & htons(IP6_OFFSET));
}

static enum bg_transport read_ports(struct bg_packet *packet)
{
	const __be16 *ports;
	__be16 buffer[2];

	if (packet->transport_offset < 0)
		return BG_TRANSPORT_HIDDEN;
	if (!bg_protocol_has_ports(packet->protocol))
		return BG_TRANSPORT_OTHER;
	ports = skb_header_pointer(packet->skb, packet->transport_offset,
				   sizeof(buffer), buffer);
	if (!ports)
		return BG_TRANSPORT_HIDDEN;
	packet->source_port = ntohs(ports[0]);
	packet->destination_port = ntohs(ports[1]);
	return BG_TRANSPORT_PORTS;
}

void bg_packet_read_transport(struct bg_packet *packet)
{
	packet->transport = skip_network_headers(packet) ?
				    read_ports(packet) :
				    BG_TRANSPORT_FRAGMENT;
}

/* These accessors are all inline: the module does not depend on conntrack. */
static const struct nf_conn *connection_of(const struct bg_packet *packet,
					   enum ip_conntrack_dir *direction)
{
	enum ip_conntrack_info info;
	const struct nf_conn *ct = nf_ct_get(packet->skb, &info);

	*direction = CTINFO2DIR(info);
	return ct && !nf_ct_is_template(ct) ? ct : NULL;
}

/* The destination port as the sender wrote it. */
u16 bg_packet_service_port(const struct bg_packet *packet)
{
	enum ip_conntrack_dir direction;
	const struct nf_conn *ct;

	if (packet->foreseen)
		return packet->source_port;
	/* The hook for forwarded packets comes after DNAT. */
	ct = connection_of(packet, &direction);
	if (ct && nf_ct_protonum(ct) == packet->protocol)
		return ntohs(ct->tuplehash[direction].tuple.dst.u.all);
	return packet->destination_port;
}

/*
 * When tracking starts in mid-stream, whoever sends first is taken for the
 * opener. Such a connection is liberal, and its window scale was never seen.
 */
static bool opener_is_a_guess(const struct nf_conn *ct)
{
	u8 flags = IP_CT_TCP_FLAG_BE_LIBERAL | IP_CT_TCP_FLAG_WINDOW_SCALE;

	return nf_ct_protonum(ct) == IPPROTO_TCP &&
	       (ct->proto.tcp.seen[IP_CT_DIR_ORIGINAL].flags & flags) ==
		       IP_CT_TCP_FLAG_BE_LIBERAL;
}

/* Such as a router's "packet too big", about any tracked connection. */
static bool is_icmp_error(struct bg_packet *packet)
{
	enum ip_conntrack_info info = skb_get_nfct(packet->skb) & NFCT_INFOMASK;
	u8 icmp = is_ipv4(packet) ? IPPROTO_ICMP : IPPROTO_ICMPV6;

	return (info == IP_CT_RELATED || info == IP_CT_RELATED_REPLY) &&
	       bg_packet_transport(packet) == BG_TRANSPORT_OTHER &&
	       packet->protocol == icmp;
}

/* Is it known to answer the other side: a packet, or a connection it opened? */
bool bg_packet_is_reply(struct bg_packet *packet)
{
	enum ip_conntrack_dir direction;
	const struct nf_conn *ct = connection_of(packet, &direction);

	if (!ct)
		return false;
	if (packet->direction == BLOOMGATE_IN && is_icmp_error(packet))
		return true;
	return (packet->foreseen || direction == IP_CT_DIR_REPLY) &&
	       !opener_is_a_guess(ct);
}

static bool is_dhcp(const struct bg_packet *packet)
{
	return packet->protocol == IPPROTO_UDP &&
	       bg_port_is_dhcp(packet->source_port, packet->type) &&
	       bg_port_is_dhcp(packet->destination_port, packet->type);
}

static bool is_on_link4(const struct net_device *dev, __be32 addr)
{
	const struct in_device *in_dev = __in_dev_get_rcu(dev);
	const struct in_ifaddr *ifa;

	if (!in_dev)
		return false;
	in_dev_for_each_ifa_rcu(ifa, in_dev)
		if (inet_ifa_match(addr, ifa))
			return true;
	return false;
}

static bool is_vital4(const struct bg_packet *packet)
{
	const struct iphdr *ip = ip_hdr(packet->skb);
	__be32 peer = bg_packet_is_outgoing(packet) ? ip->daddr : ip->saddr;

	return is_dhcp(packet) &&
	       (ipv4_is_lbcast(ip->daddr) || is_on_link4(packet->dev, peer));
}

/* Routers forward nothing from or to a link-local address, and count hops. */
static bool is_vital6(const struct bg_packet *packet)
{
	const struct ipv6hdr *ip = ipv6_hdr(packet->skb);
	bool link_local;
	const u8 *type;
	u8 buffer;

	if (packet->protocol != IPPROTO_ICMPV6 && !is_dhcp(packet))
		return false;
	link_local = (ipv6_addr_type(&ip->saddr) | ipv6_addr_type(&ip->daddr)) &
		     IPV6_ADDR_LINKLOCAL;
	if (packet->protocol == IPPROTO_UDP)
		return link_local;
	if (packet->transport != BG_TRANSPORT_OTHER)
		return false;
	type = skb_header_pointer(packet->skb, packet->transport_offset, 1,
				  &buffer);
	switch (type ? *type : 0) {
	case NDISC_ROUTER_SOLICITATION ... NDISC_REDIRECT:
		return ip->hop_limit == 255;
	/* Without these, a snooping switch stops passing solicitations. */
	case ICMPV6_MGM_QUERY ... ICMPV6_MGM_REDUCTION:
	case ICMPV6_MLD2_REPORT:
		return link_local;
	default:
		return false;
	}
}

/* Loopback, and DHCP and neighbour discovery on the link: never dropped. */
bool bg_packet_is_vital(struct bg_packet *packet)
{
	if (bg_packet_is_loopback(packet))
		return true;
	bg_packet_transport(packet);
	return is_ipv4(packet) ? is_vital4(packet) : is_vital6(packet);
}
