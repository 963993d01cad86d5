// SPDX-License-Identifier: GPL-2.0
#include "keys/keys.h"

#include "keys/names.h"
#include "keys/ranges.h"

int keys_add_range(struct keys *keys, const struct range *range)
{
	if (range->family == FAMILY_IPV4)
		return ranges_add(&keys->v4, span_of(range), FAMILY_IPV4);
	return ranges_add(&keys->v6, span_of(range), FAMILY_IPV6);
}

int keys_add_name(struct keys *keys, const char *name, size_t length)
{
	struct bloomgate_name *added;

	if (buffer_reserve(&keys->names, sizeof(*added) + length))
		return -ENOMEM;
	added = names_at(&keys->names, keys->names.size);
	added->label = 0;
	added->last = length - 1;
	memcpy(added->text, name, length);
	keys->names.size += name_size(added);
	return 0;
}

int keys_append(struct keys *keys, const struct keys *more)
{
	if (buffer_append(&keys->v4, more->v4.data, more->v4.size) ||
	    buffer_append(&keys->v6, more->v6.data, more->v6.size))
		return -ENOMEM;
	return buffer_append(&keys->names, more->names.data, more->names.size);
}

int keys_merge(struct keys *keys)
{
	if (ranges_merge(&keys->v4, FAMILY_IPV4) ||
	    ranges_merge(&keys->v6, FAMILY_IPV6))
		return -ENOMEM;
	return names_merge(&keys->names, 1);
}

void keys_free(struct keys *keys)
{
	buffer_free(&keys->v4);
	buffer_free(&keys->v6);
	buffer_free(&keys->names);
}

static bool are_valid(const struct keys *keys, bool merged)
{
	return ranges_are_valid(&keys->v4, FAMILY_IPV4, merged) &&
	       ranges_are_valid(&keys->v6, FAMILY_IPV6, merged) &&
	       names_are_valid(&keys->names, merged);
}

bool keys_are_valid(const struct keys *keys)
{
	return are_valid(keys, false);
}

bool keys_are_merged(const struct keys *keys)
{
	return are_valid(keys, true);
}

size_t keys_range_count(const struct keys *keys)
{
	return ranges_count(&keys->v4, FAMILY_IPV4) +
	       ranges_count(&keys->v6, FAMILY_IPV6);
}

void keys_range_at(const struct keys *keys, size_t index, struct range *range)
{
	const size_t v4_count = ranges_count(&keys->v4, FAMILY_IPV4);

	if (index < v4_count)
		range_set(range, FAMILY_IPV4,
			  ranges_at(&keys->v4, index, FAMILY_IPV4));
	else
		range_set(range, FAMILY_IPV6,
			  ranges_at(&keys->v6, index - v4_count, FAMILY_IPV6));
}

const struct bloomgate_name *keys_next_name(const struct keys *keys,
					    const struct bloomgate_name *name)
{
	size_t offset = 0;

	if (name)
		offset = (const char *)name - (const char *)keys->names.data +
			 name_size(name);
	return offset < keys->names.size ? names_at(&keys->names, offset) :
					   NULL;
}

/* The keys of @a that @b holds, or with !@held does not. */
static int select_keys(const struct keys *a, const struct keys *b, bool held,
		       struct keys *out)
{
	typeof(ranges_subtract) *select_ranges = held ? ranges_intersect :
							ranges_subtract;

	*out = (struct keys){ 0 };
	if (select_ranges(&a->v4, &b->v4, FAMILY_IPV4, &out->v4) ||
	    select_ranges(&a->v6, &b->v6, FAMILY_IPV6, &out->v6) ||
	    names_select(&a->names, &b->names, held, &out->names)) {
		keys_free(out);
		return -ENOMEM;
	}
	return 0;
}

int keys_subtract(const struct keys *a, const struct keys *b, struct keys *out)
{
	return select_keys(a, b, false, out);
}

int keys_intersect(const struct keys *a, const struct keys *b, struct keys *out)
{
	return select_keys(a, b, true, out);
}

void keys_count(const struct keys *keys, struct keys_count *count)
{
	const struct range4 *v4 = keys->v4.data;

	*count = (struct keys_count){
		.v4_ranges = ranges_count(&keys->v4, FAMILY_IPV4),
		.v6_ranges = ranges_count(&keys->v6, FAMILY_IPV6),
		.names = names_count(&keys->names),
	};
	for (size_t i = 0; i < count->v4_ranges; i++)
		count->v4_addresses += (uint64_t)v4[i].last - v4[i].first + 1;
	for (size_t i = 0; i < count->v6_ranges; i++) {
		const struct span span = ranges_at(&keys->v6, i, FAMILY_IPV6);
		const struct number width = number_minus(span.last, span.first);

		count->v6_addresses +=
			(double)width.high * 0x1p64 + (double)width.low + 1;
	}
}

bool keys_overlap(const struct keys *keys, const struct range *range)
{
	return ranges_overlap(range->family == FAMILY_IPV4 ? &keys->v4 :
							     &keys->v6,
			      span_of(range), range->family);
}

bool keys_hold_name(const struct keys *keys, const char *name, size_t length)
{
	const struct bloomgate_name *held = NULL;

	while ((held = keys_next_name(keys, held)))
		if (name_length(held) == length &&
		    !memcmp(held->text, name, length))
			return true;
	return false;
}
