/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The answer to "show", gathered before any of it is sent: a client that reads
 * slowly then holds no lock, no dump and no module.
 */
#ifndef SERVICE_LISTING_H
#define SERVICE_LISTING_H

#include "netlink/client.h"
#include "service/client.h"

/* A zeroed struct is empty. Functions that add give 0 or -ENOMEM. */
struct listing {
	struct buffer messages; /* struct protocol_message[] */
	FILE *bans; /* the payload that is being filled */
	char *ban_bytes;
	size_t ban_size;
};

/* Takes over @set. */
int listing_add_set(struct listing *listing, json_t *set);
/* These two are callbacks, whose context is the listing. */
int listing_add_chunk(const struct netlink_chunk *chunk, void *listing);
int listing_add_ban(const struct netlink_ban *ban, const char *reason,
		    void *listing);

int listing_send(struct listing *listing, struct client *client);
void listing_free(struct listing *listing);

#endif
