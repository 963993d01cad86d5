/* SPDX-License-Identifier: GPL-2.0 */
/* What the daemon does unasked: a thread for each thing that it waits on. */
#ifndef SERVICE_DUTIES_H
#define SERVICE_DUTIES_H

#include "service/log.h"

/* Before the first load, so that no change slips through in between. */
int duties_prepare(struct failure *failure);
int duties_start(struct failure *failure);
/* Leaves everything saved, and no try open. */
void duties_finish(void);

#endif
