/* SPDX-License-Identifier: GPL-2.0 */
/* One connection to the control socket, as a command sees it. */
#ifndef SERVICE_CLIENT_H
#define SERVICE_CLIENT_H

#include <stdatomic.h>

#include "plan/plan.h"
#include "service/log.h"
#include "service/protocol.h"

#define MAX_SESSIONS 64

struct sessions {
	size_t count;
	struct plan_session items[MAX_SESSIONS];
};

/* What a request may hold. Strings that were not given are NULL. */
struct request {
	const char *command;
	const char *set;
	const char *list;
	const char *owner;
	const char *reason;
	bool force;
	bool dry_run;
	uint32_t trial_seconds;
	struct sessions sessions;
	const struct bloomgate_key *keys;
	size_t key_count;
};

struct client {
	int fd;
	/* Since when the daemon waits for this client, by task_now(); or 0. */
	_Atomic int64_t awaited_since;
	struct request request;
	struct failure failure;
};

/* Checks @message and fills in the request, which points into it. */
int client_parse(struct client *client, struct protocol_message *message);

/* As protocol_send(), adding "kind". These wait for a client that is slow. */
int client_send(struct client *client, const char *kind, json_t *head,
		const void *payload, size_t size);
int client_done(struct client *client, json_t *result);
/* Answers with the client's failure. */
void client_fail(struct client *client);
/* Never waits, so it is safe under a lock. @client may be NULL. */
void client_progress(struct client *client, const char *stage, const char *list,
		     uint64_t done, uint64_t total);

#endif
