// SPDX-License-Identifier: GPL-2.0
#include <linux/rhashtable.h>
#include <linux/sizes.h>

#include "bans.h"
#include "events.h"
#include "main.h"
#include "memory.h"

/* The reaper reads every ban, so it rests a second for this many. */
#define BANS_PER_REST_SECOND 100000
/* Its timer stands still during suspend, so it never trusts a long one. */
#define MAX_REST_SECONDS 60
/* Up to here bans are taken even when memory is short: they may be the cure. */
#define ASSURED_BYTES SZ_1M
#define BANS_PER_MEMORY_CHECK 256

/* The table's key is a keyed hash already. */
static u32 rehash(const void *hash, u32 size, u32 seed)
{
	return hash_64(*(const u64 *)hash ^ seed, 32);
}

static const struct rhashtable_params table_params = {
	.head_offset = offsetof(struct bg_ban, node),
	.key_offset = offsetof(struct bg_ban, hash),
	.key_len = sizeof_field(struct bg_ban, hash),
	.hashfn = rehash,
	.automatic_shrinking = true,
};

/* The first ban on just this key: @owner's or, if that is empty, a live one. */
static struct bg_ban *find_exact(struct bg_bans *bans, const struct bg_key *key,
				 u64 hash, const char *owner)
{
	struct rhlist_head *list, *at;
	struct bg_ban *ban;

	list = rhltable_lookup(&bans->by_hash, &hash, table_params);
	rhl_for_each_entry_rcu(ban, at, list, node)
		if (bg_key_equal(&ban->key, key) &&
		    (*owner ? !strcmp(ban->owner, owner) :
			      !bg_ban_is_over(ban)))
			return ban;
	return NULL;
}

static struct bg_ban *find_locked(struct bg_bans *bans,
				  const struct bg_key *key, u64 hash,
				  const char *owner)
{
	struct bg_ban *ban;

	rcu_read_lock();
	ban = find_exact(bans, key, hash, owner);
	rcu_read_unlock();
	return ban;
}

static const struct bg_ban *find_live(struct bg_bans *bans,
				      const struct bg_key *key)
{
	return find_exact(bans, key, bg_key_hash(key, &bans->hasher), "");
}

/*
 * The narrowest live ban that holds a single key. The key comes by value, so
 * that the packet hook can keep its own in registers.
 */
const struct bg_ban *bg_bans_find(struct bg_bans *bans, struct bg_key key)
{
	const struct bg_ban_front *front =
		rcu_dereference(bans->fronts[key.type - 1]);
	const struct bg_ban *ban = NULL;
	unsigned long lengths;
	unsigned int word;

	if (!front)
		return NULL;
	if (bg_key_is_name(&key))
		return find_live(bans, &key);
	for (word = BIT_WORD(key.length) + 1; word-- && !ban;) {
		lengths = bg_ban_front_lengths(front, &key, word);
		for (; lengths && !ban; lengths ^= BIT(__fls(lengths))) {
			struct bg_key prefix = bg_key_cut(
				&key, word * BITS_PER_LONG + __fls(lengths));

			ban = find_live(bans, &prefix);
		}
	}
	return ban;
}

static struct bg_ban_front *front_of(const struct bg_bans *bans, u8 type)
{
	return rcu_dereference_protected(bans->fronts[type - 1],
					 lockdep_is_held(&bg_lock));
}

static int renew_front(struct bg_bans *bans, u8 type)
{
	struct bg_ban_front *old = front_of(bans, type), *front = NULL;
	struct bg_ban *ban;
	unsigned long id;

	if (bans->census[type - 1].bans) {
		front = bg_ban_front_new(&bans->census[type - 1]);
		if (!front)
			return -ENOMEM;
		xa_for_each(&bans->by_id, id, ban) {
			if (ban->key.type == type)
				bg_ban_front_add(front, &ban->key, ban->hash);
			bg_yield(id);
		}
	}
	rcu_assign_pointer(bans->fronts[type - 1], front);
	bg_ban_front_retire(old);
	return 0;
}

/* Lifted bans linger in a front. They cost only time, so this may fail. */
static void shrink_fronts(struct bg_bans *bans)
{
	u8 type;

	for (type = 1; type <= BG_KEY_TYPES; type++) {
		const struct bg_ban_front *front = front_of(bans, type);

		if (front &&
		    bans->census[type - 1].bans <= front->built_for / 4)
			renew_front(bans, type);
	}
}

static size_t ban_size(const struct bg_key *key, const char *owner)
{
	return offsetof(struct bg_ban, owner) + strlen(owner) + 1 +
	       (bg_key_is_name(key) ? key->length : 0);
}

static struct bg_ban *new_ban(const struct bg_key *key, u64 hash,
			      const char *owner, u64 deadline)
{
	size_t owner_size = strlen(owner) + 1;
	struct bg_ban *ban;

	ban = kmalloc(ban_size(key, owner),
		      GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!ban)
		return NULL;
	ban->hash = hash;
	ban->key = *key;
	atomic64_set(&ban->deadline, deadline);
	memcpy(ban->owner, owner, owner_size);
	if (bg_key_is_name(key))
		ban->key.name =
			memcpy(ban->owner + owner_size, key->name, key->length);
	return ban;
}

static int link_ban(struct bg_bans *bans, struct bg_ban *ban)
{
	struct rhltable *table = &bans->by_hash;

	if (xa_alloc(&bans->by_id, &ban->id, ban, xa_limit_31b,
		     GFP_KERNEL_ACCOUNT))
		return -ENOMEM;
	if (!rhltable_insert(table, &ban->node, table_params))
		return 0;
	/* A long batch can outrun the worker that grows the table. */
	flush_work(&table->ht.run_work);
	if (!rhltable_insert(table, &ban->node, table_params))
		return 0;
	xa_erase(&bans->by_id, ban->id);
	return -ENOMEM;
}

/* The ban must be in the census already, so that a new front allows for it. */
static int publish_ban(struct bg_bans *bans, struct bg_ban *ban)
{
	u8 type = ban->key.type;

	if (!bg_ban_front_has_room(front_of(bans, type), &ban->key) &&
	    renew_front(bans, type))
		return -ENOMEM;
	bg_ban_front_add(front_of(bans, type), &ban->key, ban->hash);
	return link_ban(bans, ban);
}

static void account(struct bg_bans *bans, const struct bg_ban *ban, int delta)
{
	bg_ban_census_count(&bans->census[ban->key.type - 1], &ban->key, delta);
	bans->ban_bytes += delta * ban_size(&ban->key, ban->owner);
}

/* Returns whether the ban was still in force. */
static bool lift(struct bg_bans *bans, struct bg_ban *ban)
{
	bool live = !bg_ban_is_over(ban);

	rhltable_remove(&bans->by_hash, &ban->node, table_params);
	xa_erase(&bans->by_id, ban->id);
	account(bans, ban, -1);
	bg_event_ban(bans->set, ban,
		     live ? BLOOMGATE_REMOVED : BLOOMGATE_EXPIRED);
	kfree_rcu(ban, rcu);
	return live;
}

static void schedule_reaper(struct bg_bans *bans)
{
	u64 msecs = bg_deadline_left(bans->next_deadline, NSEC_PER_MSEC);
	u32 rest = 1 + bg_bans_count(bans) / BANS_PER_REST_SECOND;

	if (bans->next_deadline == BG_NEVER)
		return;
	msecs = clamp_t(u64, msecs, rest * MSEC_PER_SEC,
			MAX_REST_SECONDS * MSEC_PER_SEC);
	mod_delayed_work(bg_workqueue, &bans->reaper, msecs_to_jiffies(msecs));
}

static void watch_deadline(struct bg_bans *bans, u64 deadline)
{
	if (deadline >= bans->next_deadline)
		return;
	bans->next_deadline = deadline;
	schedule_reaper(bans);
}

/* Their indexes grow in leaps, so leave room for as much again as they take. */
static bool outgrow_memory(const struct bg_bans *bans)
{
	return bg_bans_count(bans) % BANS_PER_MEMORY_CHECK == 0 &&
	       bans->ban_bytes > ASSURED_BYTES &&
	       bg_memory_is_short(bans->ban_bytes);
}

/* Returns an enum bloomgate_change, or an error with nothing changed. */
int bg_bans_add(struct bg_bans *bans, const struct bg_key *key,
		const char *owner, u32 seconds)
{
	u64 hash = bg_key_hash(key, &bans->hasher);
	struct bg_ban *ban = find_locked(bans, key, hash, owner);
	u64 deadline = bg_deadline_in(seconds);
	int change = BLOOMGATE_ADDED;

	if (ban) {
		if (bg_ban_is_over(ban))
			bg_event_ban(bans->set, ban, BLOOMGATE_EXPIRED);
		else
			change = BLOOMGATE_REFRESHED;
		atomic64_set(&ban->deadline, deadline);
	} else {
		if (bg_bans_count(bans) >= BLOOMGATE_MAX_BANS)
			return -ENOSPC;
		if (outgrow_memory(bans))
			return -ENOMEM;
		ban = new_ban(key, hash, owner, deadline);
		if (!ban)
			return -ENOMEM;
		account(bans, ban, 1);
		if (publish_ban(bans, ban)) {
			account(bans, ban, -1);
			kfree(ban);
			shrink_fronts(bans);
			return -ENOMEM;
		}
	}
	watch_deadline(bans, deadline);
	bg_event_ban(bans->set, ban, change);
	return change;
}

/* An empty @owner means every owner. Returns an enum bloomgate_change. */
int bg_bans_remove(struct bg_bans *bans, const struct bg_key *key,
		   const char *owner)
{
	u64 hash = bg_key_hash(key, &bans->hasher);
	bool lifted = false;
	struct bg_ban *ban;

	while ((ban = find_locked(bans, key, hash, owner)))
		lifted |= lift(bans, ban);
	shrink_fronts(bans);
	return lifted ? BLOOMGATE_REMOVED : BLOOMGATE_UNCHANGED;
}

/* An empty @owner means every owner. Returns how many bans it ended. */
u32 bg_bans_flush(struct bg_bans *bans, const char *owner)
{
	struct bg_ban *ban;
	unsigned long id;
	u32 lifted = 0;

	xa_for_each(&bans->by_id, id, ban) {
		if (!*owner || !strcmp(ban->owner, owner))
			lifted += lift(bans, ban);
		bg_yield(id);
	}
	shrink_fronts(bans);
	return lifted;
}

/* Lets go of the lock now and then; adds meanwhile watch their own deadlines. */
static void lift_expired(struct bg_bans *bans)
{
	u64 now = ktime_get_coarse_boottime_ns();
	unsigned long id, seen = 0;
	struct bg_ban *ban;

	bans->next_deadline = BG_NEVER;
	xa_for_each(&bans->by_id, id, ban) {
		if (bg_ban_deadline(ban) <= now)
			lift(bans, ban);
		else
			bans->next_deadline =
				min(bans->next_deadline, bg_ban_deadline(ban));
		if (++seen % 1024)
			continue;
		mutex_unlock(&bg_lock);
		cond_resched();
		mutex_lock(&bg_lock);
	}
	shrink_fronts(bans);
}

static void reap(struct work_struct *work)
{
	struct bg_bans *bans = container_of(work, typeof(*bans), reaper.work);

	mutex_lock(&bg_lock);
	if (bg_deadline_passed(bans->next_deadline))
		lift_expired(bans);
	schedule_reaper(bans);
	bg_events_send();
	mutex_unlock(&bg_lock);
}

u32 bg_bans_count(const struct bg_bans *bans)
{
	u32 i, count = 0;

	for (i = 0; i < BG_KEY_TYPES; i++)
		count += bans->census[i].bans;
	return count;
}

size_t bg_bans_bytes(const struct bg_bans *bans)
{
	/* About a pointer and a half in the hash table, and one in the array. */
	size_t bytes =
		bans->ban_bytes + bg_bans_count(bans) * 5 / 2 * sizeof(void *);
	u8 type;

	for (type = 1; type <= BG_KEY_TYPES; type++)
		bytes += bg_ban_front_bytes(front_of(bans, type));
	return bytes;
}

struct bg_bans *bg_bans_new(const char *set)
{
	struct bg_bans *bans = kzalloc(sizeof(*bans), GFP_KERNEL_ACCOUNT);

	if (!bans)
		return NULL;
	if (rhltable_init(&bans->by_hash, &table_params)) {
		kfree(bans);
		return NULL;
	}
	bg_hasher_init(&bans->hasher, get_random_u64(), get_random_u64());
	xa_init_flags(&bans->by_id, XA_FLAGS_ALLOC);
	bans->next_deadline = BG_NEVER;
	INIT_DELAYED_WORK(&bans->reaper, reap);
	strscpy(bans->set, set, sizeof(bans->set));
	return bans;
}

/* Once no reader can reach them, and without bg_lock: the reaper takes it. */
void bg_bans_free(struct bg_bans *bans)
{
	struct bg_ban *ban;
	unsigned long id;
	unsigned int i;

	if (!bans)
		return;
	cancel_delayed_work_sync(&bans->reaper);
	rhltable_destroy(&bans->by_hash);
	xa_for_each(&bans->by_id, id, ban) {
		kfree(ban);
		bg_yield(id);
	}
	xa_destroy(&bans->by_id);
	for (i = 0; i < BG_KEY_TYPES; i++)
		bg_ban_front_retire(rcu_dereference_raw(bans->fronts[i]));
	kfree(bans);
}
