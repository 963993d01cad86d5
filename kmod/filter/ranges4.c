// SPDX-License-Identifier: GPL-2.0
#include "ranges4.h"

#define LABEL_BITS 8
#define MAX_BITS 16 /* and so a u16 can count a bucket's entries */
#define ORDER_BITS 4
#define CROWDED 64 /* entries */
#define ENTRIES_PER_LINE 16

struct bucket {
	u32 *start, *end;
	unsigned int order;
};

static struct bucket bucket_at(const struct bg_ranges4 *table, u32 number)
{
	const u32 *bucket = &table->buckets[number];

	return (struct bucket){ &table->words[bucket[0] >> ORDER_BITS],
				&table->words[bucket[1] >> ORDER_BITS],
				bucket[0] % (1U << ORDER_BITS) };
}

static u32 hint_words(unsigned int order)
{
	return order ? (1U << order) / 2 + 1 : 0;
}

static u32 bucket_of(const struct bg_ranges4 *table, u32 addr)
{
	return addr >> (32 - table->bits);
}

static u32 bucket_end(const struct bg_ranges4 *table, u32 addr)
{
	return addr | U32_MAX >> table->bits;
}

static u32 span_of(const struct bg_ranges4 *table, u32 entry)
{
	return entry >> LABEL_BITS & table->max_span;
}

u8 bg_ranges4_find(const struct bg_ranges4 *table, u32 addr)
{
	struct bucket bucket = bucket_at(table, bucket_of(table, addr));
	u32 key = ~(~addr << table->bits), count = bucket.end - bucket.start;
	const u32 *entry = bucket.start, *guess;
	bool beyond;
	u32 span;

	if (bucket.order) {
		const u16 *hint =
			(const u16 *)entry + (key >> (32 - bucket.order));

		entry += hint_words(bucket.order) + hint[0];
		count = hint[1] - hint[0] + 1;
	} else if (!count) {
		return BG_NO_LABEL;
	}
	/* Were the entries spread evenly, the search would end about here. */
	guess = entry + ((u64)count * (key << bucket.order) >> 32);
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
		 (span != table->open_span);
	return (*entry > key) | beyond ? BG_NO_LABEL : (u8)*entry;
}

/*
 * Until there are words to write to, this only counts each bucket's entries.
 * Then *@next follows the latest entry, and so lies before a new bucket's first.
 */
static void put_entry(struct bg_ranges4 *table, u32 **next, u32 addr, u32 span,
		      u8 label)
{
	struct bucket bucket;

	if (!table->words) {
		table->buckets[bucket_of(table, addr)]++;
		return;
	}
	bucket = bucket_at(table, bucket_of(table, addr));
	*next = max(*next, bucket.start + hint_words(bucket.order));
	*(*next)++ = addr << table->bits | span << LABEL_BITS | label;
}

static void put_range(struct bg_ranges4 *table, u32 **next,
		      const struct bloomgate_range4 *range, bool touches_next)
{
	u32 first = range->first, open = table->open_span, span;

	for (; bucket_end(table, first) < range->last;
	     first = bucket_end(table, first) + 1)
		put_entry(table, next, first, open, range->label);

	span = range->last - first > table->max_span ? open :
						       range->last - first;
	put_entry(table, next, first, span, range->label);
	if (span == open && !touches_next &&
	    range->last != bucket_end(table, first))
		put_entry(table, next, range->last + 1, open, BG_NO_LABEL);
}

static void put_ranges(struct bg_ranges4 *table,
		       const struct bloomgate_range4 *ranges, u32 count)
{
	u32 i, *next = table->words;

	for (i = 0; i < count; i++) {
		put_range(table, &next, &ranges[i],
			  i + 1 < count &&
				  ranges[i + 1].first == ranges[i].last + 1);
		bg_yield(i);
	}
}

/* Turns the counts into places. Returns how many words they take. */
static u32 lay_out(struct bg_ranges4 *table, u32 ranges)
{
	/* A part for each entry of a small set, and for 32 of a large one. */
	unsigned int sparsity = clamp(fls(ranges) - 16, 0, 5);
	u32 i, words = 0;

	for (i = 0; i <= 1U << table->bits; i++) {
		u32 count = table->buckets[i];
		u32 parts = count > CROWDED ? (count - 1) >> sparsity : 0;
		unsigned int order = min(fls(parts), 15);

		table->buckets[i] = words << ORDER_BITS | order;
		words += hint_words(order) + count;
	}
	return words;
}

static void put_hints(const struct bg_ranges4 *table, struct bucket bucket)
{
	const u32 *entries = bucket.start + hint_words(bucket.order);
	u32 part, position = 0, last = bucket.end - entries - 1;
	u16 *hints = (u16 *)bucket.start;

	for (part = 0; part < 1U << bucket.order; part++) {
		u32 key = part << (32 - bucket.order) |
			  ~(U32_MAX << table->bits);

		while (position < last && entries[position + 1] <= key)
			position++;
		hints[part] = position;
	}
	hints[part] = last;
	cond_resched();
}

static struct bg_span span_at(const void *ranges, u32 position)
{
	const struct bloomgate_range4 *range = ranges;

	return (struct bg_span){ bg_point4(range[position].first),
				 bg_point4(range[position].last) };
}

int bg_ranges4_build(struct bg_ranges4 *table,
		     const struct bloomgate_range4 *ranges, u32 count)
{
	u32 i;

	memset(table, 0, sizeof(*table));
	table->bits = clamp(fls(count), LABEL_BITS, MAX_BITS);
	table->max_span = (1U << (table->bits - LABEL_BITS)) - 1;
	/* The largest is that of a prefix, and too common to give up. */
	table->open_span = table->max_span - (table->max_span > 1);
	table->buckets =
		bg_table_alloc(((1U << table->bits) + 1) * sizeof(u32));
	if (!table->buckets)
		return -ENOMEM;
	put_ranges(table, ranges, count);
	table->words = bg_table_alloc(lay_out(table, count) * sizeof(u32));
	if (!table->words)
		return -ENOMEM;
	put_ranges(table, ranges, count);
	for (i = 0; i < 1U << table->bits; i++)
		if (bucket_at(table, i).order)
			put_hints(table, bucket_at(table, i));
	return bg_front_build(&table->front, true, ranges, count, span_at);
}

void bg_ranges4_destroy(struct bg_ranges4 *table)
{
	bg_front_destroy(&table->front);
	kvfree(table->buckets);
	kvfree(table->words);
}

size_t bg_ranges4_bytes(const struct bg_ranges4 *table)
{
	u32 nr_buckets = 1U << table->bits;

	return bg_front_bytes(&table->front) +
	       (nr_buckets + 1 + (table->buckets[nr_buckets] >> ORDER_BITS)) *
		       sizeof(u32);
}

/* Gives the ranges in order, split where they cross buckets. */
bool bg_ranges4_next(const struct bg_ranges4 *table, struct bg_cursor *cursor,
		     struct bloomgate_range4 *range)
{
	struct bucket bucket;
	const u32 *entry;
	u32 start;

	do {
		if (cursor->bucket >> table->bits)
			return false;
		bucket = bucket_at(table, cursor->bucket);
		entry = bucket.start + hint_words(bucket.order) +
			cursor->position++;
		if (entry == bucket.end)
			*cursor = (struct bg_cursor){ cursor->bucket + 1, 0 };
	} while (entry == bucket.end || (u8)*entry == BG_NO_LABEL);

	start = cursor->bucket << (32 - table->bits);
	range->label = (u8)*entry;
	range->first = start | *entry >> table->bits;
	if (span_of(table, *entry) != table->open_span)
		range->last = range->first + span_of(table, *entry);
	else if (entry + 1 == bucket.end)
		range->last = bucket_end(table, start);
	else
		range->last = (start | entry[1] >> table->bits) - 1;
	return true;
}
