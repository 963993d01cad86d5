// SPDX-License-Identifier: GPL-2.0
#include "policy_craft.h"

#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define UDP_HEADER_SIZE 8
#define EXTENSION_SIZE 8
#define VLAN 7

struct bytes {
	uint8_t data[256];
	size_t size;
};

struct plan {
	const char *shape;
	const union address *from, *to;
	int link;
	uint8_t protocol; /* of what the fragments hold */
};

/* The part of a datagram that one packet holds. */
struct piece {
	const struct bytes *whole;
	size_t start, end;
};

static bool has(const struct plan *plan, char letter)
{
	return strchr(plan->shape, letter);
}

static bool is_ipv4(const struct plan *plan)
{
	return plan->to->any.sa_family == AF_INET;
}

static void put(struct bytes *bytes, const void *data, size_t size)
{
	memcpy(bytes->data + bytes->size, data, size);
	bytes->size += size;
}

static void put16(struct bytes *bytes, size_t number)
{
	put(bytes, &(uint16_t){ htons(number) }, sizeof(uint16_t));
}

static void set16(struct bytes *bytes, size_t offset, size_t number)
{
	memcpy(bytes->data + offset, &(uint16_t){ htons(number) },
	       sizeof(uint16_t));
}

static uint16_t checksum(const struct bytes *bytes, size_t size)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i += 2)
		sum += bytes->data[i] << 8 | bytes->data[i + 1];
	return UINT16_MAX - sum % UINT16_MAX;
}

static void put_addresses(struct bytes *bytes, const struct plan *plan)
{
	if (is_ipv4(plan)) {
		put(bytes, &plan->from->v4.sin_addr, sizeof(struct in_addr));
		put(bytes, &plan->to->v4.sin_addr, sizeof(struct in_addr));
	} else {
		put(bytes, &plan->from->v6.sin6_addr, sizeof(struct in6_addr));
		put(bytes, &plan->to->v6.sin6_addr, sizeof(struct in6_addr));
	}
}

/* Zeros are padding in a header of options, and no route in a routing one. */
static void put_extension(struct bytes *bytes, uint8_t next)
{
	put(bytes, (uint8_t[EXTENSION_SIZE]){ next }, EXTENSION_SIZE);
}

static void put_udp(struct bytes *bytes, const struct plan *plan)
{
	const size_t size = UDP_HEADER_SIZE + PAYLOAD_SIZE;
	struct bytes summed = { 0 };
	size_t start;

	put_addresses(&summed, plan);
	put16(&summed, IPPROTO_UDP);
	put16(&summed, size);
	start = summed.size;
	put16(&summed, ntohs(plan->from->v4.sin_port));
	put16(&summed, ntohs(plan->to->v4.sin_port));
	put16(&summed, size);
	put16(&summed, checksum(&summed, summed.size));
	put(bytes, summed.data + start, size);
}

static bool has_more(const struct piece *piece)
{
	return piece->end < piece->whole->size;
}

static void put_ipv4(struct bytes *packet, const struct plan *plan,
		     const struct piece *piece)
{
	const size_t options = has(plan, 'o') ? 8 : 0;

	put16(packet, 0x4000 | (sizeof(struct ip) + options) / 4 << 8);
	put16(packet, 0);
	put16(packet, getpid());
	put16(packet, piece->start / 8 | (has_more(piece) ? IP_MF : 0));
	put16(packet, IPDEFTTL << 8 | plan->protocol);
	put16(packet, 0);
	put_addresses(packet, plan);
	memset(packet->data + packet->size, IPOPT_NOP, options);
	packet->size += options;
}

static void put_ipv6(struct bytes *packet, const struct plan *plan,
		     const struct piece *piece)
{
	const uint8_t last = has(plan, 'f') ? IPPROTO_FRAGMENT : plan->protocol;

	put(packet, (uint8_t[6]){ 0x60 }, 6);
	put16(packet,
	      (has(plan, 'o') ? IPPROTO_HOPOPTS : last) << 8 | IPDEFTTL);
	put_addresses(packet, plan);
	if (has(plan, 'o')) {
		put_extension(packet, IPPROTO_ROUTING);
		put_extension(packet, IPPROTO_DSTOPTS);
		put_extension(packet, last);
	}
	if (has(plan, 'f')) {
		put16(packet, plan->protocol << 8);
		put16(packet, piece->start | has_more(piece));
		put16(packet, 0);
		put16(packet, getpid());
	}
}

/* The header is made to agree with @size, so that the stack passes it on. */
static void send_frame(const struct plan *plan, struct bytes packet,
		       size_t size)
{
	struct bytes frame = { { 2, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 2 },
			       2 * ETH_ALEN };

	if (is_ipv4(plan)) {
		set16(&packet, 2, size);
		set16(&packet, 10,
		      checksum(&packet, (packet.data[0] & 0xf) * 4));
	} else {
		set16(&packet, 4, size - 40);
	}
	if (has(plan, 'v') || has(plan, 'p')) {
		put16(&frame, ETH_P_8021Q);
		put16(&frame, has(plan, 'v') ? VLAN : 0x2000);
	}
	put16(&frame, is_ipv4(plan) ? ETH_P_IP : ETH_P_IPV6);
	put(&frame, packet.data, size);
	if (send(plan->link, frame.data, frame.size, 0) < 0)
		err(2, "send a frame");
}

static void send_piece(const struct plan *plan, struct piece piece)
{
	struct bytes packet = { 0 };

	(is_ipv4(plan) ? put_ipv4 : put_ipv6)(&packet, plan, &piece);
	put(&packet, piece.whole->data + piece.start, piece.end - piece.start);
	if (!has(plan, 't')) {
		send_frame(plan, packet, packet.size);
		return;
	}
	for (size_t size = 1; size < packet.size; size++)
		send_frame(plan, packet, size);
}

static void send_datagram(struct plan plan)
{
	struct bytes whole = { 0 };
	struct piece first = { &whole, 0, 8 }, rest = { &whole, 8, 0 };

	if (has(&plan, 'h')) {
		put_extension(&whole, plan.protocol);
		plan.protocol = IPPROTO_DSTOPTS;
	}
	put_udp(&whole, &plan);
	rest.end = whole.size;
	if (!has(&plan, 'f')) {
		send_piece(&plan, (struct piece){ &whole, 0, whole.size });
		return;
	}
	send_piece(&plan, has(&plan, 'r') ? rest : first);
	send_piece(&plan, has(&plan, 'r') ? first : rest);
}

void craft(const char *shape, const union address *from,
	   const union address *to)
{
	static const uint8_t protocols[] = { IPPROTO_UDP, IPPROTO_TCP,
					     IPPROTO_ICMPV6, IPPROTO_AH };
	const struct sockaddr_ll eth0 = { .sll_family = AF_PACKET,
					  .sll_ifindex =
						  (int)if_nametoindex("eth0") };
	struct plan plan = { shape, from, to, socket(AF_PACKET, SOCK_RAW, 0),
			     0 };

	if (bind(plan.link, (const struct sockaddr *)&eth0, sizeof(eth0)))
		err(2, "open eth0");
	for (size_t i = 0; i < (has(&plan, 't') ? sizeof(protocols) : 1); i++) {
		plan.protocol = protocols[i];
		send_datagram(plan);
	}
	close(plan.link);
}
