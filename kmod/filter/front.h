/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A Bloom filter for ranges. It works on points: the first 64 bits of an IPv6
 * address, or an IPv4 address followed by 32 zeros.
 *
 * A sieve holds keys, not ranges, so the points are cut into equal cells and
 * the sieve gets each cell that a range touches. No one cell size will do:
 * with /24 cells a /8 takes 65,536 keys, and with /16 cells scattered hosts
 * touch them all. So there are two tiers, a coarse one for wide ranges and a
 * fine one for the rest, and a lookup asks both at once. A census of the ranges
 * picks the smallest cells that the set can afford.
 *
 * IPv4 has so few coarse cells that each gets a bit of its own, with no hash.
 * If few ranges are narrower than those cells, they go there as well, and a
 * lookup is a single bit test.
 */
#ifndef BG_FILTER_FRONT_H
#define BG_FILTER_FRONT_H

#include "sieve.h"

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
	unsigned int coarse_order; /* the least; 0 leaves the fine tier empty */
	bool ipv4;
};

/* How many ranges there are of each order: up to 2^order points. */
struct bg_census {
	u32 ranges[65];
	bool ipv4;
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

/* The smallest cells: a /24 and a /64. Listed addresses cluster within them. */
static inline unsigned int bg_min_shift(bool ipv4)
{
	return ipv4 ? 40 : 0;
}

/* Builds the front of ascending ranges. Inline, so that @span_at is too. */
static __always_inline int
bg_front_build(struct bg_front *front, bool ipv4, const void *ranges, u32 count,
	       struct bg_span (*span_at)(const void *ranges, u32 position))
{
	struct bg_census census = { .ipv4 = ipv4 };
	u64 before = 0;
	int err;
	u32 i;

	for (i = 0; i < count; i++) {
		struct bg_span span = span_at(ranges, i);

		/* Ranges within one cell count as one. */
		census.ranges[bg_order(span)] +=
			!i || (before ^ span.last) >> bg_min_shift(ipv4);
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

static __always_inline bool bg_tier_test(const struct bg_tier *tier, u64 point)
{
	return bg_sieve_test(&tier->sieve, point >> tier->shift);
}

/* False means that no range holds the point. @ipv4 repeats the front's. */
static __always_inline bool bg_front_test(const struct bg_front *front,
					  bool ipv4, u64 point)
{
	u64 cell = point >> front->coarse.shift;
	bool held;

	if (ipv4)
		held = READ_ONCE(front->coarse.sieve.words[cell / 64]) &
		       1ULL << cell % 64;
	else
		held = bg_tier_test(&front->coarse, point);
	if (front->coarse_order)
		held |= bg_tier_test(&front->fine, point);
	return held;
}

#endif /* BG_FILTER_FRONT_H */
