/* SPDX-License-Identifier: GPL-2.0 */
/* Refuses a change that would drop the caller's own login. */
#ifndef SERVICE_LOCKOUT_H
#define SERVICE_LOCKOUT_H

#include "service/client.h"
#include "service/kernel.h"

/* @holds is as for plan_find_cut(). */
int lockout_check(const struct config *config, const bool holds[],
		  const struct plan_session *session, struct failure *failure);

/* For an "add" to @set, with the other sets as the kernel has them. */
int lockout_check_add(const struct kernel *kernel, const struct config *config,
		      const struct config_set *set, struct client *client);

/*
 * For a "remove" or "flush" in @set, or in every set if that is NULL: a ban in
 * a set that allows, or in an unlisted one, may be what lets the caller in.
 */
int lockout_check_lift(const struct config *config,
		       const struct config_set *set, struct client *client);

#endif
