// SPDX-License-Identifier: GPL-2.0
#include "keys/ranges.h"

#include "keys/sort.h"

/* Selects stand in for branches, which real lists would mispredict. */
PER_FAMILY void coalesce(struct buffer *ranges, enum family family)
{
	const size_t count = ranges_count(ranges, family);
	struct span open = ranges_at(ranges, 0, family);
	uint32_t *words = ranges->data;
	size_t closed = 0;

	for (size_t i = 1; i < count; i++) {
		const struct span next = ranges_at(ranges, i, family);
		const bool apart = number_gap(open.last, next.first);

		span_store(words + 2 * closed * family, open, family);
		closed += apart;
		open.first.high = apart ? next.first.high : open.first.high;
		open.first.low = apart ? next.first.low : open.first.low;
		open.last = number_max(open.last, next.last);
	}
	span_store(words + 2 * closed * family, open, family);
	ranges->size = (closed + 1) * span_size(family);
}

void ranges_coalesce(struct buffer *ranges, enum family family)
{
	if (!ranges->size)
		return;
	if (family == FAMILY_IPV4)
		coalesce(ranges, FAMILY_IPV4);
	else
		coalesce(ranges, FAMILY_IPV6);
}

int ranges_sort(struct buffer *ranges, enum family family)
{
	return sort_records(ranges->data, ranges_count(ranges, family),
			    2 * (size_t)family, family);
}

int ranges_merge(struct buffer *ranges, enum family family)
{
	if (ranges_sort(ranges, family))
		return -ENOMEM;
	ranges_coalesce(ranges, family);
	return 0;
}

PER_FAMILY bool are_valid(const struct buffer *ranges, enum family family,
			  bool merged)
{
	bool valid = ranges->size % span_size(family) == 0;

	for (size_t i = 0; i < ranges_count(ranges, family); i++) {
		const struct span span = ranges_at(ranges, i, family);

		valid &= !number_less(span.last, span.first);
		if (merged && i)
			valid &= number_gap(
				ranges_at(ranges, i - 1, family).last,
				span.first);
	}
	return valid;
}

bool ranges_are_valid(const struct buffer *ranges, enum family family,
		      bool merged)
{
	return family == FAMILY_IPV4 ? are_valid(ranges, FAMILY_IPV4, merged) :
				       are_valid(ranges, FAMILY_IPV6, merged);
}

/* The first range from @index on that does not end before @address. */
PER_FAMILY size_t seek(const struct buffer *ranges, size_t index,
		       struct number address, enum family family)
{
	const size_t count = ranges_count(ranges, family);
	size_t step = 1, end;

	/* Gallop first: the answer is usually near. */
	for (end = index; end < count; end += step, step *= 2) {
		if (!number_less(ranges_at(ranges, end, family).last, address))
			break;
		index = end + 1;
	}
	if (end > count)
		end = count;
	while (index < end) {
		const size_t middle = index + (end - index) / 2;

		if (number_less(ranges_at(ranges, middle, family).last,
				address))
			index = middle + 1;
		else
			end = middle;
	}
	return index;
}

/* Adds what the ranges of @holes from @index on leave of @span. */
PER_FAMILY int add_rest(struct span span, const struct buffer *holes,
			size_t index, enum family family, struct buffer *out)
{
	for (; index < ranges_count(holes, family); index++) {
		const struct span hole = ranges_at(holes, index, family);
		const struct span before = { span.first,
					     number_previous(hole.first) };

		if (number_less(span.last, hole.first))
			break;
		if (number_less(span.first, hole.first) &&
		    ranges_add(out, before, family))
			return -ENOMEM;
		if (!number_less(hole.last, span.last))
			return 0;
		span.first = number_next(hole.last);
	}
	return ranges_add(out, span, family);
}

PER_FAMILY int subtract(const struct buffer *a, const struct buffer *b,
			enum family family, struct buffer *out)
{
	size_t hole = 0;

	if (buffer_reserve(out, a->size))
		return -ENOMEM;
	for (size_t i = 0; i < ranges_count(a, family); i++) {
		const struct span span = ranges_at(a, i, family);

		hole = seek(b, hole, span.first, family);
		if (add_rest(span, b, hole, family, out))
			return -ENOMEM;
	}
	return 0;
}

int ranges_subtract(const struct buffer *a, const struct buffer *b,
		    enum family family, struct buffer *out)
{
	return family == FAMILY_IPV4 ? subtract(a, b, FAMILY_IPV4, out) :
				       subtract(a, b, FAMILY_IPV6, out);
}

int ranges_intersect(const struct buffer *a, const struct buffer *b,
		     enum family family, struct buffer *out)
{
	size_t i = 0, j = 0;

	while (i < ranges_count(a, family) && j < ranges_count(b, family)) {
		const struct span x = ranges_at(a, i, family);
		const struct span y = ranges_at(b, j, family);
		const struct span both = { number_max(x.first, y.first),
					   number_min(x.last, y.last) };

		if (!number_less(both.last, both.first) &&
		    ranges_add(out, both, family))
			return -ENOMEM;
		if (number_less(x.last, y.last))
			i = seek(a, i + 1, y.first, family);
		else
			j = seek(b, j + 1, x.first, family);
	}
	return 0;
}

bool ranges_overlap(const struct buffer *ranges, struct span span,
		    enum family family)
{
	const size_t index = seek(ranges, 0, span.first, family);

	return index < ranges_count(ranges, family) &&
	       !number_less(span.last, ranges_at(ranges, index, family).first);
}
