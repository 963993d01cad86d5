/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The Bloom front of a set's bans of one key type. Its cells turn most
 * addresses away, however many prefix lengths are banned. For the rest, a sieve
 * of the bans' keys says at which lengths the hash table is worth asking.
 *
 * A front cannot forget or grow, so the bans replace it when it is used up.
 */
#ifndef BG_BAN_FRONT_H
#define BG_BAN_FRONT_H

#include "key.h"

#define BG_PREFIX_LENGTHS 129

struct bg_ban_front {
	struct bg_front cells;
	struct bg_sieve keys;
	DECLARE_BITMAP(lengths, BG_PREFIX_LENGTHS);
	u32 built_for; /* bans */
	struct rcu_head rcu;
};

/* What a front is sized from. */
struct bg_ban_census {
	struct bg_census prefixes;
	u32 bans;
};

void bg_ban_census_count(struct bg_ban_census *census, const struct bg_key *key,
			 int delta);
struct bg_ban_front *bg_ban_front_new(const struct bg_ban_census *census);
void bg_ban_front_retire(struct bg_ban_front *front);
bool bg_ban_front_has_room(struct bg_ban_front *front,
			   const struct bg_key *key);
void bg_ban_front_add(struct bg_ban_front *front, const struct bg_key *key,
		      u64 hash);
unsigned long bg_ban_front_lengths(const struct bg_ban_front *front,
				   const struct bg_key *address,
				   unsigned int word);
size_t bg_ban_front_bytes(const struct bg_ban_front *front);

#endif /* BG_BAN_FRONT_H */
