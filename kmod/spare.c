// SPDX-License-Identifier: GPL-2.0
#include <net/inet_sock.h>

#include "main.h"
#include "spare.h"

#define ROWS 256
#define PLACES 8

atomic64_t bg_spare_deadline __read_mostly;

static kuid_t spared_uid;
static struct bg_hasher hasher;
/*
 * Hashes of flows, the latest first in each row. A download that lost its place
 * would stall for good, since it sends only when it has received.
 */
static atomic64_t flows[ROWS][PLACES];

/* Zero seconds end it. Unless this only prolongs, earlier flows are forgotten. */
void bg_spare(kuid_t uid, u32 seconds)
{
	lockdep_assert_held(&bg_lock);
	if (!bg_spare_is_on() || !uid_eq(uid, spared_uid))
		bg_hasher_init(&hasher, get_random_u64(), get_random_u64());
	WRITE_ONCE(spared_uid.val, uid.val);
	atomic64_set_release(&bg_spare_deadline,
			     seconds ? bg_deadline_in(seconds) : 0);
}

/* The same in both directions. */
static u64 hash_flow(const struct bg_packet *packet)
{
	struct bg_key peer = bg_packet_peer(packet);
	u16 here = packet->destination_port, there = packet->source_port;

	if (bg_packet_is_outgoing(packet))
		swap(here, there);
	return bg_hash_words(&hasher, bg_key_hash(&peer, &hasher),
			     (u32)here << 16 | there, packet->protocol);
}

static void move_to_front(u64 hash)
{
	u64 moving = hash;
	unsigned int i;

	for (i = 0; i < PLACES; i++) {
		moving = atomic64_xchg(&flows[hash % ROWS][i], moving);
		if (moving == hash)
			return;
	}
}

/* For a packet that this host sends. */
void bg_spare_note(struct bg_packet *packet)
{
	const struct sock *sk = packet->skb->sk;

	if (!sk || !sk_fullsock(sk) || sk->sk_kern_sock ||
	    !uid_eq(sk->sk_uid, spared_uid) ||
	    bg_packet_transport(packet) != BG_TRANSPORT_PORTS)
		return;
	move_to_front(hash_flow(packet));
}

bool bg_spare_covers(struct bg_packet *packet)
{
	unsigned int i;
	u64 hash;

	if (bg_packet_transport(packet) != BG_TRANSPORT_PORTS)
		return false;
	hash = hash_flow(packet);
	for (i = 0; i < PLACES; i++)
		if (atomic64_read(&flows[hash % ROWS][i]) == hash)
			return true;
	return false;
}
