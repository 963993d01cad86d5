/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink family by bare send() and recv(), without libnl. */
#ifndef TESTS_NETLINK_H
#define TESTS_NETLINK_H

#include <linux/genetlink.h>

#include "harness.h"

struct attr {
	uint16_t type;
	const void *data;
	size_t size;
};

#define BYTES(type, data, size) \
	((struct attr){ BLOOMGATE_A_##type, data, size })
#define OBJECT(type, object) BYTES(type, &(object), sizeof(object))
#define FLAG(type) BYTES(type, "", 0)
#define U8(type, value) BYTES(type, &(uint8_t){ value }, 1)
#define U32(type, value) BYTES(type, &(uint32_t){ value }, 4)
#define SET(name) BYTES(SET, name, strlen(name) + 1)
#define ATTRS(...) ((const struct attr[]){ __VA_ARGS__ __VA_OPT__(, ){ 0 } })

#define MESSAGE_SIZE (80 * 1024)

struct client {
	int fd;
	uint32_t transaction;
	/* Of the last request: */
	char error[256];
	bool interrupted;
	char *replies;
	size_t size, capacity, position;
	union {
		struct nlmsghdr header;
		char bytes[MESSAGE_SIZE];
	} request;
};

/* A message's attributes by type; absent ones have no data. */
struct reply {
	uint8_t command;
	struct attr attrs[BLOOMGATE_A_MAX + 1];
};

#define GOT(reply, type) ((reply).attrs[BLOOMGATE_A_##type])

/* A client lasts until clients_close(), even if its socket is closed early. */
struct client *client_open(void);
void client_hang_up(struct client *client);
void clients_close(void);

/* All of these return 0 or a negated errno. */
int client_find_family(struct client *client);
int client_join(struct client *client, const char *group);
void client_compose(struct client *client, uint8_t command, uint16_t flags,
		    const struct attr *attrs);
void client_append(struct client *client, struct attr attr);
int client_send(struct client *client);
/* Collects one datagram: 1 if more is to come, -EAGAIN if there is none. */
int client_receive(struct client *client);
/* Collects up to the acknowledgement or the end of the dump. */
int client_finish(struct client *client);
int client_exchange(struct client *client);
int client_request(struct client *client, uint8_t command, uint16_t flags,
		   const struct attr *attrs);
/* Sends a dump request, and collects only its first datagram. */
void client_start_dump(struct client *client, uint8_t command, const char *set);
/* Waits for an event, and forgets what was collected before. */
int client_await(struct client *client, int milliseconds);

/* Steps through what was collected. Padding that is not zero is fatal. */
bool next_reply(struct client *client, struct reply *reply);
/* Copies out an attribute, which must be there and have just this size. */
void copy_attr(void *to, size_t size, struct attr attr);
uint32_t attr_number(struct attr attr);

#define call(client, command, ...) \
	client_request(client, BLOOMGATE_CMD_##command, 0, ATTRS(__VA_ARGS__))
#define dump(client, command, ...)                                  \
	client_request(client, BLOOMGATE_CMD_##command, NLM_F_DUMP, \
		       ATTRS(__VA_ARGS__))
#define TRANSACTION_OF(owner) \
	U32(TRANSACTION, ((struct client *)(owner))->transaction)
/* A call within the client's transaction. */
#define step(client, command, ...) \
	call(client, command, TRANSACTION_OF(client) __VA_OPT__(, ) __VA_ARGS__)

#define assert_ok(result) assert_int_equal(result, 0)
#define assert_refused(client, result, expected)       \
	do {                                           \
		assert_int_equal(-(result), expected); \
		assert_true((client)->error[0]);       \
	} while (0)

#endif
