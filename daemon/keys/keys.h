/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Collections of keys, and set algebra on them. A zeroed struct is empty.
 * Functions that return int give 0 or -ENOMEM.
 */
#ifndef KEYS_KEYS_H
#define KEYS_KEYS_H

#include "keys/buffer.h"
#include "keys/range.h"
#include "uapi/bloomgate_netlink.h"

/* The uapi's ranges without their labels. */
struct range4 {
	uint32_t first;
	uint32_t last;
};

struct range6 {
	uint32_t first[FAMILY_IPV6];
	uint32_t last[FAMILY_IPV6];
};

/*
 * The buffers hold no pointers, so they can be stored and read back as they
 * are. Keys are "merged" when ranges ascend and neither overlap nor touch, and
 * names are distinct and ascend as memcmp() has it, a prefix first.
 */
struct keys {
	struct buffer v4; /* struct range4[] */
	struct buffer v6; /* struct range6[] */
	struct buffer names; /* struct bloomgate_name, label 0, unpadded */
};

struct keys_count {
	size_t v4_ranges;
	size_t v6_ranges;
	size_t names;
	uint64_t v4_addresses;
	double v6_addresses;
};

/* These take keys in any order. A name is normalised, and needs no NUL. */
int keys_add_range(struct keys *keys, const struct range *range);
int keys_add_name(struct keys *keys, const char *name, size_t length);
int keys_append(struct keys *keys, const struct keys *more);
int keys_merge(struct keys *keys);
void keys_free(struct keys *keys);

/* Whether the buffers hold whole, well-formed records; and merged ones. */
bool keys_are_valid(const struct keys *keys);
bool keys_are_merged(const struct keys *keys);

/* Ranges are numbered across both families, IPv4 first. */
size_t keys_range_count(const struct keys *keys);
void keys_range_at(const struct keys *keys, size_t index, struct range *range);

/* The name after @name, or the first after NULL; NULL at the end. */
const struct bloomgate_name *keys_next_name(const struct keys *keys,
					    const struct bloomgate_name *name);

static inline size_t name_length(const struct bloomgate_name *name)
{
	return (size_t)name->last + 1;
}

/* The rest take merged keys. @out is overwritten, merged, and yours to free. */
int keys_subtract(const struct keys *a, const struct keys *b, struct keys *out);
int keys_intersect(const struct keys *a, const struct keys *b,
		   struct keys *out);
void keys_count(const struct keys *keys, struct keys_count *count);

/* Whether any address of @range is held; a binary search. */
bool keys_overlap(const struct keys *keys, const struct range *range);
/* A linear search: intersect to look for many. */
bool keys_hold_name(const struct keys *keys, const char *name, size_t length);

#endif
