// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Blocks fill unevenly, and the fuller ones give most false positives, so the
 * classic formula on the mean fill promises too much. Here the keys that reach
 * a block are Poisson-distributed, which leaves a closed form for the chance
 * that given bits are all zero; inclusion-exclusion does the rest.
 */
#include "lib/sizing.h"

#include <errno.h>
#include <math.h>

#define BITS ((double)SIZING_BLOCK_BITS)
#define MAX_BLOCKS (BLOOMGATE_MAX_SET_BYTES / BLOOMGATE_BLOCK_BYTES)
#define MAX_HALF (BLOOMGATE_MAX_PROBES / 2)

/* Aiming 2% low keeps a full filter under its rate, for 0.04 bits a key. */
#define AIM 0.98

/* Of one key's two halves, how many are expected to touch @bits given bits. */
static double halves_touching(uint32_t probes, uint32_t bits)
{
	const uint32_t second = probes / 2;
	const double miss = 1 - bits / BITS;

	return 2 - pow(miss, probes - second) - pow(miss, second);
}

/* The chance that @half independent probes of one block all find ones. */
static double half_rate(uint32_t half, uint32_t probes, double keys_per_block)
{
	/* Multiplying out (1 - zero) over the probes: a weight for each size. */
	double weights[MAX_HALF + 1] = { 1 };
	double rate = 0;

	for (uint32_t probe = 1; probe <= half; probe++)
		for (uint32_t bits = probe + 1; bits--;)
			weights[bits] = (1 - bits / BITS) * weights[bits] -
					(bits ? (1 - (bits - 1) / BITS) *
							 weights[bits - 1] :
						0);
	for (uint32_t bits = 0; bits <= half; bits++)
		rate += weights[bits] *
			exp(-keys_per_block * halves_touching(probes, bits));
	return fmax(rate, 0);
}

static double rate_at_load(uint32_t probes, double keys_per_block)
{
	return half_rate(probes - probes / 2, probes, keys_per_block) *
	       half_rate(probes / 2, probes, keys_per_block);
}

double sizing_rate(const struct bloomgate_bloom *shape, uint64_t keys)
{
	if (!keys)
		return 0;
	return rate_at_load(shape->probes, (double)keys / shape->blocks);
}

double sizing_rate_at_fill(const struct bloomgate_bloom *shape,
			   uint64_t bits_set)
{
	const double fill = (double)bits_set / (shape->blocks * BITS);

	if (fill <= 0 || fill >= 1)
		return fmin(fill, 1);
	return rate_at_load(shape->probes,
			    -log1p(-fill) / halves_touching(shape->probes, 1));
}

int sizing_with_probes(uint64_t capacity, double rate, uint32_t probes,
		       struct bloomgate_bloom *shape)
{
	uint32_t too_few = 0;
	uint32_t enough = MAX_BLOCKS + 1;

	if (!capacity ||
	    !(rate >= SIZING_MIN_RATE && rate <= SIZING_MAX_RATE) || !probes ||
	    probes > BLOOMGATE_MAX_PROBES)
		return -EDOM;
	while (enough - too_few > 1) {
		const uint32_t blocks = too_few + (enough - too_few) / 2;

		if (rate_at_load(probes, (double)capacity / blocks) >
		    rate * AIM)
			too_few = blocks;
		else
			enough = blocks;
	}
	*shape = (struct bloomgate_bloom){ .capacity = capacity,
					   .blocks = enough,
					   .probes = probes };
	return enough > MAX_BLOCKS ? -E2BIG : 0;
}

int sizing_choose(uint64_t capacity, double rate, struct bloomgate_bloom *shape)
{
	int error = sizing_with_probes(capacity, rate, 1, shape);

	for (uint32_t probes = 2; probes <= BLOOMGATE_MAX_PROBES; probes++) {
		struct bloomgate_bloom other;

		if (!sizing_with_probes(capacity, rate, probes, &other) &&
		    other.blocks < shape->blocks) {
			*shape = other;
			error = 0;
		}
	}
	return error;
}

double sizing_classic_bits(double rate)
{
	return -log2(rate) / M_LN2;
}
