// SPDX-License-Identifier: GPL-2.0
#include "bans.h"
#include "events.h"

/* The reaper reads every ban, so it rests a second for this many. */
#define BANS_PER_REST_SECOND 100000
/* Its timer stands still during suspend, so it never trusts a long one. */
#define MAX_REST_SECONDS 60
#define BANS_PER_LOCK 1024

static int replace_table(struct bg_bans *bans, const struct bg_claim *newcomer)
{
	struct bg_ban_table *old = bg_bans_table(bans), *table = NULL;

	if (newcomer || bans->count) {
		table = bg_ban_table_copy(old, newcomer);
		if (!table)
			return -ENOMEM;
	}
	rcu_assign_pointer(bans->table, table);
	bg_ban_table_retire(old);
	bans->failed_shrinks = 0;
	return 0;
}

/*
 * Lifted bans cost only time and room, so this may fail. A try reads the whole
 * log, so the next one waits until half of the remaining bans have gone too.
 */
static void shrink(struct bg_bans *bans)
{
	const struct bg_ban_table *table = bg_bans_table(bans);
	u32 logged = table ? table->end - table->log : 0;

	if (table && bans->count <= logged / 4 >> bans->failed_shrinks &&
	    replace_table(bans, NULL))
		bans->failed_shrinks++;
}

/* Returns whether the ban was still in force. */
static bool lift(struct bg_bans *bans, struct bg_ban *ban)
{
	struct bg_claim claim = bg_ban_claim(bg_bans_table(bans), ban);
	bool live = !bg_deadline_passed(claim.deadline);

	atomic64_set(&ban->deadline, BG_LIFTED);
	bans->count--;
	bg_event_ban(bans->set, &claim,
		     live ? BLOOMGATE_REMOVED : BLOOMGATE_EXPIRED);
	return live;
}

static void schedule_reaper(struct bg_bans *bans)
{
	u64 msecs = bg_deadline_left(bans->next_deadline, NSEC_PER_MSEC);
	u32 rest = 1 + bans->count / BANS_PER_REST_SECOND;

	if (bans->next_deadline == BG_NEVER)
		return;
	msecs = clamp_t(u64, msecs, rest * MSEC_PER_SEC,
			MAX_REST_SECONDS * MSEC_PER_SEC);
	mod_delayed_work(bg_workqueue, &bans->reaper, msecs_to_jiffies(msecs));
}

/* Returns an enum bloomgate_change, or an error with nothing changed. */
int bg_bans_add(struct bg_bans *bans, const struct bg_key *key,
		const char *owner, u32 seconds)
{
	struct bg_ban_table *table = bg_bans_table(bans);
	struct bg_probe probe;
	struct bg_ban *known =
		bg_ban_table_get(table, key, owner, NULL, &probe);
	bool stands = known && bg_ban_deadline(known) != BG_LIFTED;
	u64 deadline = bg_deadline_in(seconds);
	const struct bg_claim claim = { key, owner, deadline,
					bans->next_serial++ };
	int change = BLOOMGATE_ADDED;

	if (!stands && bans->count >= BLOOMGATE_MAX_BANS)
		return -ENOSPC;
	if (stands && bg_ban_is_over(known))
		bg_event_ban(bans->set, &claim, BLOOMGATE_EXPIRED);
	else if (stands)
		change = BLOOMGATE_REFRESHED;

	if (known)
		atomic64_set(&known->deadline, deadline);
	else if (!(table && bg_ban_table_append(table, &claim)) &&
		 replace_table(bans, &claim))
		return -ENOMEM;
	bans->count += !stands;
	if (deadline < bans->next_deadline) {
		bans->next_deadline = deadline;
		schedule_reaper(bans);
	}
	bg_event_ban(bans->set, &claim, change);
	return change;
}

/* An empty @owner means every owner. Returns an enum bloomgate_change. */
int bg_bans_remove(struct bg_bans *bans, const struct bg_key *key,
		   const char *owner)
{
	const struct bg_ban_table *table = bg_bans_table(bans);
	struct bg_ban *ban = NULL;
	struct bg_probe probe;
	bool lifted = false;

	while ((ban = bg_ban_table_get(table, key, owner, ban, &probe)))
		if (bg_ban_deadline(ban) != BG_LIFTED)
			lifted |= lift(bans, ban);
	shrink(bans);
	return lifted ? BLOOMGATE_REMOVED : BLOOMGATE_UNCHANGED;
}

/* An empty @owner means every owner. Returns how many bans it ended. */
u32 bg_bans_flush(struct bg_bans *bans, const char *owner)
{
	struct bg_ban *ban;
	u32 lifted = 0;

	bg_for_each_ban(ban, bg_bans_table(bans), 0)
		if (!*owner || !strcmp(bg_ban_owner(ban), owner))
			lifted += lift(bans, ban);
	shrink(bans);
	return lifted;
}

/* Looks at some bans from *@serial on. Returns whether any are left. */
static bool lift_expired(struct bg_bans *bans, u64 *serial)
{
	u64 now = ktime_get_coarse_boottime_ns();
	unsigned int seen = 0;
	struct bg_ban *ban;

	bg_for_each_ban(ban, bg_bans_table(bans), *serial) {
		if (seen++ == BANS_PER_LOCK) {
			*serial = bg_ban_serial(bg_bans_table(bans), ban);
			return true;
		}
		if (bg_ban_deadline(ban) <= now)
			lift(bans, ban);
		else
			bans->next_deadline =
				min(bans->next_deadline, bg_ban_deadline(ban));
	}
	return false;
}

static void reap(struct work_struct *work)
{
	struct bg_bans *bans = container_of(work, typeof(*bans), reaper.work);
	u64 serial = 0;

	mutex_lock(&bg_lock);
	if (bg_deadline_passed(bans->next_deadline)) {
		/* Adds that get the lock meanwhile watch their own deadlines. */
		bans->next_deadline = BG_NEVER;
		while (lift_expired(bans, &serial)) {
			mutex_unlock(&bg_lock);
			cond_resched();
			mutex_lock(&bg_lock);
		}
		shrink(bans);
	}
	schedule_reaper(bans);
	bg_events_send();
	mutex_unlock(&bg_lock);
}

struct bg_bans *bg_bans_new(const char *set)
{
	struct bg_bans *bans = kzalloc(sizeof(*bans), GFP_KERNEL_ACCOUNT);

	if (!bans)
		return NULL;
	bans->next_deadline = BG_NEVER;
	INIT_DELAYED_WORK(&bans->reaper, reap);
	strscpy(bans->set, set, sizeof(bans->set));
	return bans;
}

/* Once no reader can reach them, and without bg_lock: the reaper takes it. */
void bg_bans_free(struct bg_bans *bans)
{
	if (!bans)
		return;
	cancel_delayed_work_sync(&bans->reaper);
	bg_ban_table_retire(rcu_dereference_raw(bans->table));
	kfree(bans);
}
