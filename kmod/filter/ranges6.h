/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exact table of IPv6 ranges: immutable.
 *
 * Real IPv6 lists crowd into a few corners of the address space, so an index
 * by the top bits gains nothing. This is a B+ tree without pointers, whose
 * speed does not depend on where the ranges lie. The bottom level has the upper
 * half of each entry's address; each level above has every eighth word of the one
 * below. A node is one cache line, searched without a branch.
 *
 * An entry is a prefix that ends, at the latest, where the next entry starts.
 * Most ranges are prefixes. Any other gets the length 0, and then an entry with
 * BG_NO_LABEL may follow to close it. The first entry starts at ::.
 */
#ifndef BG_FILTER_RANGES6_H
#define BG_FILTER_RANGES6_H

#include "front.h"

#define BG_RANGES6_MAX_LEVELS 11 /* 8^11 exceeds any u32 */

struct bg_addr {
	u64 high, low;
};

/* What the tree does not hold of an entry. */
struct bg_entry6 {
	u8 low[sizeof(u64)]; /* unaligned */
	u8 length;
	u8 label;
};

struct bg_ranges6 {
	struct bg_front front;
	u64 *tree;
	struct bg_entry6 *entries;
	u32 count;
	u32 depth;
	const u64 *levels[BG_RANGES6_MAX_LEVELS]; /* in @tree, bottom first */
};

/* @ranges ascend and are disjoint. Destroy the table even if this fails. */
int bg_ranges6_build(struct bg_ranges6 *table,
		     const struct bloomgate_range6 *ranges, u32 count);
void bg_ranges6_destroy(struct bg_ranges6 *table);
size_t bg_ranges6_bytes(const struct bg_ranges6 *table);
bool bg_ranges6_next(const struct bg_ranges6 *table, u64 *position,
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

/* A word whose first @bits bits are set; any number of them will do. */
static inline u64 bg_mask64(int bits)
{
	/* Arithmetic, since a branch on a prefix's length is unpredictable. */
	return (U64_MAX << (-bits & 63) | -(u64)(bits > 64)) & -(u64)(bits > 0);
}

static inline struct bg_addr bg_netmask(int length)
{
	return (struct bg_addr){ bg_mask64(length), bg_mask64(length - 64) };
}

/* Do they start with the same @length bits? */
static inline bool bg_addr_shares(struct bg_addr a, struct bg_addr b,
				  int length)
{
	struct bg_addr mask = bg_netmask(length);

	return !(((a.high ^ b.high) & mask.high) |
		 ((a.low ^ b.low) & mask.low));
}

static inline bool bg_addr_less(struct bg_addr a, struct bg_addr b)
{
	/* A subtraction with its borrow, since equal halves are unpredictable. */
	return (a.high < b.high) | (a.high - b.high < (a.low < b.low));
}

#endif /* BG_FILTER_RANGES6_H */
