// SPDX-License-Identifier: GPL-2.0
#include "service/bans.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>

#include "service/denied.h"
#include "service/problems.h"
#include "service/restore.h"
#include "service/task.h"

/* Few enough for their events to fit the socket's queue. */
#define ADD_BATCH 16384
#define RETRY_MSECS 3000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
	int watch;
	struct netlink *events;
	struct kernel *kernel; /* of the edit under way */
	uint64_t restored; /* the instance, even if the store cannot note it */
	bool stale;
	int64_t retry_at;
} bans = { .watch = -1, .stale = true };

struct claim {
	const char *owner;
	const char *reason;
};

int bans_watch(void)
{
	bans.watch = epoll_create1(EPOLL_CLOEXEC);
	return bans.watch < 0 ? -errno : bans.watch;
}

static void stop_listening(void)
{
	if (bans.events)
		epoll_ctl(bans.watch, EPOLL_CTL_DEL, netlink_fd(bans.events),
			  NULL);
	netlink_close(bans.events);
	bans.events = NULL;
}

static int start_listening(void)
{
	struct epoll_event readable = { .events = EPOLLIN };
	int err = netlink_open(&bans.events) ?:
			  netlink_join(bans.events, BLOOMGATE_GROUP_BANS);

	if (!err && epoll_ctl(bans.watch, EPOLL_CTL_ADD,
			      netlink_fd(bans.events), &readable))
		err = -errno;
	if (err)
		stop_listening();
	return err;
}

static int take_event(const struct netlink_ban *ban, void *context)
{
	const struct claim *claim = context;
	bool claimed = claim && !strcmp(claim->owner, ban->owner);

	if (ban->key.type == BLOOMGATE_KEY_NAME)
		denied_touch();
	if (bans.stale)
		return 0;
	if (ban->change == BLOOMGATE_ADDED ||
	    ban->change == BLOOMGATE_REFRESHED)
		store_put(ban, claimed ? claim->reason : NULL);
	else
		store_delete(ban);
	return 0;
}

static void take_events(struct claim *claim)
{
	int err = -ENOBUFS;

	while (bans.events && err == -ENOBUFS) {
		err = netlink_read_bans(bans.events, take_event, claim);
		if (err == -ENODEV) {
			stop_listening();
		} else if (err) {
			bans.stale = true;
			denied_touch();
		}
	}
}

static int put_ban(const struct netlink_ban *ban, void *context)
{
	(void)context;
	store_put(ban, NULL);
	return 0;
}

static int put_all(struct kernel *kernel, const struct kernel_sets *sets)
{
	int err = 0;

	for (size_t i = 0; !err && i < sets->count && !store_has_failed(); i++)
		if (sets->items[i].stats.bans)
			err = netlink_get_bans(kernel->link,
					       sets->items[i].name, NULL,
					       put_ban, NULL);
	return err;
}

static int restore(struct kernel *kernel, const struct kernel_sets *sets,
		   void *context)
{
	struct failure ignored;
	int err;

	(void)context;
	/* Bans made since the module was loaded are newer than stored ones. */
	err = put_all(kernel, sets);
	/* A disk that took no more can still be read. */
	store_end(false, &ignored);
	store_begin();
	return err ?: restore_bans(kernel, sets);
}

static int rewrite(struct kernel *kernel, const struct kernel_sets *sets,
		   void *context)
{
	int err;

	(void)context;
	store_mark();
	err = put_all(kernel, sets);
	if (!err)
		store_sweep();
	return err;
}

/* Returns an error of the kernel; the store keeps its own. */
static int catch_up(struct kernel *kernel)
{
	const uint64_t instance = kernel->info.instance;
	int err = 0;

	if (bans.restored != instance && store_instance() != instance)
		err = kernel_dump(kernel, restore, NULL);
	if (err || store_has_failed())
		return err;
	bans.restored = instance;
	take_events(NULL); /* dropped, since the dump comes after them */
	err = kernel_dump(kernel, rewrite, NULL);
	if (err)
		return err;
	store_set_instance(instance);
	bans.stale = false;
	return 0;
}

/* Ends the store's transaction, with all that the kernel has done so far. */
static int settle(struct kernel *kernel, struct failure *failure)
{
	struct failure cause;
	int refused = 0, err;

	take_events(NULL);
	if (bans.stale)
		refused = kernel ? catch_up(kernel) : -EAGAIN;
	err = store_end(refused, &cause);
	if (!err && refused)
		err = fail_with(&cause, refused, "%s", strerror(-refused));
	if (err) {
		bans.stale = true;
		bans.retry_at = kernel ? task_now() + RETRY_MSECS : 0;
		failure_set(failure, "bans are not being stored: %s",
			    cause.message);
	}
	return refused == -EAGAIN ? err :
				    problem_report(PROBLEM_BANS, err, failure);
}

/* A module that is not attached is left to bans_attach(). */
static void follow(void)
{
	struct failure failure;
	struct kernel kernel;

	if (!bans.stale) {
		store_begin();
		settle(NULL, &failure);
	}
	if (!bans.stale)
		return;
	take_events(NULL);
	if (!bans.events || task_now() < bans.retry_at)
		return;
	if (!kernel_open_device(&kernel, &failure) &&
	    kernel_is_attached(&kernel)) {
		store_begin();
		settle(&kernel, &failure);
	}
	kernel_close(&kernel);
}

void bans_follow(bool at_once)
{
	struct epoll_event event;
	LOCKED(&lock);

	if (at_once)
		bans.retry_at = 0;
	if (bans.stale || epoll_wait(bans.watch, &event, 1, 0) > 0)
		follow();
}

bool bans_are_followed(void)
{
	LOCKED(&lock);

	return bans.events;
}

int bans_attach(struct kernel *kernel, struct failure *failure)
{
	struct failure reported;
	int err;
	LOCKED(&lock);

	/* The last words of the previous module. */
	if (bans.events && !bans.stale) {
		store_begin();
		settle(NULL, &reported);
	}
	stop_listening();
	bans.stale = true;
	err = start_listening();
	if (err)
		return kernel_link_failed(kernel, err, failure);
	store_begin();
	settle(kernel, &reported);
	return 0;
}

void bans_resync(void)
{
	LOCKED(&lock);

	bans.stale = true;
	bans.retry_at = 0;
	follow();
}

struct placement {
	const struct config *config;
	struct failure *failure;
};

static int check_place(const struct netlink_ban *ban, const char *reason,
		       void *context)
{
	const struct placement *placement = context;
	const struct config_set *set =
		config_find_set(placement->config, ban->set);

	(void)reason;
	if (set && !strcmp(set->name, ban->set) && !set->bloom &&
	    (set->type == BLOOMGATE_TYPE_NAME) ==
		    (ban->key.type == BLOOMGATE_KEY_NAME))
		return 0;
	return refuse(placement->failure,
		      "the config deletes the set %s, which has stored bans",
		      ban->set);
}

int bans_check_stored(const struct kernel *kernel, const struct config *config,
		      struct failure *failure)
{
	struct placement placement = { config, failure };
	struct failure ignored;
	int err = 0;
	LOCKED(&lock);

	if (bans.restored == kernel->info.instance)
		return 0;
	store_begin();
	if (store_instance() != kernel->info.instance)
		err = store_each(check_place, &placement);
	store_end(false, &ignored);
	return err;
}

void bans_begin(struct kernel *kernel)
{
	pthread_mutex_lock(&lock);
	bans.kernel = kernel;
	store_begin();
	take_events(NULL);
	/* What is restored late must not undo this edit. */
	if (bans.stale)
		catch_up(kernel);
}

/* Events were lost, and the dump that makes up for them has no reasons. */
static void put_reasons(const struct device_batch *batch, const char *reason)
{
	for (size_t i = 0; i < batch->count; i++) {
		bool named = batch->keys[i].type == BLOOMGATE_KEY_NAME;
		const struct netlink_ban ban = {
			.set = batch->set ?: (named ? "users" : "block"),
			.owner = batch->owner,
			.key = batch->keys[i],
			.msecs = batch->keys[i].seconds * MSEC_PER_SEC,
		};

		if (batch->results[i] > 0)
			store_put(&ban, reason);
	}
}

int bans_add(const struct device_batch *batch, const char *reason)
{
	struct claim claim = { batch->owner, reason };
	struct device_batch part = *batch;

	for (size_t done = 0; done < batch->count; done += part.count) {
		int err;

		part.count = MIN(batch->count - done, ADD_BATCH);
		part.keys = batch->keys + done;
		part.results = batch->results + done;
		err = device_add(bans.kernel->device, &part);
		if (err)
			return err;
		take_events(&claim);
		if (bans.stale && reason)
			put_reasons(&part, reason);
	}
	return 0;
}

int bans_remove(const struct device_batch *batch)
{
	return device_remove(bans.kernel->device, batch);
}

int bans_flush(const char *set, const char *owner)
{
	return device_flush(bans.kernel->device, set, owner);
}

int bans_commit(struct failure *failure)
{
	int err = settle(bans.kernel, failure);

	bans.kernel = NULL;
	pthread_mutex_unlock(&lock);
	return err;
}

struct reading {
	store_ban_fn *each;
	void *context;
};

static int give_reason(const struct netlink_ban *ban, void *context)
{
	const struct reading *reading = context;

	return reading->each(ban, store_reason(ban), reading->context);
}

int bans_each(struct kernel *kernel, const char *set,
	      const struct bloomgate_key *key, store_ban_fn *each,
	      void *context)
{
	struct reading reading = { each, context };
	struct failure ignored;
	int err;
	LOCKED(&lock);

	store_begin();
	err = netlink_get_bans(kernel->link, set, key, give_reason, &reading);
	store_end(false, &ignored);
	return err;
}
