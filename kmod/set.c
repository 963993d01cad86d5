// SPDX-License-Identifier: GPL-2.0
#include "set.h"

/*
 * Gives a zeroed set the default policy and, if there is a set @before it,
 * that one's bans and counters. Release it even if this fails.
 */
int bg_set_init(struct bg_set *set, const char *name, u8 type, u8 action,
		bool exact, const struct bg_set *before)
{
	strscpy(set->name, name, sizeof(set->name));
	set->type = type;
	set->action = action;
	set->directions = BLOOMGATE_IN;
	if (action == BLOOMGATE_ACTION_ALLOW)
		set->directions |= BLOOMGATE_OUT;

	if (before) {
		set->counters = before->counters;
		set->bans = before->bans;
		return 0;
	}
	set->counters = alloc_percpu(struct bg_counters);
	if (exact)
		set->bans = bg_bans_new(name);
	return set->counters && (set->bans || !exact) ? 0 : -ENOMEM;
}

/* Frees all that it does not share with @keep, which may be NULL. */
void bg_set_release(struct bg_set *set, const struct bg_set *keep)
{
	if (!keep || keep->counters != set->counters)
		free_percpu(set->counters);
	if (!keep || keep->bans != set->bans)
		bg_bans_free(set->bans);
	if (!keep || keep->bloom != set->bloom)
		bg_set_free_bloom(set->bloom);
	bg_snapshot_release(&set->snapshot, keep ? &keep->snapshot : NULL);
}

struct bg_bloom *bg_set_new_bloom(const struct bloomgate_bloom *shape)
{
	struct bg_bloom *bloom = kmalloc(sizeof(*bloom), GFP_KERNEL_ACCOUNT);

	if (bloom && bg_bloom_init(bloom, shape)) {
		kfree(bloom);
		return NULL;
	}
	return bloom;
}

void bg_set_free_bloom(struct bg_bloom *bloom)
{
	if (bloom)
		bg_bloom_destroy(bloom);
	kfree(bloom);
}

bool bg_set_bloom_holds(const struct bg_set *set, struct bg_key key)
{
	raw_cpu_inc(set->counters->settled);
	return bg_bloom_test(set->bloom,
			     bg_key_hash(&key, &set->bloom->hasher));
}

/* @bloom is the set's filter, or the one that a reload will merge into it. */
int bg_set_add_to_bloom(const struct bg_set *set, struct bg_bloom *bloom,
			u64 hash)
{
	/* Past capacity, it would act on more strangers than was agreed. */
	if (set->action != BLOOMGATE_ACTION_NONE &&
	    bloom->shape.keys >= bloom->shape.capacity)
		return bg_bloom_test(bloom, hash) ? BLOOMGATE_UNCHANGED :
						    -ENOSPC;
	return bg_bloom_add(bloom, hash) ? BLOOMGATE_ADDED :
					   BLOOMGATE_UNCHANGED;
}

/* Under bg_lock. Returns an enum bloomgate_change, or an error. */
int bg_set_add_key_to_bloom(const struct bg_set *set, const struct bg_key *key)
{
	int change;

	if (!bg_key_is_single(key))
		return -EINVAL;
	change = bg_set_add_to_bloom(set, set->bloom,
				     bg_key_hash(key, &set->bloom->hasher));
	set->bloom->adds += change >= 0;
	return change;
}

/* @source gets the name of the list or the owner, or an empty one. */
enum bloomgate_origin bg_hit_origin(const struct bg_hit *hit,
				    const char **source)
{
	if (hit->list) {
		*source = hit->list->name;
		return BLOOMGATE_ORIGIN_LIST;
	}
	*source = hit->ban ? bg_ban_owner(hit->ban) : "";
	return hit->ban ? BLOOMGATE_ORIGIN_BAN : BLOOMGATE_ORIGIN_NONE;
}
