/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the netlink client share. */
#ifndef BLOOMGATE_NETLINK_PRIVATE_H
#define BLOOMGATE_NETLINK_PRIVATE_H

#include <netlink/genl/genl.h>

#include "netlink/client.h"

/* The most that an attribute can hold is 65,531 bytes. */
#define NETLINK_CHUNK_BYTES 65000

struct netlink {
	struct nl_sock *socket;
	int family;
	uint32_t transaction;
	char refusal[256];
};

/* Gets the attributes of one message, by enum bloomgate_attr. */
typedef int netlink_parse_fn(struct nlattr *const *attrs, void *context);

/*
 * A request has room for all that any command takes, so adding to it cannot
 * fail. It is NULL without memory, which netlink_put() and netlink_ask() take.
 */
struct nl_msg *netlink_request(const struct netlink *link,
			       enum bloomgate_cmd command, int flags);
void netlink_put(struct nl_msg *request, enum bloomgate_attr type,
		 const void *data, size_t size);
void netlink_put_u32(struct nl_msg *request, enum bloomgate_attr type,
		     uint32_t value);
void netlink_put_set(struct nl_msg *request, const char *set);

/* Sends and frees @request, then receives its answers. @parse may be NULL. */
int netlink_ask(struct netlink *link, struct nl_msg *request,
		netlink_parse_fn *parse, void *context);
/* Until an ack, the end of a dump or, for a listener, an empty queue. */
int netlink_receive(struct netlink *link, netlink_parse_fn *parse,
		    void *context);

#endif
