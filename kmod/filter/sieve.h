/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sieve is the fastest kind of Bloom filter: two multiplications pick a word
 * and three bits in it. It errs about once in a hundred, so it only ever
 * stands before an exact table, where an error costs time and nothing else.
 *
 * Writers exclude each other; readers take no lock.
 */
#ifndef BG_FILTER_SIEVE_H
#define BG_FILTER_SIEVE_H

#include "hash.h"

/* Three bits each. Rotating one is cheaper than placing three. */
extern const u64 bg_sieve_patterns[64];

struct bg_sieve {
	u64 *words; /* for its owner to kvfree() */
	u64 multiplier;
	u32 nr_words;
	u32 room; /* keys that it can still take at its error rate */
};

int bg_sieve_init(struct bg_sieve *sieve, u32 keys);

static inline size_t bg_sieve_bytes(const struct bg_sieve *sieve)
{
	return sieve->nr_words * sizeof(*sieve->words);
}

static __always_inline u64 *bg_sieve_locate(const struct bg_sieve *sieve,
					    u64 key, u64 *mask)
{
	u64 hash = key * sieve->multiplier;
	struct bg_u128 place = bg_multiply(hash, sieve->nr_words);
	/* The remainder alone would make neighbours collide in step. */
	u32 picks = place.low >> 32 ^ hash;

	*mask = rol64(bg_sieve_patterns[picks >> 26], picks >> 20 & 63);
	return &sieve->words[place.high];
}

static __always_inline bool bg_sieve_test(const struct bg_sieve *sieve, u64 key)
{
	u64 mask;
	const u64 *word = bg_sieve_locate(sieve, key, &mask);

	return !(mask & ~READ_ONCE(*word));
}

static inline void bg_sieve_add(struct bg_sieve *sieve, u64 key)
{
	u64 mask;
	u64 *word = bg_sieve_locate(sieve, key, &mask);

	sieve->room -= sieve->room > 0;
	WRITE_ONCE(*word, *word | mask);
}

#endif /* BG_FILTER_SIEVE_H */
