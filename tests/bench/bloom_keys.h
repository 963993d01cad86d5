/* SPDX-License-Identifier: GPL-2.0 */
/* Endless streams of distinct keys, and filters that hold the first of them. */
#ifndef BENCH_BLOOM_KEYS_H
#define BENCH_BLOOM_KEYS_H

#include <err.h>
#include <stdio.h>
#include <sys/random.h>

#include "kmod/filter/bloom.h"
#include "lib/sizing.h"

#define CAPACITY 10000000

static const double rates[] = { 0.01, 0.001, 0.0001 };

struct name {
	u8 length;
	u8 text[23];
};

/* Letters that look random, then digits that make each name distinct. */
static inline struct name random_name(u64 number)
{
	u64 random = bg_hash_mix(number + 1);
	struct name name = { 0 };

	for (int left = 2 + random % 7; left; left--) {
		random /= 26;
		name.text[name.length++] = 'a' + random % 26;
	}
	do
		name.text[name.length++] = '0' + number % 10;
	while (number /= 10);
	return name;
}

static inline u64 hash_name(const struct bg_bloom *bloom,
			    const struct name *name)
{
	return bg_hash_name(&bloom->hasher, name->text, name->length);
}

/* Sized and seeded as a set is. */
static inline void make_filter(struct bg_bloom *bloom, double rate)
{
	struct bloomgate_bloom shape;

	if (sizing_choose(CAPACITY, rate, &shape) ||
	    getentropy(shape.seed, sizeof(shape.seed)) ||
	    bg_bloom_init(bloom, &shape))
		errx(1, "cannot make a filter");
}

#endif
