// SPDX-License-Identifier: GPL-2.0
#include "service/listing.h"

#include <stdlib.h>

#define BAN_MESSAGE_BYTES (1 << 20)

static int append(struct listing *listing, const char *kind, json_t *head,
		  void *payload, size_t size)
{
	struct protocol_message message = { head, payload, size };

	if (!json_object_set_new(head, "kind", json_string(kind)) &&
	    (payload || !size) &&
	    !buffer_append(&listing->messages, &message, sizeof(message)))
		return 0;
	protocol_release(&message);
	return -ENOMEM;
}

static int close_bans(struct listing *listing)
{
	FILE *bans = listing->bans;
	bool failed;

	if (!bans)
		return 0;
	listing->bans = NULL;
	failed = ferror(bans);
	if (!fclose(bans) && !failed)
		return append(listing, "bans", json_object(),
			      listing->ban_bytes, listing->ban_size);
	free(listing->ban_bytes);
	return -ENOMEM;
}

int listing_add_set(struct listing *listing, json_t *set)
{
	int err = close_bans(listing);

	return append(listing, "set", set, NULL, 0) ?: err;
}

int listing_add_chunk(const struct netlink_chunk *chunk, void *listing)
{
	static const char *const kinds[] = {
		[BLOOMGATE_A_IPV4] = "ipv4",
		[BLOOMGATE_A_IPV6] = "ipv6",
		[BLOOMGATE_A_NAMES] = "names",
	};
	void *payload;

	if (!chunk->size)
		return 0;
	payload = malloc(chunk->size);
	if (payload)
		memcpy(payload, chunk->data, chunk->size);
	return append(listing, kinds[chunk->kind], json_object(), payload,
		      chunk->size);
}

int listing_add_ban(const struct netlink_ban *ban, const char *reason,
		    void *context)
{
	const struct protocol_ban record = { ban->key, ban->owner, reason };
	struct listing *listing = context;

	if (!listing->bans)
		listing->bans =
			open_memstream(&listing->ban_bytes, &listing->ban_size);
	if (!listing->bans)
		return -ENOMEM;
	protocol_put_ban(listing->bans, &record);
	return ftell(listing->bans) < BAN_MESSAGE_BYTES ? 0 :
							  close_bans(listing);
}

int listing_send(struct listing *listing, struct client *client)
{
	int err = close_bans(listing);
	const struct protocol_message *message = listing->messages.data;

	if (err)
		return fail_with(&client->failure, err, "%s", strerror(-err));
	for (; !err && message != buffer_end(&listing->messages); message++)
		err = client_send(client,
				  json_string_value(json_object_get(
					  message->head, "kind")),
				  json_incref(message->head), message->payload,
				  message->size);
	return err ?: client_done(client, json_object());
}

void listing_free(struct listing *listing)
{
	struct protocol_message *message;

	close_bans(listing);
	for (message = listing->messages.data;
	     message != buffer_end(&listing->messages); message++)
		protocol_release(message);
	buffer_free(&listing->messages);
}
