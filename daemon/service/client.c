// SPDX-License-Identifier: GPL-2.0
#include "service/client.h"

#include <poll.h>

#include "service/task.h"

static int parse_sessions(const json_t *array, struct sessions *sessions)
{
	json_t *item;
	size_t index;

	if ((array && !json_is_array(array)) ||
	    json_array_size(array) > MAX_SESSIONS)
		return -EINVAL;
	json_array_foreach(array, index, item) {
		struct plan_session *session = &sessions->items[index];
		json_int_t port = 0;
		const char *peer;

		if (json_unpack(item, "{ss s?I}", "peer", &peer, "port",
				&port) ||
		    range_parse(peer, strlen(peer), &session->peer) ||
		    !range_is_address(&session->peer) || port < 0 ||
		    port > UINT16_MAX)
			return -EINVAL;
		session->port = port;
	}
	sessions->count = json_array_size(array);
	return 0;
}

static bool is_whole(const struct bloomgate_key *key, size_t text_start,
		     size_t size)
{
	switch (key->type) {
	case BLOOMGATE_KEY_IPV4:
		return key->length <= 32;
	case BLOOMGATE_KEY_IPV6:
		return key->length <= 128;
	case BLOOMGATE_KEY_NAME:
		return key->length && key->length <= BLOOMGATE_MAX_NAME &&
		       key->name >= text_start && key->name <= size &&
		       key->length <= size - key->name;
	default:
		return false;
	}
}

/* Turns the offsets of names into pointers. */
static int parse_keys(struct protocol_message *message, json_int_t count,
		      struct request *request)
{
	struct bloomgate_key *keys = message->payload;

	if (count < 0 || (uint64_t)count > message->size / sizeof(*keys))
		return -EINVAL;
	for (json_int_t i = 0; i < count; i++) {
		if (!is_whole(&keys[i], count * sizeof(*keys), message->size))
			return -EINVAL;
		if (keys[i].type == BLOOMGATE_KEY_NAME)
			keys[i].name += (uintptr_t)keys;
	}
	request->keys = keys;
	request->key_count = count;
	return 0;
}

int client_parse(struct client *client, struct protocol_message *message)
{
	struct request *request = &client->request;
	struct failure *failure = &client->failure;
	json_int_t count = 0, trial = 0;
	int force = 0, dry_run = 0;
	json_t *sessions = NULL;
	json_error_t error;

	if (protocol_number(message->head, "version") != PROTOCOL_VERSION)
		return fail_with(
			failure, -EPROTO,
			"the running daemon is of another version than this client: restart bloomgated");
	if (json_unpack_ex(message->head, &error, 0,
			   "{ss s?s s?s s?s s?s s?b s?b s?I s?I s?o}",
			   "command", &request->command, "set", &request->set,
			   "list", &request->list, "owner", &request->owner,
			   "reason", &request->reason, "force", &force,
			   "dry_run", &dry_run, "try", &trial, "count", &count,
			   "sessions", &sessions))
		return fail_with(failure, -EINVAL, "malformed request: %s",
				 error.text);
	if (count > PROTOCOL_MAX_KEYS)
		return fail_with(failure, -E2BIG,
				 "a request takes at most %d keys",
				 PROTOCOL_MAX_KEYS);
	if (request->reason && strlen(request->reason) > PROTOCOL_MAX_REASON)
		return fail_with(failure, -E2BIG,
				 "a reason has at most %d bytes",
				 PROTOCOL_MAX_REASON);
	if (trial < 0 || trial > BLOOMGATE_MAX_SECONDS ||
	    parse_sessions(sessions, &request->sessions) ||
	    parse_keys(message, count, request))
		return fail_with(
			failure, -EINVAL,
			"malformed request: bad keys, sessions or duration");
	request->force = force;
	request->dry_run = dry_run;
	request->trial_seconds = trial;
	return 0;
}

int client_send(struct client *client, const char *kind, json_t *head,
		const void *payload, size_t size)
{
	int err;

	json_object_set_new(head, "kind", json_string(kind));
	client->awaited_since = task_now();
	err = protocol_send(client->fd, head, payload, size);
	client->awaited_since = 0;
	return err ? fail_with(&client->failure, err, "cannot answer: %s",
			       strerror(-err)) :
		     0;
}

int client_done(struct client *client, json_t *result)
{
	return client_send(client, "done", result, NULL, 0);
}

void client_fail(struct client *client)
{
	client_send(client, "error",
		    json_pack("{ss sb}", "message", client->failure.message,
			      "force", client->failure.forceable),
		    NULL, 0);
}

void client_progress(struct client *client, const char *stage, const char *list,
		     uint64_t done, uint64_t total)
{
	struct pollfd room = { client ? client->fd : -1, POLLOUT, 0 };

	/* A short line goes in one piece, whichever thread writes it. */
	if (client && poll(&room, 1, 0) > 0)
		protocol_send(client->fd,
			      json_pack("{ss ss ss sI sI}", "kind", "progress",
					"stage", stage, "list", list, "done",
					(json_int_t)done, "total",
					(json_int_t)total),
			      NULL, 0);
}
