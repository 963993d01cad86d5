/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bans of one set. Lookups run under RCU and all else under bg_lock.
 *
 * A lookup checks a ban's deadline itself, so expiry is exact; a reaper only
 * reports and frees what is over.
 */
#ifndef BG_BANS_H
#define BG_BANS_H

#include <linux/rhashtable-types.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "ban_front.h"
#include "deadline.h"

struct bg_ban {
	struct rhlist_head node; /* beside other owners' bans on this key */
	u64 hash;
	atomic64_t deadline;
	struct bg_key key;
	struct rcu_head rcu;
	u32 id;
	char owner[]; /* then the name, if the key is one */
};

struct bg_bans {
	struct bg_ban_front __rcu *fronts[BG_KEY_TYPES]; /* NULL if no bans */
	struct bg_hasher hasher;
	struct rhltable by_hash;
	struct xarray by_id; /* an order that holds while the lock is dropped */
	struct bg_ban_census census[BG_KEY_TYPES];
	size_t ban_bytes;
	u64 next_deadline;
	struct delayed_work reaper;
	char set[BLOOMGATE_SET_SIZE];
};

struct bg_bans *bg_bans_new(const char *set);
void bg_bans_free(struct bg_bans *bans);

const struct bg_ban *bg_bans_find(struct bg_bans *bans, struct bg_key key);

int bg_bans_add(struct bg_bans *bans, const struct bg_key *key,
		const char *owner, u32 seconds);
int bg_bans_remove(struct bg_bans *bans, const struct bg_key *key,
		   const char *owner);
u32 bg_bans_flush(struct bg_bans *bans, const char *owner);
u32 bg_bans_count(const struct bg_bans *bans);
size_t bg_bans_bytes(const struct bg_bans *bans);

static inline u64 bg_ban_deadline(const struct bg_ban *ban)
{
	return atomic64_read(&ban->deadline);
}

static inline bool bg_ban_is_over(const struct bg_ban *ban)
{
	return bg_deadline_passed(bg_ban_deadline(ban));
}

static __always_inline bool bg_bans_may_hold(const struct bg_bans *bans,
					     const struct bg_key *key)
{
	const struct bg_ban_front *front =
		rcu_dereference(bans->fronts[key->type - 1]);

	if (!front)
		return false;
	if (bg_key_is_name(key))
		return bg_sieve_test(&front->keys,
				     bg_key_hash(key, &bans->hasher));
	return bg_front_test(&front->cells, key->type == BLOOMGATE_KEY_IPV4,
			     key->addr.high);
}

#endif /* BG_BANS_H */
