/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The file of denied names, in host byte order: a header, records in the order
 * in which they were given, and an open-addressed index of the names. Records
 * refer to each other by their offset in the file, with 0 for none.
 */
#ifndef LIB_DENIED_FORMAT_H
#define LIB_DENIED_FORMAT_H

#include <stdint.h>

#include "uapi/bloomgate_netlink.h"

#define DENIED_MAGIC "BGDENIED"
#define DENIED_VERSION 2

struct denied_header {
	char magic[8];
	uint32_t version;
	uint32_t last_bloom;
	uint64_t seed[2]; /* random, so that no list can crowd the index */
	uint32_t index; /* @slots offsets of names, which end the file */
	uint32_t slots;
};

struct denied_source {
	char set[BLOOMGATE_SET_SIZE];
	char list_or_owner[BLOOMGATE_OWNER_SIZE];
	uint8_t effect; /* enum denied_effect */
};

struct denied_name {
	int64_t ends;
	uint32_t source;
	uint8_t last; /* the length less one */
	char text[];
} __attribute__((packed));

/* Aligned, and followed by its bits. */
struct denied_bloom {
	struct bloomgate_bloom shape;
	uint32_t source;
	uint32_t previous;
};

static inline uint32_t denied_first_slot(uint32_t hash, uint32_t slots)
{
	return (uint64_t)hash * slots >> 32;
}

static inline uint32_t denied_next_slot(uint32_t slot, uint32_t slots)
{
	return slot + 1 < slots ? slot + 1 : 0;
}

#endif
