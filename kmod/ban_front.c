// SPDX-License-Identifier: GPL-2.0
#include "ban_front.h"

#define MIN_ROOM 1024

static struct bg_span span_of(const struct bg_key *prefix)
{
	return (struct bg_span){ prefix->addr.high,
				 prefix->addr.high |
					 ~bg_mask64(prefix->length) };
}

/* Far cheaper than a hash, and a collision costs only a look at the table. */
static u64 digest(const struct bg_ban_front *front, const struct bg_key *prefix)
{
	return (ror64(prefix->addr.high, 32) ^ (u64)prefix->length << 56) +
	       prefix->addr.low * front->keys.multiplier;
}

void bg_ban_census_count(struct bg_ban_census *census, const struct bg_key *key,
			 int delta)
{
	census->bans += delta;
	if (bg_key_is_name(key))
		return;
	census->prefixes.ranges[bg_order(span_of(key))] += delta;
	census->prefixes.ipv4 = key->type == BLOOMGATE_KEY_IPV4;
	census->prefixes.min_shift = bg_min_shift(census->prefixes.ipv4, 0);
}

static void free_front(struct rcu_head *rcu)
{
	struct bg_ban_front *front = container_of(rcu, typeof(*front), rcu);

	bg_front_destroy(&front->cells);
	bg_sieve_destroy(&front->keys);
	kfree(front);
}

/* An empty front, with room for the bans counted and as many again. */
struct bg_ban_front *bg_ban_front_new(const struct bg_ban_census *census)
{
	struct bg_ban_front *front;

	front = kzalloc(sizeof(*front), GFP_KERNEL_ACCOUNT);
	if (!front)
		return NULL;
	front->built_for = census->bans;
	if (bg_front_init(&front->cells, &census->prefixes, true) ||
	    bg_sieve_init(&front->keys, 2 * census->bans + MIN_ROOM)) {
		free_front(&front->rcu);
		return NULL;
	}
	return front;
}

void bg_ban_front_retire(struct bg_ban_front *front)
{
	if (front)
		call_rcu(&front->rcu, free_front);
}

bool bg_ban_front_has_room(struct bg_ban_front *front, const struct bg_key *key)
{
	return front && front->keys.room &&
	       (bg_key_is_name(key) ||
		bg_front_has_room(&front->cells, span_of(key)));
}

void bg_ban_front_add(struct bg_ban_front *front, const struct bg_key *key,
		      u64 hash)
{
	if (bg_key_is_name(key)) {
		bg_sieve_add(&front->keys, hash);
		return;
	}
	bg_sieve_add(&front->keys, digest(front, key));
	if (!test_bit(key->length, front->lengths))
		set_bit(key->length, front->lengths);
	bg_front_add(&front->cells, span_of(key));
}

/*
 * One word of a bitmap: the lengths at which a ban may hold the address. There
 * is no branch on the answers, so that the cache misses overlap.
 */
unsigned long bg_ban_front_lengths(const struct bg_ban_front *front,
				   const struct bg_key *address,
				   unsigned int word)
{
	unsigned long left = READ_ONCE(front->lengths[word]), found = 0;

	for (; left; left &= left - 1) {
		struct bg_key prefix =
			bg_key_cut(address, word * BITS_PER_LONG + __ffs(left));
		bool passes =
			bg_sieve_test(&front->keys, digest(front, &prefix));

		found |= (unsigned long)passes << __ffs(left);
	}
	return found;
}

size_t bg_ban_front_bytes(const struct bg_ban_front *front)
{
	if (!front)
		return 0;
	return sizeof(*front) + bg_front_bytes(&front->cells) +
	       bg_sieve_bytes(&front->keys);
}
