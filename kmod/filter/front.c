// SPDX-License-Identifier: GPL-2.0
#include "front.h"

#define WIDEST 64 /* the order of a range */
#define MAX_BITMAP_BITS 19 /* 64 KiB */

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
	unsigned int shift = bg_min_shift(census->ipv4);

	while (shift < 63 &&
	       cells_in_wide_ranges(census, shift, widest) > budget)
		shift++;
	return shift;
}

/* For ranges up to the order @widest; if @takes_narrow, those under a cell too. */
static int init_sieve(struct bg_tier *tier, const struct bg_census *census,
		      bool takes_narrow, unsigned int widest, bool will_grow)
{
	u32 ranges = count_ranges(census, WIDEST);
	/* Generous for small sets; large ones should stay in the L2 cache. */
	u32 budget = 1024 + min(8 * ranges, 65536 + ranges / 16);
	u32 cells;

	tier->shift = pick_shift(census, widest, budget);
	cells = cells_in_wide_ranges(census, tier->shift, widest);
	if (takes_narrow)
		cells += count_ranges(census, tier->shift);
	if (will_grow)
		cells += max(cells, budget);
	return bg_sieve_init(&tier->sieve, cells);
}

static int init_bitmap(struct bg_front *front, const struct bg_census *census,
		       bool will_grow)
{
	u32 ranges = count_ranges(census, WIDEST);
	int bits = min(fls(ranges + will_grow * 1024) + 6, MAX_BITMAP_BITS);
	u32 narrow = count_ranges(census, 64 - bits);
	struct bg_sieve *bitmap = &front->coarse.sieve;

	front->coarse_order = 65 - bits;
	if (!will_grow && narrow <= (1U << bits) / 32)
		front->coarse_order = 0;
	else if (!will_grow && narrow == ranges)
		bits = 6;
	front->coarse.shift = 64 - bits;
	bitmap->nr_words = 1U << (bits - 6);
	bitmap->room = U32_MAX;
	bitmap->words = bg_table_alloc(bg_sieve_bytes(bitmap));
	return bitmap->words ? 0 : -ENOMEM;
}

/* @front starts zeroed. Destroy it even if this fails. */
int bg_front_init(struct bg_front *front, const struct bg_census *census,
		  bool will_grow)
{
	int err;

	front->ipv4 = census->ipv4;
	if (front->ipv4) {
		err = init_bitmap(front, census, will_grow);
	} else {
		err = init_sieve(&front->coarse, census, false, WIDEST,
				 will_grow);
		front->coarse_order = front->coarse.shift + 1;
	}
	if (err || !front->coarse_order)
		return err;
	return init_sieve(&front->fine, census, true, front->coarse_order - 1,
			  will_grow);
}

void bg_front_destroy(struct bg_front *front)
{
	bg_sieve_destroy(&front->coarse.sieve);
	bg_sieve_destroy(&front->fine.sieve);
}

static struct bg_tier *pick_tier(struct bg_front *front, struct bg_span span)
{
	return bg_order(span) >= front->coarse_order ? &front->coarse :
						       &front->fine;
}

/* A range that the census did not count may be added only if it has room. */
bool bg_front_has_room(struct bg_front *front, struct bg_span span)
{
	const struct bg_tier *tier = pick_tier(front, span);

	return (span.last >> tier->shift) - (span.first >> tier->shift) <
	       tier->sieve.room;
}

static void set_cells(u64 *bitmap, u64 first, u64 last)
{
	u64 mask = U64_MAX << first % 64;
	u64 *word = &bitmap[first / 64];

	for (; word < &bitmap[last / 64]; word++, mask = U64_MAX)
		WRITE_ONCE(*word, *word | mask);
	WRITE_ONCE(*word, *word | (mask & U64_MAX >> (63 - last % 64)));
}

void bg_front_add(struct bg_front *front, struct bg_span span)
{
	struct bg_tier *tier = pick_tier(front, span);
	u64 cell = span.first >> tier->shift, last = span.last >> tier->shift;

	if (front->ipv4 && tier == &front->coarse) {
		set_cells(tier->sieve.words, cell, last);
		return;
	}
	do {
		bg_sieve_add(&tier->sieve, cell);
	} while (cell++ != last);
}
