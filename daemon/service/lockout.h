/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps a change from dropping an administrator's login. */
#ifndef SERVICE_LOCKOUT_H
#define SERVICE_LOCKOUT_H

#include "service/client.h"
#include "service/kernel.h"

/* Whether the kernel's @set holds the peer of @session. */
bool lockout_holds(const struct kernel *kernel, const char *set,
		   const struct plan_session *session);

/* Refuses what drops the caller's own. @holds is as for plan_find_cut(). */
int lockout_check(const struct config *config, const bool holds[],
		  const struct plan_session *session, struct failure *failure);

/* With no caller: gives grace, unless the @live sets drop @session already. */
int lockout_avert(const struct kernel *kernel, const struct kernel_sets *live,
		  const struct config *config, bool holds[],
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
