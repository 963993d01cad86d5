/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bans of one set. Lookups run under RCU and all else under bg_lock.
 *
 * A lookup checks a ban's deadline itself, so expiry is exact; a reaper only
 * reports and lifts what is over.
 */
#ifndef BG_BANS_H
#define BG_BANS_H

#include "ban_table.h"
#include "main.h"

struct bg_bans {
	struct bg_ban_table __rcu *table; /* NULL while there are none */
	u32 count;
	u32 failed_shrinks; /* of this table */
	u64 next_serial;
	u64 next_deadline;
	struct delayed_work reaper;
	char set[BLOOMGATE_SET_SIZE];
};

struct bg_bans *bg_bans_new(const char *set);
void bg_bans_free(struct bg_bans *bans);
int bg_bans_add(struct bg_bans *bans, const struct bg_key *key,
		const char *owner, u32 seconds);
int bg_bans_remove(struct bg_bans *bans, const struct bg_key *key,
		   const char *owner);
u32 bg_bans_flush(struct bg_bans *bans, const char *owner);

static inline struct bg_ban_table *bg_bans_table(const struct bg_bans *bans)
{
	return rcu_dereference_check(bans->table, lockdep_is_held(&bg_lock));
}

#endif /* BG_BANS_H */
