/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory, probes and error of a bloom set. docs/bloom.md derives them. */
#ifndef LIB_SIZING_H
#define LIB_SIZING_H

#include <stdint.h>

#include "uapi/bloomgate_netlink.h"

#define SIZING_MIN_RATE 1e-9
#define SIZING_MAX_RATE 0.5
#define SIZING_BLOCK_BITS (BLOOMGATE_BLOCK_BYTES * 8)

/*
 * Fills in @shape with the smallest filter that holds @capacity keys within
 * @rate, a fraction; its seed and keys are zero. Returns 0, -EDOM for no
 * capacity or a rate outside the limits above, or -E2BIG for a filter past
 * BLOOMGATE_MAX_SET_BYTES.
 */
int sizing_choose(uint64_t capacity, double rate,
		  struct bloomgate_bloom *shape);

/* The same with the number of probes given, to trade memory for speed. */
int sizing_with_probes(uint64_t capacity, double rate, uint32_t probes,
		       struct bloomgate_bloom *shape);

/* The false-positive rate with @keys distinct keys, or with @bits_set ones. */
double sizing_rate(const struct bloomgate_bloom *shape, uint64_t keys);
double sizing_rate_at_fill(const struct bloomgate_bloom *shape,
			   uint64_t bits_set);

/* The bits a key that a classic Bloom filter needs at best. */
double sizing_classic_bits(double rate);

#endif
