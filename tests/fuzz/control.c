// SPDX-License-Identifier: GPL-2.0
/*
 * What a client of the control socket can send, up to the point where a command
 * would reach the kernel; and the same bytes as an answer that holds bans.
 */
#include <stdlib.h>

#include "keys/escape.h"
#include "service/client.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads every byte that a key claims to have. */
static void touch(const struct bloomgate_key *key)
{
	char text[ESCAPED_MAX];
	struct range range;

	if (key->type == BLOOMGATE_KEY_NAME) {
		escape_text(text, sizeof(text),
			    (const char *)(uintptr_t)key->name, key->length);
	} else {
		range_from_key(&range, key);
		range_format(&range, text);
	}
}

static void read_bans(const struct protocol_message *message)
{
	struct protocol_ban ban;
	size_t offset = 0;

	while (protocol_next_ban(message, &offset, &ban))
		if (offset > message->size ||
		    strlen(ban.owner) + strlen(ban.reason) >= message->size)
			abort();
}

static void read_request(struct protocol_message *message)
{
	struct client client = { .fd = -1 };

	if (client_parse(&client, message)) {
		json_t *text = json_string(client.failure.message);

		if (!json_string_length(text))
			abort();
		json_decref(text);
		return;
	}
	for (size_t i = 0; i < client.request.key_count; i++)
		touch(&client.request.keys[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *stream = fmemopen((void *)data, size, "r");
	struct protocol_message message;

	if (!stream)
		return 0;
	if (!protocol_receive(stream, &message)) {
		read_bans(&message);
		read_request(&message);
		protocol_release(&message);
	}
	fclose(stream);
	return 0;
}
