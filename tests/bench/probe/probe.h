/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/probe, which times lookups from inside the kernel. */
#ifndef BENCH_PROBE_H
#define BENCH_PROBE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PROBE_DEVICE "/dev/probe"
#define PROBE_SLICE 2000 /* addresses between two readings of the clock */
#define PROBE_HOST 0x0a630001 /* where packets go, to UDP port PROBE_PORT */
#define PROBE_PORT 9

/* Packets belong to the caller's namespace, and its veth pair near and far. */
enum probe_path {
	PROBE_NOTHING, /* the empty loop */
	PROBE_HOOKS, /* every PRE_ROUTING hook */
	PROBE_VETH, /* IPv4, from the far end up to UDP */
	PROBE_TRIE, /* a lookup in @map and, after a hit, one in @allow_map */
	PROBE_BLOOM, /* a lookup in @map */
	PROBE_FILTER, /* the query of a bloom set, with no hook around it */
};

/* Of a BPF LPM trie. */
struct probe_prefix {
	__u32 length;
	__u8 address[16];
};

struct probe_request {
	__u32 path;
	__s32 map; /* descriptors, or -1 */
	__s32 allow_map;
	__u32 key_size; /* of an address: 4 or 16 */
	__u64 count; /* for RUN, whole slices */
	const void *keys;
	const struct bloomgate_bloom *shape; /* FILL: make PROBE_FILTER's */
	__u8 *dropped; /* RUN fills in one a key */
	__u64 *nanoseconds; /* and one a slice */
};

#define PROBE_RUN _IOW('p', 0, struct probe_request)
/* Adds prefixes to a trie, or addresses to a bloom map, without a call each. */
#define PROBE_FILL _IOW('p', 1, struct probe_request)

#endif
