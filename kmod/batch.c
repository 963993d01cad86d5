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

union slot {
	struct bloomgate_key given;
	struct {
		struct bg_key key;
		u32 seconds;
	};
};

/* It is smaller when its names are long, and one key when that needs a match. */
struct handful {
	u32 count;
	s32 results[HANDFUL]; /* 0 for a key that is yet to be dealt with */
	union slot slots[HANDFUL];
	u8 names[BLOOMGATE_MAX_NAME];
	struct bloomgate_match match;
};

struct batch {
	const struct bloomgate_request *request;
	enum bg_verb verb;
	bool admin;
	bool out_of_memory; /* finding that out is too slow to do for each key */
	u32 done; /* keys before this handful */
};

static int import_name(struct bg_key *key, const struct bloomgate_key *given,
		       u8 **text)
{
	if (!given->length || get_unaligned_le64(given->addr + 8))
		return -EINVAL;
	if (given->length > BLOOMGATE_MAX_NAME)
		return -ENAMETOOLONG;
	if (copy_from_user(*text, u64_to_user_ptr(given->name), given->length))
		return -EFAULT;
	*key = bg_key_name(*text, given->length);
	*text += given->length;
	return 0;
}

static int import_address(struct bg_key *key, const struct bloomgate_key *given)
{
	struct bg_addr addr = bg_addr_read(given->addr);
	struct bg_addr mask = bg_netmask(given->length);
	bool ipv6 = given->type == BLOOMGATE_KEY_IPV6;

	if ((!ipv6 && given->type != BLOOMGATE_KEY_IPV4) ||
	    given->length > (ipv6 ? 128 : 32) || addr.high & ~mask.high ||
	    addr.low & ~mask.low)
		return -EINVAL;
	/* A ban on a mapped address would never meet that host's packets. */
	if (ipv6 && !addr.high && addr.low >> 32 == 0xffff)
		return -EINVAL;
	*key = (struct bg_key){ .addr = addr,
				.length = given->length,
				.type = given->type };
	return 0;
}

static int import_key(union slot *slot, enum bg_verb verb, u8 **text)
{
	const struct bloomgate_key given = slot->given;
	int err;

	if (given.reserved || (given.seconds && verb != BG_ADD))
		return -EINVAL;
	if (given.seconds > BLOOMGATE_MAX_SECONDS)
		return -ERANGE;
	slot->seconds = given.seconds;
	if (given.type == BLOOMGATE_KEY_NAME)
		return import_name(&slot->key, &given, text);
	err = import_address(&slot->key, &given);
	if (!err && verb == BG_QUERY && !bg_key_is_single(&slot->key))
		return -EINVAL;
	return err;
}

static int import_handful(const struct batch *batch, struct handful *handful)
{
	const struct bloomgate_request *request = batch->request;
	const struct bloomgate_key __user *keys =
		u64_to_user_ptr(request->keys);
	u32 i, count = min(request->count - batch->done,
			   request->matches ? 1 : HANDFUL);
	u8 *text = handful->names;

	if (copy_from_user(handful->slots, keys + batch->done,
			   count * sizeof(*keys)))
		return -EFAULT;
	for (i = 0; i < count; i++) {
		union slot *slot = &handful->slots[i];
		size_t used = text - handful->names;

		if (used && used + slot->given.length > sizeof(handful->names))
			break;
		handful->results[i] = import_key(slot, batch->verb, &text);
	}
	handful->count = i;
	if (request->matches)
		memset(&handful->match, 0, sizeof(handful->match));
	return 0;
}

static int export_handful(const struct batch *batch,
			  const struct handful *handful)
{
	struct bloomgate_match __user *matches =
		u64_to_user_ptr(batch->request->matches);
	s32 __user *results = u64_to_user_ptr(batch->request->results);

	if (copy_to_user(results + batch->done, handful->results,
			 handful->count * sizeof(*results)))
		return -EFAULT;
	if (matches && handful->count &&
	    copy_to_user(matches + batch->done, &handful->match,
			 sizeof(*matches)))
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
		 const struct bg_set *named, const struct bg_key *key,
		 struct bloomgate_match *match)
{
	const struct bg_set *const *next = named ? &named :
						   ruleset->by_precedence;
	const struct bg_set *const *end =
		next + (named ? 1 : ruleset->end - ruleset->sets);
	u32 flags = batch->request->flags;
	int verdict = BLOOMGATE_ABSENT;
	struct bg_hit hit;

	for (; next < end; next++) {
		const struct bg_set *set = *next;

		if (!bg_set_takes(set, key) ||
		    (flags & BLOOMGATE_F_BANS && set->bloom) ||
		    (flags & BLOOMGATE_F_ENFORCED && !bg_ruleset_enforces(set)))
			continue;
		if (flags & BLOOMGATE_F_BANS ?
			    bg_set_search(set, key, BG_MAYBE_BANNED, &hit) :
			    bg_set_lookup(set, key, &hit)) {
			if (batch->request->matches)
				describe(match, set, &hit, batch->admin);
			if (set->action == BLOOMGATE_ACTION_ALLOW)
				return BLOOMGATE_ALLOWED;
			return set->bloom ? BLOOMGATE_MAYBE : BLOOMGATE_LISTED;
		}
		if (set->bloom && set->flags & BLOOMGATE_SET_INCOMPLETE)
			verdict = -EAGAIN;
	}
	return verdict;
}

static int change(struct batch *batch, const struct bg_ruleset *ruleset,
		  const struct bg_set *set, const union slot *slot)
{
	const char *owner = batch->request->owner;
	int result;

	if (!set)
		set = bg_key_is_name(&slot->key) ? ruleset->users :
						   ruleset->block;
	if (set->bloom && (batch->verb == BG_REMOVE || slot->seconds))
		return -EOPNOTSUPP;
	if (set->bloom)
		return bg_set_add_key_to_bloom(set, &slot->key);
	if (batch->verb == BG_REMOVE)
		return bg_bans_remove(set->bans, &slot->key, owner);
	if (batch->out_of_memory)
		return -ENOMEM;
	result = bg_bans_add(set->bans, &slot->key, owner, slot->seconds);
	batch->out_of_memory = result == -ENOMEM;
	return result;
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

static void prefetch_blocks(const struct handful *handful,
			    const struct bg_bloom *bloom)
{
	u32 i;

	for (i = 0; i < handful->count; i++)
		if (!handful->results[i])
			bg_bloom_prefetch(bloom,
					  bg_key_hash(&handful->slots[i].key,
						      &bloom->hasher));
}

static int serve_handful(struct batch *batch, struct handful *handful)
{
	const struct bg_ruleset *ruleset = bg_ruleset_get();
	const char *name = batch->request->set;
	const struct bg_set *set = *name ? bg_ruleset_find(ruleset, name) :
					   NULL;
	int err = check_target(batch, set);
	u32 i;

	if (err && !batch->done)
		return err;
	if (!err && set && set->bloom && handful->count > 1)
		prefetch_blocks(handful, set->bloom);
	for (i = 0; i < handful->count; i++) {
		const union slot *slot = &handful->slots[i];
		s32 *result = &handful->results[i];

		if (*result || err)
			*result = *result ?: err;
		else if (set && !bg_set_takes(set, &slot->key))
			*result = -EPROTOTYPE;
		else if (batch->verb == BG_QUERY)
			*result = query(batch, ruleset, set, &slot->key,
					&handful->match);
		else
			*result = change(batch, ruleset, set, slot);
	}
	return 0;
}

static int run_handful(struct batch *batch)
{
	/* Nothing is read or copied out before it has been written. */
	struct handful handful __uninitialized;
	bool changing = batch->verb != BG_QUERY;
	int err = import_handful(batch, &handful);

	if (err)
		return err;
	if (!changing)
		rcu_read_lock();
	else if (mutex_lock_killable(&bg_lock))
		return -EINTR;
	err = serve_handful(batch, &handful);
	if (!changing) {
		rcu_read_unlock();
	} else {
		if (batch->done + handful.count == batch->request->count)
			bg_events_send();
		mutex_unlock(&bg_lock);
	}
	if (!err)
		err = export_handful(batch, &handful);
	batch->done += handful.count;
	return err;
}

static int check_request(enum bg_verb verb,
			 const struct bloomgate_request *request, bool admin)
{
	u32 known_flags =
		verb == BG_QUERY ? BLOOMGATE_F_ENFORCED | BLOOMGATE_F_BANS : 0;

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
	struct batch batch = { .request = request,
			       .verb = verb,
			       .admin = admin };
	int err = check_request(verb, request, admin);

	if (err)
		return err;
	while (!(err = run_handful(&batch)) && batch.done < request->count) {
		if (fatal_signal_pending(current)) {
			err = -EINTR;
			break;
		}
		cond_resched();
	}

	/* Cut short, so the last handful did not send them. */
	if (err && verb != BG_QUERY && admin) {
		mutex_lock(&bg_lock);
		bg_events_send();
		mutex_unlock(&bg_lock);
	}
	return err;
}
