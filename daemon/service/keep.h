/* SPDX-License-Identifier: GPL-2.0 */
/* The last good config and its lists' copies, on disk. */
#ifndef SERVICE_KEEP_H
#define SERVICE_KEEP_H

#include "service/state.h"

/* Saves what is quick to, or @everything. Failures also become a problem. */
int keep_state(const struct state *state, bool everything,
	       struct failure *failure);
/* A state with the last good config, or NULL. */
struct state *keep_recall(void);

/* The mark that tells a start not to trust the files, until the next reload. */
int keep_mark_trial(struct failure *failure);
int keep_unmark_trial(struct failure *failure);
bool keep_has_trial(void);
/* Makes it known that the files are not in force, since a try was undone. */
void keep_report_undone(void);

#endif
