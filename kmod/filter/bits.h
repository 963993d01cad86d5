/* SPDX-License-Identifier: GPL-2.0 OR LGPL-2.1-or-later */
/*
 * The bit array of a Bloom filter, which knows nothing of hashing. Adding a key
 * sets the bits at its positions. If one of a key's bits is clear, nobody added
 * it; if all are set, either it was added or other keys happened to set them.
 *
 * Bytes lie in the same order on every machine. Writers exclude each other, and
 * readers need no lock, because bits are only ever set.
 */
#ifndef BG_FILTER_BITS_H
#define BG_FILTER_BITS_H

#include "env.h"

/* The bit comes back as the lowest one, with others above it. */
static inline u64 bg_bits_at(const __le64 *bits, unsigned int position)
{
	return le64_to_cpu(READ_ONCE(bits[position / 64])) >> position % 64;
}

static inline bool bg_bits_test(const __le64 *bits, const u16 *positions,
				unsigned int count)
{
	u64 all = 1;
	unsigned int i;

	for (i = 0; i < count; i++)
		all &= bg_bits_at(bits, positions[i]);
	return all;
}

/* Returns how many of the bits were clear. */
static inline unsigned int bg_bits_set(__le64 *bits, const u16 *positions,
				       unsigned int count)
{
	unsigned int i, fresh = 0;

	for (i = 0; i < count; i++) {
		__le64 bit = cpu_to_le64(1ULL << positions[i] % 64);
		__le64 *word = &bits[positions[i] / 64];

		fresh += !(*word & bit);
		WRITE_ONCE(*word, *word | bit);
	}
	return fresh;
}

#endif /* BG_FILTER_BITS_H */
