// SPDX-License-Identifier: GPL-2.0
#include "ranges6.h"

#define FANOUT 8

static struct bg_addr first_of(const struct bg_ranges6 *table, size_t position)
{
	return (struct bg_addr){ table->tree[position],
				 table->ranges[position].first_low };
}

/* The answer is one of these eight, so their misses overlap with the leaf's. */
static __always_inline void prefetch_leaf(const struct bg_ranges6 *table,
					  size_t position)
{
	__builtin_prefetch(&table->labels[position]);
	__builtin_prefetch(&table->ranges[position + 1]);
	__builtin_prefetch(&table->ranges[position + FANOUT / 2]);
	__builtin_prefetch(&table->ranges[position + FANOUT - 2]);
}

/* The last range that starts in the /64 of @high or before it, or else 0. */
static size_t descend(const struct bg_ranges6 *table, u64 high)
{
	size_t position = 0;
	u32 level;

	/* Nodes are padded with this value, which must not count. */
	if (unlikely(high == U64_MAX))
		return table->count - 1;
	for (level = table->depth; level--;) {
		const u64 *node;

		position *= FANOUT;
		node = &table->tree[table->levels[level] + position];
		if (!level)
			prefetch_leaf(table, position);
		position += (node[1] <= high) + (node[2] <= high) +
			    (node[3] <= high) + (node[4] <= high) +
			    (node[5] <= high) + (node[6] <= high) +
			    (node[7] <= high);
	}
	return position;
}

/* The last range before @after that starts at or before @addr, or else 0. */
static size_t step_back(const struct bg_ranges6 *table, size_t after,
			struct bg_addr addr)
{
	size_t step = 1, position;

	for (;
	     step < after && bg_addr_less(addr, first_of(table, after - step));
	     step *= 2)
		after -= step;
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
	size_t position;

	if (!table->count)
		return BG_NO_LABEL;
	position = descend(table, addr.high);
	if (bg_addr_less(addr, first_of(table, position))) {
		position = step_back(table, position, addr);
		if (bg_addr_less(addr, first_of(table, position)))
			return BG_NO_LABEL;
	}
	if (bg_addr_less(table->ranges[position].last, addr))
		return BG_NO_LABEL;
	return table->labels[position];
}

static void plan_levels(struct bg_ranges6 *table)
{
	u32 nodes = table->count;

	do {
		nodes = DIV_ROUND_UP(nodes, FANOUT);
		table->levels[table->depth + 1] =
			table->levels[table->depth] + nodes * FANOUT;
		table->depth++;
	} while (nodes > 1);
}

static void fill_levels(struct bg_ranges6 *table)
{
	u32 at = table->count, below = 0, level;

	for (level = 0; level < table->depth; level++) {
		for (; below < table->levels[level]; below += FANOUT) {
			table->tree[at++] = table->tree[below];
			bg_yield(at);
		}
		while (at < table->levels[level + 1])
			table->tree[at++] = U64_MAX;
	}
}

static struct bg_span span_at(const void *ranges, u32 position)
{
	const struct bg_ranges6 *table = ranges;

	return (struct bg_span){ table->tree[position],
				 table->ranges[position].last.high };
}

int bg_ranges6_build(struct bg_ranges6 *table,
		     const struct bloomgate_range6 *ranges, u32 count)
{
	u32 i;

	memset(table, 0, sizeof(*table));
	table->count = count;
	plan_levels(table);
	table->tree = bg_table_alloc(table->levels[table->depth] * sizeof(u64));
	table->ranges = bg_table_alloc(count * sizeof(*table->ranges));
	table->labels = bg_table_alloc(count);
	if (!table->tree || !table->ranges || !table->labels)
		return -ENOMEM;

	for (i = 0; i < count; i++) {
		struct bg_addr first = bg_addr_from_words(ranges[i].first);

		table->tree[i] = first.high;
		table->ranges[i].first_low = first.low;
		table->ranges[i].last = bg_addr_from_words(ranges[i].last);
		table->labels[i] = ranges[i].label;
		bg_yield(i);
	}
	fill_levels(table);
	return bg_front_build(&table->front, false, table, count, span_at);
}

void bg_ranges6_destroy(struct bg_ranges6 *table)
{
	bg_front_destroy(&table->front);
	kvfree(table->tree);
	kvfree(table->ranges);
	kvfree(table->labels);
}

size_t bg_ranges6_bytes(const struct bg_ranges6 *table)
{
	return bg_front_bytes(&table->front) +
	       table->levels[table->depth] * sizeof(u64) +
	       table->count * (sizeof(*table->ranges) + 1);
}

void bg_ranges6_get(const struct bg_ranges6 *table, u32 position,
		    struct bloomgate_range6 *range)
{
	bg_addr_to_words(first_of(table, position), range->first);
	bg_addr_to_words(table->ranges[position].last, range->last);
	range->label = table->labels[position];
}
