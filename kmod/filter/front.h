/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A Bloom filter for ranges. It works on points: the first 64 bits of an IPv6
 * address, or an IPv4 address followed by 32 zeros.
 *
 * A sieve holds keys, not ranges, so the points are cut into equal cells and
 * the sieve gets each cell that a range touches. No one cell size will do:
 * with /24 cells a /8 takes 65,536 keys, and with /16 cells scattered hosts
 * touch them all. So there are two tiers. Ranges wider than a coarse cell go
 * to the coarse tier, the others to the fine one, and a lookup asks both at
 * once. The two sizes are the smallest that a census of the ranges can afford.
 */
#ifndef BG_FILTER_FRONT_H
#define BG_FILTER_FRONT_H

#include "sieve.h"

/* The smallest cells: a /24 and a /64. Listed addresses cluster within them. */
#define BG_CELL_SHIFT4 40
#define BG_CELL_SHIFT6 0

/* A range of points, both ends included. */
struct bg_span {
	u64 first, last;
};

struct bg_tier {
	struct bg_sieve sieve;
	unsigned int shift; /* a cell is 2^shift points */
};

struct bg_front {
	struct bg_tier coarse, fine;
};

/* How many ranges there are of each order: up to 2^order points. */
struct bg_census {
	u32 ranges[65];
	unsigned int min_shift;
};

int bg_front_init(struct bg_front *front, const struct bg_census *census,
		  bool will_grow);
void bg_front_destroy(struct bg_front *front);
bool bg_front_has_room(struct bg_front *front, struct bg_span span);
void bg_front_add(struct bg_front *front, struct bg_span span);

static inline u64 bg_point4(u32 addr)
{
	return (u64)addr << 32;
}

static inline unsigned int bg_order(struct bg_span span)
{
	return fls64(span.last - span.first);
}

/* Builds the front of ascending ranges. Inline, so that @span_at is too. */
static __always_inline int
bg_front_build(struct bg_front *front, unsigned int min_shift,
	       const void *ranges, u32 count,
	       struct bg_span (*span_at)(const void *ranges, u32 position))
{
	struct bg_census census = { .min_shift = min_shift };
	u64 before = 0;
	int err;
	u32 i;

	for (i = 0; i < count; i++) {
		struct bg_span span = span_at(ranges, i);

		/* Ranges within one cell count as one. */
		census.ranges[bg_order(span)] += !i || (before ^ span.last) >>
							       min_shift;
		before = span.last;
		bg_yield(i);
	}
	err = bg_front_init(front, &census, false);
	for (i = 0; !err && i < count; i++) {
		bg_front_add(front, span_at(ranges, i));
		bg_yield(i);
	}
	return err;
}

static inline size_t bg_front_bytes(const struct bg_front *front)
{
	return bg_sieve_bytes(&front->coarse.sieve) +
	       bg_sieve_bytes(&front->fine.sieve);
}

/* False means that no range holds the point. */
static __always_inline bool bg_front_test(const struct bg_front *front,
					  u64 point)
{
	return bg_sieve_test(&front->fine.sieve, point >> front->fine.shift) |
	       bg_sieve_test(&front->coarse.sieve,
			     point >> front->coarse.shift);
}

#endif /* BG_FILTER_FRONT_H */
