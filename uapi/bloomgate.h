/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The bloomgate device: add, remove and query keys through /dev/bloomgate.
 * Lists are loaded, and sets are dumped, through bloomgate_netlink.h.
 *
 * A set holds either addresses or names. An exact set is a snapshot, which a
 * reload replaces whole, plus bans. A ban is one owner's claim on a prefix or
 * a name; it outlives reloads, and the kernel ends it when its time is up. A
 * bloom set stores no keys: it answers "absent" or "maybe", takes names and
 * single addresses only, and cannot forget. The exact sets "block", "allow"
 * (addresses) and "users" (names) always exist.
 *
 * The kernel compares names byte for byte; libbloomgate normalises them.
 *
 * Rights. An administrator has CAP_NET_ADMIN in the initial user namespace and
 * is in the initial network namespace, at the time of the call. Anybody else
 * who can open the device may use INFO, QUERY one key a call, and ADD to a
 * bloom set whose action is "none".
 *
 * Every struct has one layout for 32-bit and 64-bit programs. The argument's
 * size is taken from the command number, so a struct can grow at its end: a
 * longer one is accepted while its unknown tail is zero. Strings end in NUL.
 *
 * Any call fails, having changed nothing, with
 *   ENOTTY  unknown command
 *   EINVAL  struct too short, unknown flag, a field set that the command does
 *           not use, or a malformed set or owner name
 *   E2BIG   struct with a non-zero unknown tail, or too many keys
 *   EPERM   the caller lacks the rights above
 *   ENOENT  no such set
 *   ENOMEM
 * A call that fails with EFAULT (a bad pointer) or EINTR (a fatal signal) may
 * have dealt with some of its keys.
 */
#ifndef _UAPI_BLOOMGATE_H
#define _UAPI_BLOOMGATE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define BLOOMGATE_DEVICE "/dev/bloomgate"

/* Raised whenever something is added to either header. */
#define BLOOMGATE_ABI 1

/* Sizes include the NUL. The text is printable ASCII without spaces. */
#define BLOOMGATE_SET_SIZE 32
#define BLOOMGATE_LIST_SIZE 64
#define BLOOMGATE_OWNER_SIZE 64

#define BLOOMGATE_MAX_NAME 256 /* bytes */
#define BLOOMGATE_MAX_BATCH 65536 /* keys a call */
#define BLOOMGATE_MAX_SETS 64
#define BLOOMGATE_MAX_LISTS 250 /* a set */
#define BLOOMGATE_MAX_BANS 4000000 /* a set */
#define BLOOMGATE_MAX_SET_BYTES (1U << 30) /* of a snapshot or bloom set */
#define BLOOMGATE_MAX_SECONDS 3155760000U /* 100 years */

enum bloomgate_key_type {
	BLOOMGATE_KEY_IPV4 = 1,
	BLOOMGATE_KEY_IPV6,
	BLOOMGATE_KEY_NAME,
};

/**
 * struct bloomgate_key - an address, a prefix or a name
 * @type: an &enum bloomgate_key_type
 * @reserved: zero
 * @length: of a prefix in bits (32 or 128 for an address); of a name in bytes
 * @seconds: for ADD, how long the ban lasts, or 0 for ever; otherwise 0
 * @addr: in network order, IPv4 in the first four bytes; every bit past
 *        @length is zero. An IPv4-mapped IPv6 address is given as IPv4.
 * @name: pointer to the name, which needs no NUL; the rest of @addr is zero
 */
struct bloomgate_key {
	__u8 type;
	__u8 reserved;
	__u16 length;
	__u32 seconds;
	union {
		__u8 addr[16];
		__aligned_u64 name;
	};
};

/* What QUERY says of a key. */
enum bloomgate_verdict {
	BLOOMGATE_ABSENT,
	BLOOMGATE_LISTED,
	BLOOMGATE_MAYBE, /* by a bloom set */
	BLOOMGATE_ALLOWED, /* by a set whose action is "allow" */
};

/* What ADD and REMOVE say of a key, and what an event says of a ban. */
enum bloomgate_change {
	BLOOMGATE_UNCHANGED, /* no such ban; or all its bloom bits were set */
	BLOOMGATE_ADDED,
	BLOOMGATE_REFRESHED, /* this owner's ban now has the new duration */
	BLOOMGATE_REMOVED,
	BLOOMGATE_EXPIRED, /* in events only */
};

enum bloomgate_origin {
	BLOOMGATE_ORIGIN_NONE, /* absent, a bloom set, or not an administrator */
	BLOOMGATE_ORIGIN_LIST,
	BLOOMGATE_ORIGIN_BAN,
};

/**
 * struct bloomgate_match - what gave a verdict; all zero for an absent key
 * @set: the set's name
 * @source: the list's name or the ban's owner. A list comes before a ban.
 * @origin: an &enum bloomgate_origin: which of the two @source is
 * @seconds: what is left of the ban, rounded up, or 0 if it has no end
 */
struct bloomgate_match {
	char set[BLOOMGATE_SET_SIZE];
	char source[BLOOMGATE_OWNER_SIZE];
	__u32 origin;
	__u32 seconds;
};

/* QUERY: ask only sets that drop what they hold or allow it, unless paused. */
#define BLOOMGATE_F_ENFORCED (1U << 0)
/* QUERY: ask only bans, which a list that holds the same key would hide. */
#define BLOOMGATE_F_BANS (1U << 1)

/**
 * struct bloomgate_request - one key or a batch, for ADD, REMOVE and QUERY
 * @flags: BLOOMGATE_F_*
 * @count: the number of keys, at most BLOOMGATE_MAX_BATCH
 * @keys: pointer to @count &struct bloomgate_key
 * @results: pointer to @count __s32, which the kernel fills in
 * @matches: for QUERY, pointer to @count &struct bloomgate_match, or 0
 * @set: the set. If empty, ADD and REMOVE put addresses in "block" and names
 *       in "users", and QUERY asks every set of the key's type: first those
 *       that allow what comes in, on all ports and interfaces; then those that
 *       drop what they hold; then the rest. The first to hold the key answers.
 * @owner: ADD needs one, except for a bloom set, which ignores it. REMOVE
 *         without one lifts every owner's ban on exactly that key.
 *
 * The call returns 0 once each key has a result: a verdict for QUERY, a change
 * for ADD and REMOVE, or one of these, negated, with that key left as it was:
 *   EINVAL        malformed key; a prefix in QUERY or for a bloom set
 *   ENAMETOOLONG  a name past BLOOMGATE_MAX_NAME
 *   EFAULT        a bad name pointer
 *   ERANGE        a duration past BLOOMGATE_MAX_SECONDS
 *   EPROTOTYPE    a name for a set of addresses, or the reverse
 *   EOPNOTSUPP    REMOVE, or ADD with a duration, on a bloom set
 *   ENOSPC        BLOOMGATE_MAX_BANS; a bloom set that enforces is at capacity
 *   EAGAIN        QUERY: a bloom set that has not loaded cannot say "absent"
 *   ENOMEM
 * or ENOENT, EPERM or EINVAL as for the call, if a reload comes in mid-batch.
 */
struct bloomgate_request {
	__u32 flags;
	__u32 count;
	__aligned_u64 keys;
	__aligned_u64 results;
	__aligned_u64 matches;
	char set[BLOOMGATE_SET_SIZE];
	char owner[BLOOMGATE_OWNER_SIZE];
};

/**
 * struct bloomgate_flush - lift many bans; the call returns how many
 * @flags: zero
 * @reserved: zero
 * @set: an exact set (EOPNOTSUPP for a bloom set), or empty for all of them
 * @owner: whose bans, or empty for everybody's
 */
struct bloomgate_flush {
	__u32 flags;
	__u32 reserved;
	char set[BLOOMGATE_SET_SIZE];
	char owner[BLOOMGATE_OWNER_SIZE];
};

/**
 * struct bloomgate_pause - stop enforcing (PAUSE) or start again (RESUME)
 * @flags: zero
 * @seconds: for PAUSE, how long, or 0 for until RESUME. ERANGE past the limit.
 */
struct bloomgate_pause {
	__u32 flags;
	__u32 seconds;
};

/**
 * struct bloomgate_spare - keep lists from cutting off one user's connections
 * @flags: zero
 * @uid: whose TCP and UDP sockets are spared, with the answers that they get
 * @seconds: for how long; 0 ends it now. ERANGE past the limit.
 * @reserved: zero
 *
 * This is for the downloader of lists. One user is spared at a time, and bans
 * still apply.
 */
struct bloomgate_spare {
	__u32 flags;
	__u32 uid;
	__u32 seconds;
	__u32 reserved;
};

#define BLOOMGATE_INFO_PAUSED (1U << 0)

/**
 * struct bloomgate_info - filled in by the kernel, an unknown tail with zeros
 * @abi: the module's BLOOMGATE_ABI
 * @flags: BLOOMGATE_INFO_*
 * @instance: random, non-zero, and new each time the module is loaded
 * @generation: 1 when the module is loaded, and one more with each reload
 * @pause_seconds: what is left of a pause, rounded up, or 0 if it has no end
 */
struct bloomgate_info {
	__u32 abi;
	__u32 flags;
	__aligned_u64 instance;
	__u32 generation;
	__u32 pause_seconds;
};

#define BLOOMGATE_IOC_TYPE 0xB9
#define BLOOMGATE_IOC_INFO _IOR(BLOOMGATE_IOC_TYPE, 0, struct bloomgate_info)
#define BLOOMGATE_IOC_ADD _IOW(BLOOMGATE_IOC_TYPE, 1, struct bloomgate_request)
#define BLOOMGATE_IOC_REMOVE \
	_IOW(BLOOMGATE_IOC_TYPE, 2, struct bloomgate_request)
#define BLOOMGATE_IOC_QUERY \
	_IOW(BLOOMGATE_IOC_TYPE, 3, struct bloomgate_request)
#define BLOOMGATE_IOC_FLUSH _IOW(BLOOMGATE_IOC_TYPE, 4, struct bloomgate_flush)
#define BLOOMGATE_IOC_PAUSE _IOW(BLOOMGATE_IOC_TYPE, 5, struct bloomgate_pause)
#define BLOOMGATE_IOC_RESUME _IOW(BLOOMGATE_IOC_TYPE, 6, struct bloomgate_pause)
#define BLOOMGATE_IOC_SPARE _IOW(BLOOMGATE_IOC_TYPE, 7, struct bloomgate_spare)

#endif /* _UAPI_BLOOMGATE_H */
