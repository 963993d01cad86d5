/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A client of the module's generic netlink family, on libnl. What each command
 * means is in uapi/bloomgate_netlink.h.
 *
 * Calls return 0 or a negative errno, and netlink_error() then has the kernel's
 * own sentence. A callback that returns non-zero ends the call with that value.
 * A connection serves one thread, and one load of the module; after a dump that
 * ended early it is only good for closing.
 */
#ifndef BLOOMGATE_NETLINK_CLIENT_H
#define BLOOMGATE_NETLINK_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "uapi/bloomgate_netlink.h"

struct netlink;

/* -ENOENT: the module is not loaded, or this is another network namespace. */
int netlink_open(struct netlink **link);
/* Also discards an open transaction. NULL is ignored. */
void netlink_close(struct netlink *link);
const char *netlink_error(const struct netlink *link, int err);

struct netlink_policy {
	const char *set;
	enum bloomgate_set_type type;
	enum bloomgate_action action;
	uint32_t flags;
	uint32_t mark;
	uint8_t directions; /* 0 for the default */
	const struct bloomgate_interface *interfaces;
	size_t interface_count;
	const struct bloomgate_ports *ports;
	size_t port_count;
};

/* The contents that a DEFINE announces. */
struct netlink_contents {
	const char (*lists)[BLOOMGATE_LIST_SIZE];
	size_t list_count;
	uint32_t ipv4_count;
	uint32_t ipv6_count;
	uint32_t name_count;
	uint32_t name_bytes;
	const struct bloomgate_bloom *bloom; /* NULL for an exact set */
};

/* Whole records of one kind, aligned to four bytes. */
struct netlink_chunk {
	enum bloomgate_attr kind; /* BLOOMGATE_A_IPV4, _IPV6, _NAMES or _BITS */
	const void *data;
	size_t size; /* bytes */
	uint32_t offset; /* of BITS, in blocks */
};

int netlink_begin(struct netlink *link);
/* Without @contents the set keeps its snapshot. */
int netlink_define(struct netlink *link, const struct netlink_policy *policy,
		   const struct netlink_contents *contents);
/* A chunk of any size, which is split into messages. */
int netlink_send(struct netlink *link, const char *set,
		 const struct netlink_chunk *chunk);
int netlink_commit(struct netlink *link, bool force);

/* What a callback gets is valid until it returns. */
struct netlink_set {
	struct netlink_policy policy;
	struct bloomgate_stats stats;
	const struct bloomgate_list_stats *lists;
	size_t list_count;
	const struct bloomgate_bloom *bloom; /* NULL for an exact set */
};

struct netlink_ban {
	const char *set;
	const char *owner;
	struct bloomgate_key key; /* @seconds is what is left, rounded up */
	uint64_t msecs;
	enum bloomgate_change change;
};

struct netlink_drop {
	const char *set;
	const char *source;
	struct bloomgate_drop packet;
};

typedef int netlink_set_fn(const struct netlink_set *set, void *context);
typedef int netlink_chunk_fn(const struct netlink_chunk *chunk, void *context);
typedef int netlink_ban_fn(const struct netlink_ban *ban, void *context);
typedef int netlink_drop_fn(const struct netlink_drop *drop, void *context);

/* A dump gives -EINTR if a reload came in between. */
int netlink_get_sets(struct netlink *link, netlink_set_fn *each, void *context);
int netlink_get_entries(struct netlink *link, const char *set,
			netlink_chunk_fn *each, void *context);
/* All bans of @set or, given an address or name, those that hold it. */
int netlink_get_bans(struct netlink *link, const char *set,
		     const struct bloomgate_key *key, netlink_ban_fn *each,
		     void *context);
/* Returns the number of positions. */
int netlink_get_bits(struct netlink *link, const char *set,
		     const struct bloomgate_key *key,
		     struct bloomgate_position positions[BLOOMGATE_MAX_PROBES]);

/*
 * Turns the connection into a listener to BLOOMGATE_GROUP_*. When netlink_fd()
 * is readable, the read call for that group takes all that is queued, without
 * waiting. -ENOBUFS: events were lost; reading can go on. -ENODEV: the module
 * was unloaded.
 */
int netlink_join(struct netlink *link, const char *group);
int netlink_fd(const struct netlink *link);
int netlink_read_bans(struct netlink *link, netlink_ban_fn *each,
		      void *context);
int netlink_read_drops(struct netlink *link, netlink_drop_fn *each,
		       void *context);

#endif
