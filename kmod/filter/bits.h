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

/* Returns whether the bit was clear. */
static inline bool bg_bits_set(__le64 *bits, unsigned int position)
{
	__le64 bit = cpu_to_le64(1ULL << position % 64);
	__le64 before = bits[position / 64];

	WRITE_ONCE(bits[position / 64], before | bit);
	return !(before & bit);
}

#endif /* BG_FILTER_BITS_H */
