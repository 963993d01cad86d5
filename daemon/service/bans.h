/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps the store a mirror of the kernel's bans. Every change, the daemon's own
 * too, reaches the store as the kernel's event, so the two agree on the order.
 * Whenever that chain breaks (lost events, a failed write, a clock step, a
 * restart) the store is stale, and is rewritten from a dump. Only a module that
 * the store has not seen is given the stored bans instead.
 */
#ifndef SERVICE_BANS_H
#define SERVICE_BANS_H

#include "config/config.h"
#include "service/kernel.h"
#include "service/store.h"

/* Readable when bans_follow() has work. Call it once, before all else. */
int bans_watch(void);
/* A store that has failed is tried again every few seconds, or @at_once. */
void bans_follow(bool at_once);
/* Whether the module that events came from is still loaded. */
bool bans_are_followed(void);

/* Starts to follow this instance of the module, whose sets are defined. */
int bans_attach(struct kernel *kernel, struct failure *failure);
void bans_resync(void);

/* Refuses a config that has no place for a ban which is yet to be restored. */
int bans_check_stored(const struct kernel *kernel, const struct config *config,
		      struct failure *failure);

/*
 * An edit: bans_begin(), any number of changes, and always bans_commit(). Each
 * change is enforced at once and returns what the device call does. All are
 * durable once bans_commit() has returned 0. A source of bans, such as the
 * control socket, needs nothing else; it keeps its own apart by their owner.
 */
void bans_begin(struct kernel *kernel);
int bans_add(const struct device_batch *batch, const char *reason);
int bans_remove(const struct device_batch *batch);
int bans_flush(const char *set, const char *owner);
int bans_commit(struct failure *failure);

/* netlink_get_bans() with reasons. Edits wait, so @each must not. */
int bans_each(struct kernel *kernel, const char *set,
	      const struct bloomgate_key *key, store_ban_fn *each,
	      void *context);

#endif
