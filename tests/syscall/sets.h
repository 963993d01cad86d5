/* SPDX-License-Identifier: GPL-2.0 */
/* Loading and reading sets over netlink, for tests that are about more. */
#ifndef TESTS_SETS_H
#define TESTS_SETS_H

#include "device.h"
#include "netlink.h"

#define IP(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

/* The attributes that every DEFINE needs. */
#define ADDRESSES(name, action)                      \
	SET(name), U8(TYPE, BLOOMGATE_TYPE_ADDRESS), \
		U8(ACTION, BLOOMGATE_ACTION_##action)
#define NAMES(name, action)                       \
	SET(name), U8(TYPE, BLOOMGATE_TYPE_NAME), \
		U8(ACTION, BLOOMGATE_ACTION_##action)
/* The lists "first" and "second". */
#define TWO_LISTS OBJECT(LISTS, two_lists)
extern const char two_lists[2][BLOOMGATE_LIST_SIZE];

#define RANGE4(first, last, label) \
	OBJECT(IPV4, ((struct bloomgate_range4){ first, last, label }))
/* @text is a string literal of whole records. */
#define PACKED(type, text) BYTES(type, text, sizeof(text) - 1)

/* A bloom set's shape, with a random seed and ten bits a key. */
#define SHAPE(keys)                                                         \
	OBJECT(BLOOM, ((struct bloomgate_bloom){ .capacity = (keys),        \
						 .blocks = (keys) / 51 + 1, \
						 .probes = 6 }))

/* A record of BANS, taken apart. */
struct ban {
	struct bloomgate_key key; /* with no pointer to the name */
	uint64_t msecs;
	uint8_t change;
	char owner[BLOOMGATE_OWNER_SIZE];
	char text[BLOOMGATE_MAX_NAME + 1]; /* the name, or address/length */
};

int begin(struct client *client);
/* A whole reload of one set, which returns the first error. */
#define reload(client, chunk, ...) reload_set(client, ATTRS(__VA_ARGS__), chunk)
#define NO_CHUNK ((struct attr){ 0 })
int reload_set(struct client *client, const struct attr *definition,
	       struct attr chunk);
/* Sends @count single addresses, @stride apart, labelled 0, 1, 0... */
int send_spaced(struct client *client, const char *set, uint32_t first,
		uint32_t stride, uint32_t count);
/* Reloads "block" with them. */
int load_spaced(struct client *client, uint32_t first, uint32_t stride,
		uint32_t count);

/* The set's message in GET_SETS, if it has one. */
bool find_set(struct client *client, const char *name, struct reply *reply);
struct bloomgate_stats stats_of(struct client *client, const char *set);
struct bloomgate_bloom shape_of(struct client *client, const char *set);
struct bloomgate_traffic traffic_of(struct client *client, const char *set,
				    const char *list);
/* Takes the first record off @bans, and checks its form. */
bool next_ban(struct attr *bans, struct ban *ban);
/* Each ban that was collected, as "owner key", sorted and joined by commas. */
const char *collected_bans(struct client *client);
/* Whether text fills @field up to a NUL, and only zeros follow. */
bool is_padded(const char *field, size_t size);

#endif
