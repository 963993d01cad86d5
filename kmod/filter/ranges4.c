// SPDX-License-Identifier: GPL-2.0
#include "ranges4.h"

#define LABEL_BITS 8
#define MAX_BITS 22
#define ENTRIES_PER_LINE 16

static u32 bucket_of(const struct bg_ranges4 *table, u32 addr)
{
	return addr >> (32 - table->bits);
}

static u32 bucket_end(const struct bg_ranges4 *table, u32 addr)
{
	return addr | U32_MAX >> table->bits;
}

static u32 open_span(const struct bg_ranges4 *table)
{
	return (1U << (table->bits - LABEL_BITS)) - 1;
}

static u32 span_of(const struct bg_ranges4 *table, u32 entry)
{
	return entry >> LABEL_BITS & open_span(table);
}

u8 bg_ranges4_find(const struct bg_ranges4 *table, u32 addr)
{
	const u32 *bucket = &table->buckets[bucket_of(table, addr)];
	const u32 *entry = &table->entries[bucket[0]];
	u32 key = ~(~addr << table->bits);
	u32 count = bucket[1] - bucket[0];
	const u32 *guess;
	bool beyond;
	u32 span;

	if (!count)
		return BG_NO_LABEL;
	/* Were the entries spread evenly, the search would end about here. */
	guess = entry + ((u64)count * key >> 32);
	__builtin_prefetch(guess);
	__builtin_prefetch(guess - ENTRIES_PER_LINE);
	__builtin_prefetch(guess + ENTRIES_PER_LINE);

	/* No branch depends on an entry, since none could be predicted. */
	while (count > 1) {
		u32 half = count / 2;

		entry = entry[half] <= key ? entry + half : entry;
		count -= half;
	}
	span = span_of(table, *entry);
	beyond = ((key - *entry) >> table->bits > span) &
		 (span != open_span(table));
	return (*entry > key) | beyond ? BG_NO_LABEL : (u8)*entry;
}

/* Until there are entries to write to, this only counts them. */
static void put_entry(struct bg_ranges4 *table, u32 *count, u32 addr, u32 span,
		      u8 label)
{
	if (table->entries) {
		table->entries[*count] = addr << table->bits |
					 span << LABEL_BITS | label;
		table->buckets[bucket_of(table, addr) + 1] = *count + 1;
	}
	bg_yield((*count)++);
}

static void put_range(struct bg_ranges4 *table, u32 *count,
		      const struct bloomgate_range4 *range, bool touches_next)
{
	u32 first = range->first, span;

	for (; bucket_end(table, first) < range->last;
	     first = bucket_end(table, first) + 1)
		put_entry(table, count, first, open_span(table), range->label);

	span = min(range->last - first, open_span(table));
	put_entry(table, count, first, span, range->label);
	if (span == open_span(table) && !touches_next &&
	    range->last != bucket_end(table, first))
		put_entry(table, count, range->last + 1, span, BG_NO_LABEL);
}

static u32 put_ranges(struct bg_ranges4 *table,
		      const struct bloomgate_range4 *ranges, u32 count)
{
	u32 i, entries = 0;

	for (i = 0; i < count; i++)
		put_range(table, &entries, &ranges[i],
			  i + 1 < count &&
				  ranges[i + 1].first == ranges[i].last + 1);
	return entries;
}

static struct bg_span span_at(const void *ranges, u32 position)
{
	const struct bloomgate_range4 *range = ranges;

	return (struct bg_span){ bg_point4(range[position].first),
				 bg_point4(range[position].last) };
}

/* A bucket for each range of a small set, and for 8 to 16 of a large one. */
static unsigned int index_bits(u32 count)
{
	int small = min(fls(count), 16), large = fls(count / 16);

	return clamp(max(small, large), LABEL_BITS, MAX_BITS);
}

int bg_ranges4_build(struct bg_ranges4 *table,
		     const struct bloomgate_range4 *ranges, u32 count)
{
	u32 i, nr_buckets, nr_entries;

	memset(table, 0, sizeof(*table));
	table->bits = index_bits(count);
	nr_buckets = 1U << table->bits;
	nr_entries = put_ranges(table, ranges, count);
	table->buckets =
		bg_table_alloc((nr_buckets + 1 + nr_entries) * sizeof(u32));
	if (!table->buckets)
		return -ENOMEM;
	table->entries = table->buckets + nr_buckets + 1;

	put_ranges(table, ranges, count);
	/* An empty bucket ends where the one before it does. */
	for (i = 0; i < nr_buckets; i++) {
		table->buckets[i + 1] =
			max(table->buckets[i], table->buckets[i + 1]);
		bg_yield(i);
	}
	return bg_front_build(&table->front, true, ranges, count, span_at);
}

void bg_ranges4_destroy(struct bg_ranges4 *table)
{
	bg_front_destroy(&table->front);
	kvfree(table->buckets);
}

size_t bg_ranges4_bytes(const struct bg_ranges4 *table)
{
	u32 nr_buckets = 1U << table->bits;

	return bg_front_bytes(&table->front) +
	       (nr_buckets + 1 + table->buckets[nr_buckets]) * sizeof(u32);
}

static u32 first_of(const struct bg_ranges4 *table, u32 bucket, u32 entry)
{
	return bucket << (32 - table->bits) | entry >> table->bits;
}

/* Gives the ranges in order, split where they cross buckets. */
bool bg_ranges4_next(const struct bg_ranges4 *table, struct bg_cursor *cursor,
		     struct bloomgate_range4 *range)
{
	const u32 *entry;

	do {
		if (cursor->position == table->buckets[1U << table->bits])
			return false;
		while (cursor->position == table->buckets[cursor->bucket + 1])
			cursor->bucket++;
		entry = &table->entries[cursor->position++];
	} while ((u8)*entry == BG_NO_LABEL);

	range->label = (u8)*entry;
	range->first = first_of(table, cursor->bucket, *entry);
	if (span_of(table, *entry) != open_span(table))
		range->last = range->first + span_of(table, *entry);
	else if (cursor->position == table->buckets[cursor->bucket + 1])
		range->last = bucket_end(table, range->first);
	else
		range->last = first_of(table, cursor->bucket, entry[1]) - 1;
	return true;
}
