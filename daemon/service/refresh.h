/* SPDX-License-Identifier: GPL-2.0 */
/* Downloads under way: a thread each, which loads its list when it has it. */
#ifndef SERVICE_REFRESH_H
#define SERVICE_REFRESH_H

#include "service/client.h"
#include "service/state.h"

/* Starts the downloads that are due. */
void refresh_due(void);

/*
 * Starts the first download of each list of @state that has had none, and waits
 * a few seconds for them. Returns whether there is such a list.
 */
bool refresh_first(struct state *state, struct client *client);

/* The command "update". */
int refresh_update(struct client *client);

#endif
