/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Bans on disk, in SQLite. One thread at a time.
 *
 * Work goes between store_begin() and store_end(), and takes effect whole or
 * not at all. The first error makes the calls after it do nothing, and
 * store_end() reports it. A store that is damaged or from a newer version is
 * such an error, and is never written to.
 */
#ifndef SERVICE_STORE_H
#define SERVICE_STORE_H

#include "netlink/client.h"
#include "service/log.h"

#define STORE_FILE "bans.db"

/* Returns non-zero to stop. @ban->key.seconds is what is left of the ban. */
typedef int store_ban_fn(const struct netlink_ban *ban, const char *reason,
			 void *context);

/* For a process that only looks: nothing is created or written. */
void store_read_only(void);

void store_begin(void);
bool store_has_failed(void);
/* Discards the work if @abandon. Returns 0 or -EIO. */
int store_end(bool abandon, struct failure *failure);

/* The instance of the module that the store mirrors, or 0. */
uint64_t store_instance(void);
void store_set_instance(uint64_t instance);

/* A NULL @reason keeps the one that the ban has. */
void store_put(const struct netlink_ban *ban, const char *reason);
void store_delete(const struct netlink_ban *ban);
/* store_sweep() deletes every ban that was not put since store_mark(). */
void store_mark(void);
void store_sweep(void);

/* Valid until the next call; empty if there is none. */
const char *store_reason(const struct netlink_ban *ban);
/* The bans that have not ended, grouped by set and owner. */
int store_each(store_ban_fn *each, void *context);

#endif
