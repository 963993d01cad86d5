/* SPDX-License-Identifier: GPL-2.0 OR LGPL-2.1-or-later */
/*
 * The filter of a bloom set. A classic filter scatters a key's probes, and so
 * takes a cache miss for each. Putting them all in one cache line costs up to
 * 15% more bits for the same error rate, since some lines get crowded. Two
 * lines a key, fetched together, come within 4% of the classic size.
 *
 * Writers exclude each other; readers take no lock.
 */
#ifndef BG_FILTER_BLOOM_H
#define BG_FILTER_BLOOM_H

#include "bits.h"
#include "hash.h"

#define BG_BLOCK_WORDS (BLOOMGATE_BLOCK_BYTES / sizeof(__le64))

struct bg_bloom {
	__le64 *bits;
	struct bloomgate_bloom shape;
	u64 bits_set;
	u64 adds; /* for its owner to count */
	struct bg_hasher hasher;
};

int bg_bloom_init(struct bg_bloom *bloom, const struct bloomgate_bloom *shape);
void bg_bloom_destroy(struct bg_bloom *bloom);
bool bg_bloom_add(struct bg_bloom *bloom, u64 hash);
void bg_bloom_merge(struct bg_bloom *bloom, u32 first_block, const void *bits,
		    u32 blocks);
void bg_bloom_explain(const struct bg_bloom *bloom, u64 hash,
		      struct bloomgate_position *positions);

static inline __le64 *bg_bloom_block(const struct bg_bloom *bloom, u64 hash,
				     bool second)
{
	u64 fraction = second ? (u32)hash : hash >> 32;

	return bloom->bits +
	       (fraction * bloom->shape.blocks >> 32) * BG_BLOCK_WORDS;
}

static inline unsigned int bg_bloom_count(const struct bg_bloom *bloom,
					  bool second)
{
	return (bloom->shape.probes + !second) / 2;
}

/* Multipliers with good spectral figures (Steele and Vigna, 2021). */
static inline unsigned int bg_bloom_next(u64 *hash, bool second)
{
	*hash *= second ? 0xf1357aea2e62a9c5ULL : 0xd1342543de82ef95ULL;
	return *hash >> 55;
}

/*
 * A batch calls this for each key first, so that the cache misses overlap. gcc
 * takes a function that only prefetches for one without effect, and deletes
 * calls to it; the empty asm keeps them, and those to its callers.
 */
static inline void bg_bloom_prefetch(const struct bg_bloom *bloom, u64 hash)
{
	__builtin_prefetch(bg_bloom_block(bloom, hash, false));
	__builtin_prefetch(bg_bloom_block(bloom, hash, true));
	asm volatile("");
}

static inline bool bg_bloom_test_half(const struct bg_bloom *bloom, u64 hash,
				      bool second)
{
	const __le64 *block = bg_bloom_block(bloom, hash, second);
	unsigned int left;
	u64 all = 1;

	for (left = bg_bloom_count(bloom, second); left; left--)
		all &= bg_bits_at(block, bg_bloom_next(&hash, second));
	return all;
}

static inline bool bg_bloom_test(const struct bg_bloom *bloom, u64 hash)
{
	__builtin_prefetch(bg_bloom_block(bloom, hash, true));
	return bg_bloom_test_half(bloom, hash, false) &&
	       bg_bloom_test_half(bloom, hash, true);
}

#endif /* BG_FILTER_BLOOM_H */
