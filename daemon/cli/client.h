/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the daemon. A failure or a refusal ends the program with its sentence. */
#ifndef BLOOMGATE_CLI_CLIENT_H
#define BLOOMGATE_CLI_CLIENT_H

#include "cli/cli.h"
#include "service/protocol.h"

/* A request, with the members that the command line's options stand for. */
json_t *client_request(const struct invocation *call, const char *command);

/* Whether the caller has the device but not the socket, as its group does. */
bool client_is_barred(const struct invocation *call);

/* Takes over @request. Close the result with fclose(). */
FILE *client_send(const struct invocation *call, json_t *request,
		  const void *payload, size_t size);
/* Takes the next message, past any progress. False if that is the last. */
bool client_next(FILE *answers, struct protocol_message *message);

/* All of it in one, for a command with a single answer. */
struct protocol_message client_exchange(const struct invocation *call,
					json_t *request, const void *payload,
					size_t size);
/* The same without payloads. */
json_t *client_ask(const struct invocation *call, json_t *request);

/* The POLICY of --set, as far as keys need it; NULL if that is out of reach. */
json_t *client_policy(const struct invocation *call);

/* The logins that the caller is using, as the protocol's SESSIONS. */
json_t *find_sessions(void);

/* On standard error, if that is a terminal. NULL wipes it away. */
void show_progress(const json_t *progress);

#endif
