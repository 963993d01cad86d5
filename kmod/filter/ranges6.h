/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exact table of IPv6 ranges: immutable.
 *
 * Real IPv6 lists crowd into a few corners of the address space, so an index
 * by the top bits gains nothing. This is a B+ tree without pointers, whose
 * speed does not depend on where the ranges lie. The bottom level has the upper
 * half of each range's first address; each level above has every eighth word of
 * the one below. A node is one cache line, searched without a branch.
 */
#ifndef BG_FILTER_RANGES6_H
#define BG_FILTER_RANGES6_H

#include "front.h"

#define BG_RANGES6_MAX_LEVELS 11 /* 8^11 exceeds any u32 */

struct bg_addr {
	u64 high, low;
};

/* The rest of a range. */
struct bg_range6 {
	u64 first_low;
	struct bg_addr last;
};

struct bg_ranges6 {
	struct bg_front front;
	u64 *tree;
	struct bg_range6 *ranges;
	u8 *labels;
	u32 count;
	u32 depth;
	u32 levels[BG_RANGES6_MAX_LEVELS +
		   1]; /* offsets in tree, bottom first */
};

/* @ranges ascend and are disjoint. Destroy the table even if this fails. */
int bg_ranges6_build(struct bg_ranges6 *table,
		     const struct bloomgate_range6 *ranges, u32 count);
void bg_ranges6_destroy(struct bg_ranges6 *table);
size_t bg_ranges6_bytes(const struct bg_ranges6 *table);
void bg_ranges6_get(const struct bg_ranges6 *table, u32 position,
		    struct bloomgate_range6 *range);
u8 bg_ranges6_find(const struct bg_ranges6 *table, struct bg_addr addr);

static inline struct bg_addr bg_addr_from_words(const u32 words[4])
{
	return (struct bg_addr){ (u64)words[0] << 32 | words[1],
				 (u64)words[2] << 32 | words[3] };
}

static inline void bg_addr_to_words(struct bg_addr addr, u32 words[4])
{
	words[0] = addr.high >> 32;
	words[1] = (u32)addr.high;
	words[2] = addr.low >> 32;
	words[3] = (u32)addr.low;
}

static inline bool bg_addr_less(struct bg_addr a, struct bg_addr b)
{
	return a.high < b.high || (a.high == b.high && a.low < b.low);
}

#endif /* BG_FILTER_RANGES6_H */
