// SPDX-License-Identifier: GPL-2.0
#include "ranges4.h"

#define LABEL_BITS 8
#define MAX_BITS 16 /* and so a u16 can count a bucket's entries */
#define ORDER_BITS 4
#define ENTRIES_PER_LINE 16

struct bucket {
	u16 *hints;
	u32 *entries;
	unsigned int order;
};

static u32 hint_words(unsigned int order)
{
	return (1U << order) / 2 + 1;
}

static struct bucket bucket_at(const struct bg_ranges4 *table, u32 number)
{
	unsigned int order = table->buckets[number] % (1U << ORDER_BITS);
	u32 *start = &table->words[table->buckets[number] >> ORDER_BITS];

	return (struct bucket){ (u16 *)start, start + hint_words(order),
				order };
}

static u16 *last_hint(struct bucket bucket)
{
	return &bucket.hints[1U << bucket.order];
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

/* No branch depends on an entry, since none could be predicted. */
static __always_inline const u32 *halve(const u32 *entry, u32 *count, u32 key)
{
	u32 half = *count / 2;
	const u32 *middle = entry + half;

	*count -= half;
	entry = *middle <= key ? middle : entry;
	/* Or gcc sees that the last step need not load again, and branches. */
	OPTIMIZER_HIDE_VAR(entry);
	return entry;
}

u8 bg_ranges4_find(const struct bg_ranges4 *table, u32 addr)
{
	struct bucket bucket = bucket_at(table, bucket_of(table, addr));
	u32 key = ~(~addr << table->bits);
	const u16 *hint = &bucket.hints[(u64)key << bucket.order >> 32];
	const u32 *entry = &bucket.entries[hint[0]];
	u32 count = hint[1] - hint[0] + 1;
	bool beyond;
	u32 span;

	__builtin_prefetch(entry + count / 4);
	__builtin_prefetch(entry + count - count / 4);
	while (count > 4)
		entry = halve(entry, &count, key);
	/* A step too many is harmless, and cheaper than a wrong guess. */
	entry = halve(entry, &count, key);
	entry = halve(entry, &count, key);

	span = span_of(table, *entry);
	beyond = ((key - *entry) >> table->bits > span) &
		 (span != table->open_span);
	return (*entry > key) | beyond ? BG_NO_LABEL : (u8)*entry;
}

/* Until there are words to write to, this only counts each bucket's entries. */
static void put_entry(struct bg_ranges4 *table, u32 addr, u32 span, u8 label)
{
	struct bucket bucket;

	if (!table->words) {
		table->buckets[bucket_of(table, addr)]++;
		return;
	}
	bucket = bucket_at(table, bucket_of(table, addr));
	*last_hint(bucket) = bucket.hints[0]++;
	bucket.entries[*last_hint(bucket)] = addr << table->bits |
					     span << LABEL_BITS | label;
}

static void put_range(struct bg_ranges4 *table,
		      const struct bloomgate_range4 *range, bool touches_next)
{
	u32 first = range->first, open = table->open_span, span;

	for (; bucket_end(table, first) < range->last;
	     first = bucket_end(table, first) + 1)
		put_entry(table, first, open, range->label);

	span = range->last - first > table->max_span ? open :
						       range->last - first;
	put_entry(table, first, span, range->label);
	if (span == open && !touches_next &&
	    range->last != bucket_end(table, first))
		put_entry(table, range->last + 1, open, BG_NO_LABEL);
}

static void put_ranges(struct bg_ranges4 *table,
		       const struct bloomgate_range4 *ranges, u32 count)
{
	u32 i;

	for (i = 0; i < count; i++) {
		put_range(table, &ranges[i],
			  i + 1 < count &&
				  ranges[i + 1].first == ranges[i].last + 1);
		bg_yield(i);
	}
}

/* Turns the counts into places. The empty buckets share the first. */
static void lay_out(struct bg_ranges4 *table, u32 ranges)
{
	/* A part for each entry of a small set, and for 32 of a large one. */
	unsigned int sparsity = clamp(fls(ranges) - 16, 0, 5);
	u32 i;

	table->nr_words = hint_words(0) + 1;
	for (i = 0; i < 1U << table->bits; i++) {
		u32 count = table->buckets[i];
		unsigned int order = min(fls((count - 1) >> sparsity), 15);

		if (!count)
			continue;
		table->buckets[i] = table->nr_words << ORDER_BITS | order;
		table->nr_words += hint_words(order) + count;
	}
}

static void put_hints(const struct bg_ranges4 *table, struct bucket bucket)
{
	u32 part, position = 0;

	for (part = 0; part < 1U << bucket.order; part++) {
		u32 key = (u64)part << 32 >> bucket.order |
			  ~(U32_MAX << table->bits);

		while (position < *last_hint(bucket) &&
		       bucket.entries[position + 1] <= key)
			position++;
		bucket.hints[part] = position;
	}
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
	table->buckets = bg_table_alloc(sizeof(u32) << table->bits);
	if (!table->buckets)
		return -ENOMEM;
	put_ranges(table, ranges, count);
	lay_out(table, count);
	table->words = bg_table_alloc(table->nr_words * sizeof(u32));
	if (!table->words)
		return -ENOMEM;

	table->words[hint_words(0)] = BG_NO_LABEL;
	put_ranges(table, ranges, count);
	for (i = 0; i < 1U << table->bits; i++) {
		put_hints(table, bucket_at(table, i));
		if (i % 64 == 0)
			cond_resched();
	}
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
	return bg_front_bytes(&table->front) +
	       ((1U << table->bits) + table->nr_words) * sizeof(u32);
}

/* Gives the ranges in order, split where they cross buckets. */
bool bg_ranges4_next(const struct bg_ranges4 *table, struct bg_cursor *cursor,
		     struct bloomgate_range4 *range)
{
	const u32 *entry;
	u32 start;

	do {
		struct bucket bucket;

		if (cursor->bucket >> table->bits)
			return false;
		bucket = bucket_at(table, cursor->bucket);
		start = cursor->bucket << (32 - table->bits);
		entry = &bucket.entries[cursor->position];
		if (cursor->position++ == *last_hint(bucket))
			*cursor = (struct bg_cursor){ .bucket = cursor->bucket +
								1 };
	} while ((u8)*entry == BG_NO_LABEL);

	range->label = (u8)*entry;
	range->first = start | *entry >> table->bits;
	if (span_of(table, *entry) != table->open_span)
		range->last = range->first + span_of(table, *entry);
	else if (!cursor->position)
		range->last = bucket_end(table, start);
	else
		range->last = (start | entry[1] >> table->bits) - 1;
	return true;
}
