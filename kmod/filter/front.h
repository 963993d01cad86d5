/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A Bloom filter for ranges. It works on points: the first 64 bits of an IPv6
 * address, or an IPv4 address followed by 32 zeros.
 *
 * A sieve holds keys, not ranges, so the points are cut into equal cells and
 * the sieve gets each cell that a range touches. No one cell size will do:
 * with /24 cells a /8 takes 65,536 keys, and with /16 cells scattered hosts
 * touch them all. So there are a few tiers, each with smaller cells for narrower
 * ranges, and a lookup asks them all at once. A census of the ranges picks the
 * smallest cells that the set can afford, and only as many tiers as it needs.
 *
 * IPv4 has so few large cells that each gets a bit of its own, with no hash. If
 * few ranges are narrower than those cells, they go there too, and a lookup is
 * one bit test.
 */
#ifndef BG_FILTER_FRONT_H
#define BG_FILTER_FRONT_H

#include "sieve.h"

#define BG_TIERS4 1
#define BG_TIERS6 3

/* A range of points, both ends included. */
struct bg_span {
	u64 first, last;
};

struct bg_tier {
	struct bg_sieve sieve;
	unsigned int shift; /* a cell is 2^shift points */
};

/* A range goes to the first whose cells it fills, or else to the last. */
struct bg_front {
	u64 *bitmap; /* IPv4 only */
	u16 bitmap_shift;
	bool grows;
	unsigned int nr_tiers;
	struct bg_tier tiers[BG_TIERS6];
};

/* How many ranges there are of each order: up to 2^order points. */
struct bg_census {
	u32 ranges[65];
	unsigned int min_shift;
	bool ipv4;
	bool will_grow; /* past these ranges */
};

int bg_front_init(struct bg_front *front, const struct bg_census *census);
void bg_front_destroy(struct bg_front *front);
size_t bg_front_bytes(const struct bg_front *front);
bool bg_front_add(struct bg_front *front, struct bg_span span);

static inline u64 bg_point4(u32 addr)
{
	return (u64)addr << 32;
}

static inline unsigned int bg_order(struct bg_span span)
{
	return fls64(span.last - span.first);
}

static inline void bg_census_add(struct bg_census *census, struct bg_span span)
{
	census->ranges[bg_order(span)]++;
}

/*
 * The smallest cells are a /24 and a /64, since listed addresses cluster within
 * them. But millions of ranges would touch most of the /24s that there are.
 */
static inline unsigned int bg_min_shift(bool ipv4, u32 ranges)
{
	if (!ipv4)
		return 0;
	return ranges > 1U << 21 ? 32 : 40;
}

/* Builds the front of ascending ranges. Inline, so that @span_at is too. */
static __always_inline int
bg_front_build(struct bg_front *front, bool ipv4, const void *ranges, u32 count,
	       struct bg_span (*span_at)(const void *ranges, u32 position))
{
	struct bg_census census = { .min_shift = bg_min_shift(ipv4, count),
				    .ipv4 = ipv4 };
	u64 before = 0;
	int err;
	u32 i;

	for (i = 0; i < count; i++) {
		struct bg_span span = span_at(ranges, i);

		/* Ranges within one cell count as one. */
		if (!i || (before ^ span.last) >> census.min_shift)
			bg_census_add(&census, span);
		before = span.last;
		bg_yield(i);
	}
	err = bg_front_init(front, &census);
	for (i = 0; !err && i < count; i++) {
		bg_front_add(front, span_at(ranges, i));
		bg_yield(i);
	}
	return err;
}

/* False means that no range holds the point. @ipv4 repeats the census. */
static __always_inline bool bg_front_test(const struct bg_front *front,
					  bool ipv4, u64 point)
{
	unsigned int i, most = ipv4 ? BG_TIERS4 : BG_TIERS6;
	u64 cell = point >> front->bitmap_shift;
	bool held = ipv4 &&
		    READ_ONCE(front->bitmap[cell / 64]) & 1ULL << cell % 64;

	for (i = 0; i < most && i < front->nr_tiers; i++)
		held |= bg_sieve_test(&front->tiers[i].sieve,
				      point >> front->tiers[i].shift);
	return held;
}

#endif /* BG_FILTER_FRONT_H */
