/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set as one reload defined it. Once published it does not change, except
 * behind its pointers. What they lead to is handed on to the set of the same
 * name in the next reload, which is how bans and counters outlive reloads.
 */
#ifndef BG_SET_H
#define BG_SET_H

#include <linux/percpu.h>

#include "bans.h"
#include "filter/bloom.h"
#include "scope.h"
#include "snapshot.h"

/*
 * Updated with raw_cpu_*(). Packets come with bottom halves off, and a query
 * that migrates in mid-increment costs a statistic one count.
 */
struct bg_counters {
	u64 settled; /* lookups that ended at a Bloom filter */
	u64 searched;
	struct bloomgate_traffic banned, other;
};

struct bg_set {
	u8 type, action, directions;
	bool unscreened; /* its fronts cannot clear a packet */
	u32 flags;
	struct bg_counters __percpu *counters;
	struct bg_bans *bans; /* of an exact set */
	struct bg_bloom *bloom; /* of a bloom set */
	struct bg_snapshot snapshot;
	struct bg_scope scope;
	u32 mark;
	char name[BLOOMGATE_SET_SIZE];
};

/* Why a set holds a key: a list, a ban or, with neither, its Bloom filter. */
struct bg_hit {
	const struct bg_list *list;
	const struct bg_ban *ban;
};

/* What the Bloom fronts make of a key. One that may be listed may be banned too. */
enum bg_suspicion {
	BG_CLEARED,
	BG_MAYBE_LISTED,
	BG_MAYBE_BANNED,
};

int bg_set_init(struct bg_set *set, const char *name, u8 type, u8 action,
		bool exact, const struct bg_set *before);
void bg_set_release(struct bg_set *set, const struct bg_set *keep);
struct bg_bloom *bg_set_new_bloom(const struct bloomgate_bloom *shape);
void bg_set_free_bloom(struct bg_bloom *bloom);

bool bg_set_bloom_holds(const struct bg_set *set, struct bg_key key);
int bg_set_add_key_to_bloom(const struct bg_set *set, const struct bg_key *key);
int bg_set_add_to_bloom(const struct bg_set *set, struct bg_bloom *bloom,
			u64 hash);
enum bloomgate_origin bg_hit_origin(const struct bg_hit *hit,
				    const char **source);

static inline bool bg_set_takes(const struct bg_set *set,
				const struct bg_key *key)
{
	return bg_key_is_name(key) == (set->type == BLOOMGATE_TYPE_NAME);
}

/* The fronts alone, of an exact set. BG_CLEARED settles the lookup. */
static __always_inline enum bg_suspicion bg_set_screen(const struct bg_set *set,
						       const struct bg_key *key)
{
	if (bg_snapshot_may_hold(&set->snapshot, key))
		return BG_MAYBE_LISTED;
	if (bg_ban_table_may_hold(bg_bans_table(set->bans), key))
		return BG_MAYBE_BANNED;
	raw_cpu_inc(set->counters->settled);
	return BG_CLEARED;
}

static __always_inline const struct bg_ban *
bg_set_find_ban(const struct bg_set *set, const struct bg_key *key,
		enum bg_suspicion suspicion)
{
	const struct bg_ban_table *table = bg_bans_table(set->bans);

	if (suspicion == BG_MAYBE_BANNED ? !table :
					   !bg_ban_table_may_hold(table, key))
		return NULL;
	return bg_ban_table_find(table, key);
}

/* The tables, for a key that bg_set_screen() did not clear. */
static __always_inline bool bg_set_search(const struct bg_set *set,
					  const struct bg_key *key,
					  enum bg_suspicion suspicion,
					  struct bg_hit *hit)
{
	u8 label = suspicion == BG_MAYBE_LISTED ?
			   bg_snapshot_find(&set->snapshot, key) :
			   BG_NO_LABEL;

	raw_cpu_inc(set->counters->searched);
	if (label != BG_NO_LABEL) {
		*hit = (struct bg_hit){ .list = &set->snapshot.lists[label] };
		return true;
	}
	*hit = (struct bg_hit){ .ban = bg_set_find_ban(set, key, suspicion) };
	return hit->ban;
}

/* Under RCU, for a single key that the set takes. Fills in @hit if it is held. */
static __always_inline bool bg_set_lookup(const struct bg_set *set,
					  const struct bg_key *key,
					  struct bg_hit *hit)
{
	enum bg_suspicion suspicion;

	if (unlikely(set->bloom)) {
		*hit = (struct bg_hit){};
		return bg_set_bloom_holds(set, *key);
	}
	suspicion = bg_set_screen(set, key);
	return suspicion && bg_set_search(set, key, suspicion, hit);
}

#endif /* BG_SET_H */
