// SPDX-License-Identifier: GPL-2.0
#include "ranges6.h"

#define FANOUT 8

static struct bg_addr first_of(const struct bg_ranges6 *table, size_t position)
{
	struct bg_addr first = { .high = table->tree[position] };

	memcpy(&first.low, table->entries[position].low, sizeof(first.low));
	return first;
}

/* The answer is one of these eight, so their misses overlap with the leaf's. */
static __always_inline void prefetch_leaf(const struct bg_ranges6 *table,
					  size_t position)
{
	__builtin_prefetch(&table->entries[position]);
	__builtin_prefetch(&table->entries[position + FANOUT - 1].label);
}

/* The last entry that starts in the /64 of @high or before it. */
static size_t descend(const struct bg_ranges6 *table, u64 high)
{
	size_t position = 0;
	u32 level;

	/* Nodes are padded with this value, which must not count. */
	if (unlikely(high == U64_MAX))
		return table->count - 1;
	for (level = table->depth; level--;) {
		const u64 *node = table->levels[level] + position * FANOUT;
		size_t left, right;

		if (!level)
			prefetch_leaf(table, position * FANOUT);
		left = position * FANOUT + (node[1] <= high) +
		       (node[2] <= high) + (node[3] <= high) +
		       (node[4] <= high);
		right = (size_t)(node[5] <= high) + (node[6] <= high) +
			(node[7] <= high);
		/* Or gcc makes one long chain of the two sums. */
		OPTIMIZER_HIDE_VAR(left);
		position = left + right;
	}
	return position;
}

/* The last entry before @after that starts at or before @addr. */
static size_t step_back(const struct bg_ranges6 *table, size_t after,
			struct bg_addr addr)
{
	size_t step = 1, position;

	while (step < after &&
	       bg_addr_less(addr, first_of(table, after - step))) {
		after -= step;
		step *= 2;
	}
	position = after - min(step, after);
	while (after - position > 1) {
		size_t middle = position + (after - position) / 2;

		if (bg_addr_less(addr, first_of(table, middle)))
			after = middle;
		else
			position = middle;
	}
	return position;
}

u8 bg_ranges6_find(const struct bg_ranges6 *table, struct bg_addr addr)
{
	size_t position = descend(table, addr.high);
	const struct bg_entry6 *entry;

	if (unlikely(bg_addr_less(addr, first_of(table, position))))
		position = step_back(table, position, addr);
	entry = &table->entries[position];
	if (!bg_addr_shares(addr, first_of(table, position), entry->length))
		return BG_NO_LABEL;
	return entry->label;
}

/* Until there is a tree to write to, this only counts the entries. */
static void put_entry(struct bg_ranges6 *table, struct bg_addr addr, u8 length,
		      u8 label)
{
	if (table->tree) {
		struct bg_entry6 *entry = &table->entries[table->count];

		table->tree[table->count] = addr.high;
		memcpy(entry->low, &addr.low, sizeof(addr.low));
		entry->length = length;
		entry->label = label;
	}
	bg_yield(table->count++);
}

/* Of the prefix that is just this range, or else 0. */
static u8 length_of(struct bg_addr first, struct bg_addr last)
{
	struct bg_addr differ = { first.high ^ last.high,
				  first.low ^ last.low };
	u8 length = differ.high ? 64 - fls64(differ.high) :
				  128 - fls64(differ.low);
	struct bg_addr mask = bg_netmask(length);

	if ((first.high | ~last.high) & ~mask.high ||
	    (first.low | ~last.low) & ~mask.low)
		return 0;
	return length;
}

static void put_ranges(struct bg_ranges6 *table,
		       const struct bloomgate_range6 *ranges, u32 count)
{
	struct bg_addr gap = {}; /* the address after the latest range */
	bool open = true;
	u32 i;

	table->count = 0;
	for (i = 0; i < count; i++) {
		struct bg_addr first = bg_addr_from_words(ranges[i].first);
		struct bg_addr last = bg_addr_from_words(ranges[i].last);
		u8 length = length_of(first, last);

		if (open && bg_addr_less(gap, first))
			put_entry(table, gap, 0, BG_NO_LABEL);
		put_entry(table, first, length, ranges[i].label);
		gap = (struct bg_addr){ last.high + (last.low == U64_MAX),
					last.low + 1 };
		open = !length && (gap.high | gap.low);
	}
	if (open)
		put_entry(table, gap, 0, BG_NO_LABEL);
}

static u32 padded(u32 count)
{
	return DIV_ROUND_UP(count, FANOUT) * FANOUT;
}

static size_t tree_bytes(u32 count)
{
	size_t words = padded(count);

	for (; count > FANOUT; words += padded(count))
		count = padded(count) / FANOUT;
	return words * sizeof(u64);
}

static void put_levels(struct bg_ranges6 *table)
{
	u64 *level = table->tree, *above;
	u32 i, count = table->count;

	for (;; level = above) {
		table->levels[table->depth++] = level;
		for (; count % FANOUT; count++)
			level[count] = U64_MAX;
		if (count == FANOUT)
			return;
		above = level + count;
		count /= FANOUT;
		for (i = 0; i < count; i++) {
			above[i] = level[i * FANOUT];
			bg_yield(i);
		}
	}
}

static struct bg_span span_at(const void *ranges, u32 position)
{
	const struct bloomgate_range6 *range = ranges;

	range += position;
	return (struct bg_span){ bg_addr_from_words(range->first).high,
				 bg_addr_from_words(range->last).high };
}

int bg_ranges6_build(struct bg_ranges6 *table,
		     const struct bloomgate_range6 *ranges, u32 count)
{
	memset(table, 0, sizeof(*table));
	put_ranges(table, ranges, count);
	table->tree = bg_table_alloc(tree_bytes(table->count));
	table->entries = bg_table_alloc(table->count * sizeof(*table->entries));
	if (!table->tree || !table->entries)
		return -ENOMEM;
	put_ranges(table, ranges, count);
	put_levels(table);
	return bg_front_build(&table->front, false, ranges, count, span_at);
}

void bg_ranges6_destroy(struct bg_ranges6 *table)
{
	bg_front_destroy(&table->front);
	kvfree(table->tree);
	kvfree(table->entries);
}

size_t bg_ranges6_bytes(const struct bg_ranges6 *table)
{
	return bg_front_bytes(&table->front) + tree_bytes(table->count) +
	       table->count * sizeof(*table->entries);
}

/* Gives the ranges in order; *@position starts at 0. */
bool bg_ranges6_next(const struct bg_ranges6 *table, u64 *position,
		     struct bloomgate_range6 *range)
{
	const struct bg_entry6 *entry;
	struct bg_addr first, last, mask;

	do {
		if (*position == table->count)
			return false;
		first = first_of(table, *position);
		entry = &table->entries[(*position)++];
	} while (entry->label == BG_NO_LABEL);

	mask = bg_netmask(entry->length);
	last = (struct bg_addr){ first.high | ~mask.high,
				 first.low | ~mask.low };
	if (!entry->length && *position < table->count) {
		last = first_of(table, *position);
		last.high -= !last.low--;
	}
	bg_addr_to_words(first, range->first);
	bg_addr_to_words(last, range->last);
	range->label = entry->label;
	return true;
}
