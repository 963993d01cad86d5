// SPDX-License-Identifier: GPL-2.0
/*
 * ADD, REMOVE and QUERY. Keys are taken a handful at a time: copied in with no
 * lock held, dealt with under one, and answered with none.
 */
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "batch.h"
#include "events.h"
#include "ruleset.h"

#define HANDFUL 16U

struct slot {
	struct bg_key key;
	u32 seconds;
	struct bloomgate_match match;
	u8 name[BLOOMGATE_MAX_NAME];
};

struct batch {
	const struct bloomgate_request *request;
	enum bg_verb verb;
	bool admin;
	u32 done; /* keys before this handful */
	u32 count; /* in this handful */
	s32 results[HANDFUL]; /* 0 for a key that is yet to be dealt with */
	struct slot slots[];
};

static int import_name(struct slot *slot, const struct bloomgate_key *given)
{
	if (!given->length || get_unaligned_le64(given->addr + 8))
		return -EINVAL;
	if (given->length > BLOOMGATE_MAX_NAME)
		return -ENAMETOOLONG;
	if (copy_from_user(slot->name, u64_to_user_ptr(given->name),
			   given->length))
		return -EFAULT;
	slot->key = bg_key_name(slot->name, given->length);
	return 0;
}

static int import_key(struct slot *slot, const struct bloomgate_key *given,
		      enum bg_verb verb)
{
	int err;

	if (given->reserved || (given->seconds && verb != BG_ADD))
		return -EINVAL;
	if (given->seconds > BLOOMGATE_MAX_SECONDS)
		return -ERANGE;
	slot->seconds = given->seconds;
	if (given->type == BLOOMGATE_KEY_NAME)
		return import_name(slot, given);
	err = bg_key_from_prefix(&slot->key, given->type, given->addr,
				 given->length);
	if (!err && verb == BG_QUERY && !bg_key_is_single(&slot->key))
		return -EINVAL;
	return err;
}

static int import_handful(struct batch *batch)
{
	const struct bloomgate_key __user *keys =
		u64_to_user_ptr(batch->request->keys);
	struct bloomgate_key given[HANDFUL];
	u32 i;

	batch->count = min(batch->request->count - batch->done, HANDFUL);
	if (copy_from_user(given, keys + batch->done,
			   batch->count * sizeof(*keys)))
		return -EFAULT;
	for (i = 0; i < batch->count; i++)
		batch->results[i] =
			import_key(&batch->slots[i], &given[i], batch->verb);
	return 0;
}

static int export_handful(const struct batch *batch)
{
	struct bloomgate_match __user *matches =
		u64_to_user_ptr(batch->request->matches);
	s32 __user *results = u64_to_user_ptr(batch->request->results);
	u32 i;

	if (copy_to_user(results + batch->done, batch->results,
			 batch->count * sizeof(*results)))
		return -EFAULT;
	for (i = 0; matches && i < batch->count; i++)
		if (copy_to_user(matches + batch->done + i,
				 &batch->slots[i].match, sizeof(*matches)))
			return -EFAULT;
	return 0;
}

static void describe(struct bloomgate_match *match, const struct bg_set *set,
		     const struct bg_hit *hit, bool admin)
{
	const char *source;

	strscpy_pad(match->set, set->name, sizeof(match->set));
	if (!admin)
		return;
	match->origin = bg_hit_origin(hit, &source);
	strscpy_pad(match->source, source, sizeof(match->source));
	if (hit->ban)
		match->seconds = bg_deadline_left(bg_ban_deadline(hit->ban),
						  NSEC_PER_SEC);
}

static int query(const struct batch *batch, const struct bg_ruleset *ruleset,
		 const struct bg_set *set, struct slot *slot)
{
	bool enforced_only = batch->request->flags & BLOOMGATE_F_ENFORCED;
	struct bg_hit hit;
	int verdict;

	if (!set)
		verdict = bg_ruleset_query(ruleset, &slot->key, enforced_only,
					   &set, &hit);
	else if (enforced_only && !bg_ruleset_enforces(set))
		return bg_set_takes(set, &slot->key) ? BLOOMGATE_ABSENT :
						       -EPROTOTYPE;
	else
		verdict = bg_set_query(set, &slot->key, &hit);
	if (verdict > BLOOMGATE_ABSENT && batch->request->matches)
		describe(&slot->match, set, &hit, batch->admin);
	return verdict;
}

static int change(const struct batch *batch, const struct bg_ruleset *ruleset,
		  const struct bg_set *set, const struct slot *slot)
{
	const char *owner = batch->request->owner;

	if (!set)
		set = bg_ruleset_find(ruleset, bg_key_is_name(&slot->key) ?
						       BG_SET_USERS :
						       BG_SET_BLOCK);
	if (batch->verb == BG_REMOVE)
		return bg_set_remove(set, &slot->key, owner);
	return bg_set_add(set, &slot->key, owner, slot->seconds);
}

/* Checked for each handful, since a reload may come between two of them. */
static int check_target(const struct batch *batch, const struct bg_set *set)
{
	bool bloom = set && set->bloom;

	if (!batch->admin && batch->verb != BG_QUERY &&
	    !(batch->verb == BG_ADD && bloom &&
	      set->action == BLOOMGATE_ACTION_NONE))
		return -EPERM;
	if (!set && batch->request->set[0])
		return -ENOENT;
	if (batch->verb == BG_ADD && !bloom && !batch->request->owner[0])
		return -EINVAL;
	return 0;
}

static void prefetch_blocks(const struct batch *batch,
			    const struct bg_bloom *bloom)
{
	u32 i;

	for (i = 0; i < batch->count; i++)
		if (!batch->results[i])
			bg_bloom_prefetch(bloom,
					  bg_key_hash(&batch->slots[i].key,
						      &bloom->hasher));
}

static int serve_handful(struct batch *batch)
{
	const struct bg_ruleset *ruleset = bg_ruleset_get();
	const char *name = batch->request->set;
	const struct bg_set *set = *name ? bg_ruleset_find(ruleset, name) :
					   NULL;
	int err = check_target(batch, set);
	u32 i;

	if (err && !batch->done)
		return err;
	if (!err && set && set->bloom && batch->count > 1)
		prefetch_blocks(batch, set->bloom);
	for (i = 0; i < batch->count; i++) {
		struct slot *slot = &batch->slots[i];
		s32 *result = &batch->results[i];

		if (batch->request->matches)
			memset(&slot->match, 0, sizeof(slot->match));
		if (*result || err)
			*result = *result ?: err;
		else if (batch->verb == BG_QUERY)
			*result = query(batch, ruleset, set, slot);
		else
			*result = change(batch, ruleset, set, slot);
	}
	return 0;
}

static int serve_handful_locked(struct batch *batch)
{
	int err;

	if (batch->verb == BG_QUERY) {
		rcu_read_lock();
		err = serve_handful(batch);
		rcu_read_unlock();
		return err;
	}
	if (mutex_lock_killable(&bg_lock))
		return -EINTR;
	err = serve_handful(batch);
	if (batch->done + batch->count == batch->request->count)
		bg_events_send();
	mutex_unlock(&bg_lock);
	return err;
}

static int check_request(enum bg_verb verb,
			 const struct bloomgate_request *request, bool admin)
{
	u32 known_flags = verb == BG_QUERY ? BLOOMGATE_F_ENFORCED : 0;

	if (request->flags & ~known_flags ||
	    (verb == BG_QUERY ? request->owner[0] : request->matches) ||
	    !bg_label_is_valid(request->set, sizeof(request->set)) ||
	    !bg_label_is_valid(request->owner, sizeof(request->owner)))
		return -EINVAL;
	if (request->count > BLOOMGATE_MAX_BATCH)
		return -E2BIG;
	return verb == BG_QUERY && request->count > 1 && !admin ? -EPERM : 0;
}

int bg_batch_run(enum bg_verb verb, const struct bloomgate_request *request,
		 bool admin)
{
	int err = check_request(verb, request, admin);
	struct batch *batch;

	if (err)
		return err;
	batch = kmalloc(struct_size(batch, slots, min(request->count, HANDFUL)),
			GFP_KERNEL);
	if (!batch)
		return -ENOMEM;
	*batch = (struct batch){ .request = request,
				 .verb = verb,
				 .admin = admin };
	for (;;) {
		err = import_handful(batch)		  ?:
			      serve_handful_locked(batch) ?:
							    export_handful(batch);
		batch->done += batch->count;
		if (!err && batch->done < request->count &&
		    fatal_signal_pending(current))
			err = -EINTR;
		if (err || batch->done == request->count)
			break;
		cond_resched();
	}
	kfree(batch);

	/* Cut short, so the last handful did not send them. */
	if (err && verb != BG_QUERY && admin) {
		mutex_lock(&bg_lock);
		bg_events_send();
		mutex_unlock(&bg_lock);
	}
	return err;
}
