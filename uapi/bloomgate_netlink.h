/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The bloomgate generic netlink family: reloads, dumps, statistics and events.
 * It exists in the initial network namespace only. Every command, and joining
 * either group, needs CAP_NET_ADMIN there (EPERM). Past that check, a refusal
 * carries an extended-ack message; malformed input gives EINVAL or, for a
 * value outside its policy, ERANGE. Below, attributes are named without their
 * BLOOMGATE_A_, and optional ones stand in brackets. Integers are in host
 * order and addresses in network order, except where a struct says otherwise.
 *
 * A reload
 * --------
 * BEGIN, then for each set DEFINE and its CHUNKs, then COMMIT. Nothing shows
 * before COMMIT, and then all of it at once. There is one transaction at a
 * time. It is discarded by ABORT, by any DEFINE, CHUNK or COMMIT of its own
 * that is refused after the policy check, when its socket closes or sends
 * another BEGIN, and after BLOOMGATE_STALL_SECONDS without a message. A
 * TRANSACTION that is not open on this socket gives ESTALE.
 *
 * BEGIN   Replies with TRANSACTION. EBUSY: another socket has one open.
 * DEFINE  TRANSACTION, SET, TYPE, ACTION, [SET_FLAGS], [MARK], [DIRECTIONS],
 *         [INTERFACES], [PORTS], and the contents, one of:
 *         - nothing: an exact set that keeps its snapshot, or is empty if new;
 *         - LISTS, and [IPV4_COUNT], [IPV6_COUNT] or [NAME_COUNT, NAME_BYTES]:
 *           an exact set with a new snapshot of just that size;
 *         - BLOOM, [LISTS]: a bloom set. It keeps the bits it has if it exists
 *           with the same blocks and probes, the seed is the same or zero, and
 *           BLOOMGATE_SET_RESET is not given. Otherwise it starts empty, with
 *           a random seed in place of a zero one.
 *         EEXIST: defined twice. E2BIG: past a limit in bloomgate.h. ENOMEM.
 *         A built-in set cannot change its type or become a bloom set.
 * CHUNK   TRANSACTION, SET, and one of IPV4, IPV6, NAMES or (BITS, OFFSET).
 *         An exact set takes ranges that ascend and do not overlap, across
 *         chunks too, and names in any order; of equal names the first counts.
 *         A label is a position in LISTS. A bloom set takes single addresses
 *         or names in any order and number, ignoring labels, and BITS to be
 *         ORed in. ENOENT: not defined. ENOSPC: a bloom set whose action is
 *         not "none" would pass its capacity.
 * COMMIT  TRANSACTION, [FORCE]. Sets that were not defined are deleted, except
 *         built-in ones, which stay as they are. Bans and counters follow the
 *         names of their sets and lists; a set that changes type or mode is a
 *         new set. ENOTEMPTY: without FORCE, a set that holds bans would go;
 *         with it they go without events. ENODATA: less came than declared.
 * ABORT   TRANSACTION.
 *
 * Dumps (NLM_F_DUMP)
 * ------------------
 * Receive into 32 KiB. A reload in the middle of a dump sets NLM_F_DUMP_INTR,
 * and ends GET_ENTRIES early. An error that the policy does not catch, such as
 * ENOENT for an unknown set, comes in NLMSG_DONE.
 *
 * GET_SETS     A message a set: SET, TYPE, ACTION, SET_FLAGS, MARK, DIRECTIONS,
 *              INTERFACES, PORTS, STATS, LIST_STATS, and [BLOOM].
 * GET_ENTRIES  SET. Messages with IPV4, IPV6 or NAMES, in the form that CHUNK
 *              takes; for a bloom set, with BITS and OFFSET. Neighbouring
 *              ranges with one label may come back split or joined.
 * GET_BANS     SET, [KEY]. Messages with SET and BANS: all live bans, or those
 *              that hold the address or name in KEY. A ban that stands from
 *              the dump's start to its end comes exactly once.
 *
 * GET_BITS     Not a dump. SET (a bloom set), KEY. Replies with POSITIONS.
 *
 * Events
 * ------
 * Group "bans": BAN_EVENT with SET, PID and BANS, a record for each change, in
 * order. Expiry is exact, but its event can come a second late, and a further
 * second for each 100,000 bans of the set. ENOBUFS on the socket means that
 * events were lost: dump again. Adds to a bloom set send none.
 *
 * Group "drops": DROP_EVENT with SET, SOURCE and DROP, for at most
 * BLOOMGATE_DROPS_PER_SECOND packets that were dropped, or that a "count" set
 * would have dropped. When a flood ends, one of the packets that were skipped
 * comes a second late, with the count of the others.
 */
#ifndef _UAPI_BLOOMGATE_NETLINK_H
#define _UAPI_BLOOMGATE_NETLINK_H

#include "bloomgate.h"

#define BLOOMGATE_GENL_NAME "bloomgate"
#define BLOOMGATE_GENL_VERSION 1
#define BLOOMGATE_GROUP_BANS "bans"
#define BLOOMGATE_GROUP_DROPS "drops"

#define BLOOMGATE_STALL_SECONDS 60
#define BLOOMGATE_DROPS_PER_SECOND 100
#define BLOOMGATE_MAX_INTERFACES 32 /* a set */
#define BLOOMGATE_MAX_PORTS 64 /* ranges a set */
#define BLOOMGATE_MAX_PROBES 32
#define BLOOMGATE_BLOCK_BYTES 64

enum bloomgate_cmd {
	BLOOMGATE_CMD_UNSPEC,
	BLOOMGATE_CMD_BEGIN,
	BLOOMGATE_CMD_DEFINE,
	BLOOMGATE_CMD_CHUNK,
	BLOOMGATE_CMD_COMMIT,
	BLOOMGATE_CMD_ABORT,
	BLOOMGATE_CMD_GET_SETS,
	BLOOMGATE_CMD_GET_ENTRIES,
	BLOOMGATE_CMD_GET_BANS,
	BLOOMGATE_CMD_GET_BITS,
	BLOOMGATE_CMD_BAN_EVENT,
	BLOOMGATE_CMD_DROP_EVENT,
};

/* Payloads are aligned to four bytes only: copy out what has a __u64. */
enum bloomgate_attr {
	BLOOMGATE_A_UNSPEC,
	BLOOMGATE_A_TRANSACTION, /* u32 */
	BLOOMGATE_A_FORCE, /* flag */
	BLOOMGATE_A_SET, /* string */
	BLOOMGATE_A_TYPE, /* u8, enum bloomgate_set_type */
	BLOOMGATE_A_ACTION, /* u8, enum bloomgate_action */
	BLOOMGATE_A_SET_FLAGS, /* u32, BLOOMGATE_SET_* */
	BLOOMGATE_A_MARK, /* u32 */
	BLOOMGATE_A_DIRECTIONS, /* u8, BLOOMGATE_IN and _OUT */
	BLOOMGATE_A_INTERFACES, /* struct bloomgate_interface[]; none: all */
	BLOOMGATE_A_PORTS, /* struct bloomgate_ports[]; none: all traffic */
	BLOOMGATE_A_LISTS, /* char[][BLOOMGATE_LIST_SIZE], distinct; may be 0 */
	BLOOMGATE_A_IPV4_COUNT, /* u32, ranges */
	BLOOMGATE_A_IPV6_COUNT, /* u32, ranges */
	BLOOMGATE_A_NAME_COUNT, /* u32 */
	BLOOMGATE_A_NAME_BYTES, /* u32, the size of all NAMES payloads */
	BLOOMGATE_A_BLOOM, /* struct bloomgate_bloom */
	BLOOMGATE_A_IPV4, /* struct bloomgate_range4[] */
	BLOOMGATE_A_IPV6, /* struct bloomgate_range6[] */
	BLOOMGATE_A_NAMES, /* struct bloomgate_name, whole ones, unpadded */
	BLOOMGATE_A_BITS, /* whole blocks; bit n is 1 << n % 8 of byte n / 8 */
	BLOOMGATE_A_OFFSET, /* u32, the first block of BITS */
	BLOOMGATE_A_STATS, /* struct bloomgate_stats */
	BLOOMGATE_A_LIST_STATS, /* struct bloomgate_list_stats[], by label */
	BLOOMGATE_A_KEY, /* u8 bloomgate_key_type, then the address or name */
	BLOOMGATE_A_BANS, /* struct bloomgate_ban, one after another */
	BLOOMGATE_A_PID, /* u32, who made the change; 0 for expiry */
	BLOOMGATE_A_POSITIONS, /* struct bloomgate_position[], one a probe */
	BLOOMGATE_A_SOURCE, /* string: list or owner; empty if neither */
	BLOOMGATE_A_DROP, /* struct bloomgate_drop */
	__BLOOMGATE_A_COUNT,
};

#define BLOOMGATE_A_MAX (__BLOOMGATE_A_COUNT - 1)

enum bloomgate_set_type {
	BLOOMGATE_TYPE_ADDRESS,
	BLOOMGATE_TYPE_NAME,
};

/* A set of names can only drop (deny), allow or do nothing. */
enum bloomgate_action {
	BLOOMGATE_ACTION_DROP,
	BLOOMGATE_ACTION_ALLOW,
	BLOOMGATE_ACTION_COUNT,
	BLOOMGATE_ACTION_MARK,
	BLOOMGATE_ACTION_NONE,
};

/* The default is both for a set that allows, and otherwise in. */
#define BLOOMGATE_IN (1U << 0) /* tests the source */
#define BLOOMGATE_OUT (1U << 1) /* tests the destination */

/* Lists, like bans, also stop the replies of tracked connections. */
#define BLOOMGATE_SET_DROP_REPLIES (1U << 0)
/* Act on what the set does not hold. Needs PORTS; not for "allow". */
#define BLOOMGATE_SET_UNLISTED (1U << 1)
/* Lists are missing: UNLISTED does not act, a bloom set says EAGAIN. */
#define BLOOMGATE_SET_INCOMPLETE (1U << 2)
/* DEFINE only: start a bloom set afresh. */
#define BLOOMGATE_SET_RESET (1U << 3)

/* A final '*' stands for any ending. */
struct bloomgate_interface {
	char name[16];
};

/* Destination ports; protocol 0 is TCP, UDP, UDP-Lite, SCTP and DCCP. */
struct bloomgate_ports {
	__u16 first;
	__u16 last;
	__u8 protocol;
	__u8 reserved[3];
};

/* Ranges include both ends, and are numbers in host order: userspace sorts. */
struct bloomgate_range4 {
	__u32 first;
	__u32 last;
	__u32 label;
};

/* As above, the most significant word first. */
struct bloomgate_range6 {
	__u32 first[4];
	__u32 last[4];
	__u32 label;
};

struct bloomgate_name {
	__u8 label;
	__u8 last; /* the length less one */
	__u8 text[];
};

/**
 * struct bloomgate_bloom - the shape of a bloom set
 * @seed: keys the hash; with the bits, it means the same on every machine
 * @capacity: how many distinct keys it was sized for
 * @keys: adds that set a bit. In DEFINE, how many the BITS to come stand for;
 *        a set that keeps its bits takes the larger of the two counts.
 * @blocks: of BLOOMGATE_BLOCK_BYTES each
 * @probes: bits a key. The first half, rounded up, fall independently in one
 *          block and the rest in another.
 */
struct bloomgate_bloom {
	__aligned_u64 seed[2];
	__aligned_u64 capacity;
	__aligned_u64 keys;
	__u32 blocks;
	__u32 probes;
};

struct bloomgate_position {
	__aligned_u64 bit;
	__u32 is_set;
	__u32 reserved;
};

struct bloomgate_traffic {
	__aligned_u64 packets;
	__aligned_u64 bytes;
};

/**
 * struct bloomgate_stats - a set's size and counters
 * @entries: ranges or names in the snapshot
 * @bans: including expired ones whose event is still to come
 * @memory: bytes of kernel memory
 * @bits_set: of a bloom set; it changes whenever the bits do
 * @adds: keys that ADD gave a bloom set since it last started empty, new or not
 * @lookups: packets and queries that the set was asked about
 * @searches: those of them that the Bloom fronts did not settle alone
 * @banned: what the set acted on because of a ban
 * @other: what it acted on as a bloom set, or for being unlisted
 */
struct bloomgate_stats {
	__aligned_u64 entries;
	__aligned_u64 bans;
	__aligned_u64 memory;
	__aligned_u64 bits_set;
	__aligned_u64 adds;
	__aligned_u64 lookups;
	__aligned_u64 searches;
	struct bloomgate_traffic banned;
	struct bloomgate_traffic other;
};

struct bloomgate_list_stats {
	char name[BLOOMGATE_LIST_SIZE];
	struct bloomgate_traffic traffic;
};

/**
 * struct bloomgate_ban - a record in BANS
 * @msecs: time left, rounded up; 0 if the ban has no end or is over
 * @size: of the record with its padding, a multiple of 8
 * @length: as in &struct bloomgate_key
 * @type: an &enum bloomgate_key_type
 * @change: an &enum bloomgate_change; BLOOMGATE_UNCHANGED in a dump
 * @owner_length: without the NUL
 * @reserved: zero
 * @data: the owner, a NUL, then the key: 4 or 16 bytes of address, or the name
 */
struct bloomgate_ban {
	__aligned_u64 msecs;
	__u16 size;
	__u16 length;
	__u8 type;
	__u8 change;
	__u8 owner_length;
	__u8 reserved;
	__u8 data[];
};

/**
 * struct bloomgate_drop - a packet that was dropped
 * @time_ns: CLOCK_REALTIME
 * @skipped: drops since the previous event that the rate limit left out
 * @source: the address, as in &struct bloomgate_key
 * @destination: likewise
 * @interface: where it came in or would have gone out
 * @source_port: in host order; 0 if it has none
 * @destination_port: likewise
 * @type: an &enum bloomgate_key_type
 * @protocol: an IPPROTO_* number
 * @direction: BLOOMGATE_IN or BLOOMGATE_OUT
 * @action: BLOOMGATE_ACTION_DROP or BLOOMGATE_ACTION_COUNT
 * @origin: an &enum bloomgate_origin: what SOURCE names
 * @reserved: zero
 */
struct bloomgate_drop {
	__aligned_u64 time_ns;
	__aligned_u64 skipped;
	__u8 source[16];
	__u8 destination[16];
	char interface[16];
	__u16 source_port;
	__u16 destination_port;
	__u8 type;
	__u8 protocol;
	__u8 direction;
	__u8 action;
	__u8 origin;
	__u8 reserved[7];
};

#endif /* _UAPI_BLOOMGATE_NETLINK_H */
