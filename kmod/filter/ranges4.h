/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exact table of IPv4 ranges: immutable, and four bytes for most ranges.
 *
 * The top 8 to 16 bits of an address pick a bucket, a run of sorted entries. An
 * entry need not repeat those bits, which leaves room for the range's length and
 * label in one word:
 *
 *	| first address << bits | span: bits - 8 | label: 8 |
 *
 * With 16 bits, 192.0.2.8-192.0.2.11 of list 5 is 0x02080305 in bucket 0xc000.
 * The span is the length less one. One value of it means "up to the next entry
 * or the bucket's end", and then an entry with BG_NO_LABEL may follow to close
 * it. A range that crosses buckets has an entry in each.
 *
 * Real lists crowd into some buckets. Those are cut into 2^order equal parts,
 * and their entries follow hints: the entry that each part starts in, and then
 * the last one. A search runs between two hints.
 */
#ifndef BG_FILTER_RANGES4_H
#define BG_FILTER_RANGES4_H

#include "front.h"

struct bg_ranges4 {
	struct bg_front front;
	u32 *buckets; /* where each starts in @words, above its order; then the end */
	u32 *words;
	u32 max_span, open_span;
	unsigned int bits;
};

/* Where a walk has got to; it starts zeroed. */
struct bg_cursor {
	u32 bucket, position;
};

/* @ranges ascend and are disjoint. Destroy the table even if this fails. */
int bg_ranges4_build(struct bg_ranges4 *table,
		     const struct bloomgate_range4 *ranges, u32 count);
void bg_ranges4_destroy(struct bg_ranges4 *table);
size_t bg_ranges4_bytes(const struct bg_ranges4 *table);
bool bg_ranges4_next(const struct bg_ranges4 *table, struct bg_cursor *cursor,
		     struct bloomgate_range4 *range);
u8 bg_ranges4_find(const struct bg_ranges4 *table, u32 addr);

#endif /* BG_FILTER_RANGES4_H */
