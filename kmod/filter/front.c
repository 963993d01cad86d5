// SPDX-License-Identifier: GPL-2.0
#include "front.h"

#define MAX_ORDER_OF_RANGE 64

/* Cells of 2^@shift points in the ranges of orders above that, up to @widest. */
static u64 cells_in_wide_ranges(const struct bg_census *census,
				unsigned int shift, unsigned int widest)
{
	u64 cells = 0;
	unsigned int order;

	/* The cap is far past any budget, and keeps the sum from wrapping. */
	for (order = shift + 1; order <= widest; order++)
		cells += (u64)census->ranges[order] << min(order - shift, 26U);
	return cells;
}

static u32 count_ranges(const struct bg_census *census, unsigned int widest)
{
	unsigned int order;
	u32 ranges = 0;

	for (order = 0; order <= widest; order++)
		ranges += census->ranges[order];
	return ranges;
}

static unsigned int pick_shift(const struct bg_census *census,
			       unsigned int widest, u32 budget)
{
	unsigned int shift = census->min_shift;

	while (shift < 63 &&
	       cells_in_wide_ranges(census, shift, widest) > budget)
		shift++;
	return shift;
}

int bg_front_init(struct bg_front *front, const struct bg_census *census,
		  bool will_grow)
{
	u32 ranges = count_ranges(census, MAX_ORDER_OF_RANGE);
	/* Generous for small sets; large ones should stay in the L2 cache. */
	u32 budget = 1024 + min(8 * ranges, 65536 + ranges / 16);
	unsigned int coarse = pick_shift(census, MAX_ORDER_OF_RANGE, budget);
	unsigned int fine = pick_shift(census, coarse, budget);
	u32 coarse_cells, fine_cells;

	coarse_cells = cells_in_wide_ranges(census, coarse, MAX_ORDER_OF_RANGE);
	fine_cells = cells_in_wide_ranges(census, fine, coarse) +
		     count_ranges(census, fine);
	if (will_grow) {
		coarse_cells += max(coarse_cells, budget);
		fine_cells += max(fine_cells, budget);
	}
	front->coarse.shift = coarse;
	front->fine.shift = fine;
	return bg_sieve_init(&front->coarse.sieve, coarse_cells) ?:
		       bg_sieve_init(&front->fine.sieve, fine_cells);
}

void bg_front_destroy(struct bg_front *front)
{
	bg_sieve_destroy(&front->coarse.sieve);
	bg_sieve_destroy(&front->fine.sieve);
}

static struct bg_tier *pick_tier(struct bg_front *front, struct bg_span span)
{
	return bg_order(span) > front->coarse.shift ? &front->coarse :
						      &front->fine;
}

/* A range that the census did not count may be added only if it has room. */
bool bg_front_has_room(struct bg_front *front, struct bg_span span)
{
	const struct bg_tier *tier = pick_tier(front, span);

	return (span.last >> tier->shift) - (span.first >> tier->shift) <
	       tier->sieve.room;
}

void bg_front_add(struct bg_front *front, struct bg_span span)
{
	struct bg_tier *tier = pick_tier(front, span);
	u64 cell = span.first >> tier->shift;

	do {
		bg_sieve_add(&tier->sieve, cell);
	} while (cell++ != span.last >> tier->shift);
}
