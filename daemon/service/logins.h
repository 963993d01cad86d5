/* SPDX-License-Identifier: GPL-2.0 */
/* Where administrators work from, for the loads that have no caller to ask. */
#ifndef SERVICE_LOGINS_H
#define SERVICE_LOGINS_H

#include "service/client.h"

/* The sessions of a caller count as logins for a day. */
void logins_remember(const struct sessions *callers);
/* Those, and the remote terminals of root and of the groups that may sudo. */
void logins_find(struct sessions *logins);

#endif
