// SPDX-License-Identifier: GPL-2.0
#include "front.h"

#define WIDEST 64 /* the order of a range */
#define MAX_BITMAP_BITS 20 /* 128 KiB */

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

static size_t bitmap_bytes(const struct bg_front *front)
{
	return (1U << (64 - front->bitmap_shift)) / 8;
}

/* Returns whether the bitmap can do without a tier. */
static bool plan_bitmap(struct bg_front *front, const struct bg_census *census)
{
	u32 ranges = count_ranges(census, WIDEST);
	int bits = clamp(fls(ranges + census->will_grow * 1024) + 5, 6,
			 MAX_BITMAP_BITS);
	u32 narrow = count_ranges(census, 63 - bits);

	front->bitmap_shift = 64 - bits;
	if (census->will_grow)
		return false;
	if (narrow <= (1U << bits) / 32)
		return true;
	/* It would stay empty, so one word will do. */
	if (narrow == ranges)
		front->bitmap_shift = 64 - 6;
	return false;
}

/* For the ranges of orders up to @widest. */
static int init_tiers(struct bg_front *front, const struct bg_census *census,
		      unsigned int widest)
{
	unsigned int most = census->ipv4 ? BG_TIERS4 : BG_TIERS6;
	u32 ranges = count_ranges(census, WIDEST);
	/* Generous for small sets; large ones should stay in the L2 cache. */
	u32 budget = 1024 + min(2 * ranges, 65536 + ranges / 16);
	bool last = !census->will_grow && !ranges;

	while (!last) {
		struct bg_tier *tier = &front->tiers[front->nr_tiers++];
		unsigned int shift = pick_shift(census, widest, budget);
		u32 cells = cells_in_wide_ranges(census, shift, widest);

		last = front->nr_tiers == most || shift == census->min_shift ||
		       !(census->will_grow || count_ranges(census, shift - 1));
		cells += last ? count_ranges(census, shift) :
				census->ranges[shift];
		if (census->will_grow)
			cells += max(cells, budget);
		if (bg_sieve_init(&tier->sieve, cells))
			return -ENOMEM;
		tier->shift = shift;
		widest = shift - 1;
	}
	return 0;
}

/* @front starts zeroed. Destroy it even if this fails. */
int bg_front_init(struct bg_front *front, const struct bg_census *census)
{
	bool enough;

	front->grows = census->will_grow;
	if (!census->ipv4)
		return init_tiers(front, census, WIDEST);
	enough = plan_bitmap(front, census);
	front->bitmap = bg_table_alloc(bitmap_bytes(front));
	if (!front->bitmap)
		return -ENOMEM;
	return enough ? 0 : init_tiers(front, census, front->bitmap_shift - 1);
}

void bg_front_destroy(struct bg_front *front)
{
	unsigned int i;

	kvfree(front->bitmap);
	for (i = 0; i < front->nr_tiers; i++)
		kvfree(front->tiers[i].sieve.words);
}

size_t bg_front_bytes(const struct bg_front *front)
{
	size_t bytes = front->bitmap ? bitmap_bytes(front) : 0;
	unsigned int i;

	for (i = 0; i < front->nr_tiers; i++)
		bytes += bg_sieve_bytes(&front->tiers[i].sieve);
	return bytes;
}

/* NULL stands for the bitmap. */
static struct bg_tier *pick_tier(struct bg_front *front, struct bg_span span)
{
	unsigned int i = 0, order = bg_order(span);

	if (!front->nr_tiers || (front->bitmap && order >= front->bitmap_shift))
		return NULL;
	while (i + 1 < front->nr_tiers && order < front->tiers[i].shift)
		i++;
	return &front->tiers[i];
}

static void set_cells(u64 *bitmap, u64 first, u64 last)
{
	u64 mask = U64_MAX << first % 64;
	u64 *word = &bitmap[first / 64];

	for (; word < &bitmap[last / 64]; word++, mask = U64_MAX)
		WRITE_ONCE(*word, *word | mask);
	WRITE_ONCE(*word, *word | (mask & (U64_MAX >> (63 - last % 64))));
}

/* Only a front that grows can lack the room, and then it returns false. */
bool bg_front_add(struct bg_front *front, struct bg_span span)
{
	struct bg_tier *tier = pick_tier(front, span);
	unsigned int shift = tier ? tier->shift : front->bitmap_shift;
	u64 cell = span.first >> shift, last = span.last >> shift;

	if (!tier) {
		set_cells(front->bitmap, cell, last);
		return true;
	}
	if (front->grows && last - cell >= tier->sieve.room)
		return false;
	do {
		bg_sieve_add(&tier->sieve, cell);
	} while (cell++ != last);
	return true;
}
