/* SPDX-License-Identifier: GPL-2.0 OR LGPL-2.1-or-later */
/*
 * The keyed hash of names and addresses: NH, from UMAC (Black et al., 1999),
 * on 64-bit words. Two keys chosen without knowing the seed have one sum with a
 * chance near 2^-64, and a last keyed multiplication folds that into a word.
 * It is all that a table needs; siphash would double the cost of a query.
 *
 * Stored bloom sets depend on every value computed here, on any machine.
 */
#ifndef BG_FILTER_HASH_H
#define BG_FILTER_HASH_H

#include "env.h"

struct bg_hasher {
	u64 folds[2];
	u64 pads[BLOOMGATE_MAX_NAME / sizeof(u64)];
};

struct bg_u128 {
	u64 low, high;
};

/* The output function of SplitMix64. */
static inline u64 bg_hash_mix(u64 x)
{
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
	return x ^ x >> 31;
}

static inline void bg_hasher_init(struct bg_hasher *hasher, u64 seed0,
				  u64 seed1)
{
	const u64 step = 0x9e3779b97f4a7c15ULL;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(hasher->folds); i++, seed0 += step)
		hasher->folds[i] = bg_hash_mix(bg_hash_mix(seed0) + seed1);
	for (i = 0; i < ARRAY_SIZE(hasher->pads); i++, seed0 += step)
		hasher->pads[i] = bg_hash_mix(bg_hash_mix(seed0) + seed1);
}

/* mul_u64_u64_shr() would do, but not every 64-bit kernel has a fast one. */
static inline struct bg_u128 bg_multiply(u64 a, u64 b)
{
#ifdef __SIZEOF_INT128__
	__uint128_t product = (__uint128_t)a * b;

	return (struct bg_u128){ product, product >> 64 };
#else
	u64 low = (u64)(u32)a * (u32)b;
	u64 middle = (a >> 32) * (u32)b + (low >> 32);
	u64 other = (b >> 32) * (u32)a + (u32)middle;
	u64 high = (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);

	return (struct bg_u128){ a * b, high };
#endif
}

/* The halves are summed apart, which spares the carry and loses one bit. */
static inline void bg_hash_absorb(struct bg_u128 *sum, const u64 *pads, u64 a,
				  u64 b)
{
	struct bg_u128 product = bg_multiply(a + pads[0], b + pads[1]);

	sum->low += product.low;
	sum->high += product.high;
}

/* @tag tells apart keys that have the same words. */
static inline struct bg_u128 bg_hash_start(const struct bg_hasher *hasher,
					   u32 tag)
{
	return (struct bg_u128){ hasher->folds[0], hasher->folds[1] + tag };
}

static inline u64 bg_hash_finish(struct bg_u128 sum)
{
	struct bg_u128 product = bg_multiply(sum.low, sum.high);

	return product.low ^ product.high;
}

static inline u64 bg_hash_words(const struct bg_hasher *hasher, u64 a, u64 b,
				u32 tag)
{
	struct bg_u128 sum = bg_hash_start(hasher, tag);

	bg_hash_absorb(&sum, hasher->pads, a, b);
	return bg_hash_finish(sum);
}

/* @length is 1 to BLOOMGATE_MAX_NAME. Reads overlap rather than overrun. */
static inline u64 bg_hash_name(const struct bg_hasher *hasher, const u8 *name,
			       size_t length)
{
	struct bg_u128 sum = bg_hash_start(hasher, length);
	const u8 *end = name + length;
	const u64 *pads = hasher->pads;
	u64 a, b;

	for (; end - name > 16; name += 16, pads += 2)
		bg_hash_absorb(&sum, pads, get_unaligned_le64(name),
			       get_unaligned_le64(name + 8));
	if (length >= 8) {
		a = get_unaligned_le64(end - min_t(size_t, length, 16));
		b = get_unaligned_le64(end - 8);
	} else if (length >= 4) {
		a = get_unaligned_le32(name);
		b = get_unaligned_le32(end - 4);
	} else {
		a = name[0] | name[length / 2] << 8;
		b = end[-1];
	}
	bg_hash_absorb(&sum, pads, a, b);
	return bg_hash_finish(sum);
}

#endif /* BG_FILTER_HASH_H */
