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

int bg_set_init(struct bg_set *set, const char *name, u8 type, u8 action,
		bool exact, const struct bg_set *before);
void bg_set_release(struct bg_set *set, const struct bg_set *keep);
struct bg_bloom *bg_set_new_bloom(const struct bloomgate_bloom *shape);
void bg_set_free_bloom(struct bg_bloom *bloom);

bool bg_set_bloom_holds(const struct bg_set *set, struct bg_key key);
int bg_set_query(const struct bg_set *set, const struct bg_key *key,
		 struct bg_hit *hit);
int bg_set_add(const struct bg_set *set, const struct bg_key *key,
	       const char *owner, u32 seconds);
int bg_set_add_to_bloom(const struct bg_set *set, struct bg_bloom *bloom,
			u64 hash);
int bg_set_remove(const struct bg_set *set, const struct bg_key *key,
		  const char *owner);
enum bloomgate_origin bg_hit_origin(const struct bg_hit *hit,
				    const char **source);

static inline bool bg_set_takes(const struct bg_set *set,
				const struct bg_key *key)
{
	return bg_key_is_name(key) == (set->type == BLOOMGATE_TYPE_NAME);
}

/* The fronts alone, of an exact set. False settles the lookup. */
static __always_inline bool bg_set_screen(const struct bg_set *set,
					  const struct bg_key *key)
{
	if (bg_snapshot_may_hold(&set->snapshot, key) ||
	    bg_bans_may_hold(set->bans, key))
		return true;
	raw_cpu_inc(set->counters->settled);
	return false;
}

/* Under RCU, for a single key that the set takes. */
static __always_inline bool bg_set_lookup(const struct bg_set *set,
					  const struct bg_key *key,
					  struct bg_hit *hit)
{
	*hit = (struct bg_hit){};
	if (unlikely(set->bloom))
		return bg_set_bloom_holds(set, *key);
	if (bg_snapshot_may_hold(&set->snapshot, key)) {
		u8 label = bg_snapshot_find(&set->snapshot, key);

		if (label != BG_NO_LABEL)
			hit->list = &set->snapshot.lists[label];
		else if (bg_bans_may_hold(set->bans, key))
			hit->ban = bg_bans_find(set->bans, *key);
	} else if (bg_bans_may_hold(set->bans, key)) {
		hit->ban = bg_bans_find(set->bans, *key);
	} else {
		raw_cpu_inc(set->counters->settled);
		return false;
	}
	raw_cpu_inc(set->counters->searched);
	return hit->list || hit->ban;
}

#endif /* BG_SET_H */
