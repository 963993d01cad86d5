// SPDX-License-Identifier: GPL-2.0
#include "ban_front.h"

#define MIN_ROOM 1024

static struct bg_span span_of(const struct bg_key *prefix)
{
	return (struct bg_span){ prefix->addr.high,
				 prefix->addr.high |
					 ~bg_mask64(prefix->length) };
}

void bg_ban_census_count(struct bg_ban_census *census, const struct bg_key *key,
			 int delta)
{
	census->bans += delta;
	if (bg_key_is_name(key))
		return;
	census->prefixes.ranges[bg_order(span_of(key))] += delta;
	census->prefixes.min_shift = key->type == BLOOMGATE_KEY_IPV4 ?
					     BG_CELL_SHIFT4 :
					     BG_CELL_SHIFT6;
}

static void free_front(struct rcu_head *rcu)
{
	struct bg_ban_front *front = container_of(rcu, typeof(*front), rcu);

	bg_front_destroy(&front->cells);
	bg_sieve_destroy(&front->hashes);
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
	    bg_sieve_init(&front->hashes, 2 * census->bans + MIN_ROOM)) {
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
	return front && front->hashes.room &&
	       (bg_key_is_name(key) ||
		bg_front_has_room(&front->cells, span_of(key)));
}

void bg_ban_front_add(struct bg_ban_front *front, const struct bg_key *key,
		      u64 hash)
{
	bg_sieve_add(&front->hashes, hash);
	if (bg_key_is_name(key))
		return;
	if (!test_bit(key->length, front->lengths))
		set_bit(key->length, front->lengths);
	bg_front_add(&front->cells, span_of(key));
}

size_t bg_ban_front_bytes(const struct bg_ban_front *front)
{
	if (!front)
		return 0;
	return sizeof(*front) + bg_front_bytes(&front->cells) +
	       bg_sieve_bytes(&front->hashes);
}
