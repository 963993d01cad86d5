/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The commands of protocol.h. Each answers "done" itself, or returns a negative
 * errno with the client's failure set.
 */
#ifndef SERVICE_COMMANDS_H
#define SERVICE_COMMANDS_H

#include "service/client.h"
#include "service/state.h"

/* Receives one request from @stream, and answers it. */
void commands_serve(struct client *client, FILE *stream);

/* Sets *@set to the set that the request names, or NULL if it names none. */
int commands_find_set(struct client *client, const struct state *state,
		      const struct config_set **set);

int command_add(struct client *client, const struct state *state);
int command_remove(struct client *client, const struct state *state);
int command_query(struct client *client, const struct state *state);
int command_flush(struct client *client, const struct state *state);
int command_show(struct client *client, const struct state *state);
int command_why(struct client *client, const struct state *state);

#endif
