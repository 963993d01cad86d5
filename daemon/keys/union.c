// SPDX-License-Identifier: GPL-2.0
/*
 * The ranges of all lists are visited in the order of their starts. They are
 * gathered and sorted one first octet at a time, which keeps the work in the
 * cache and the extra memory small.
 *
 * To label them, a sweep remembers which lists have a range open and where each
 * ends. Whatever lies before the next start goes to the first open list:
 *
 *	list 0        [---]
 *	list 1    [-----------]   [--]
 *	result    1111000001111   1111
 */
#include "keys/union.h"

#include <stdlib.h>

#include "keys/names.h"
#include "keys/ranges.h"
#include "keys/sort.h"

#define LABEL_WORDS ((BLOOMGATE_MAX_LISTS + 63) / 64)

struct lists {
	const struct keys *const *keys;
	size_t count;
};

struct sweep {
	struct buffer *out;
	bool begun;
	struct number position; /* the first address that is not yet labelled */
	struct number reach; /* the furthest end so far */
	uint64_t open[LABEL_WORDS];
	struct number ends[BLOOMGATE_MAX_LISTS];
};

/* The words of a labelled range, as the uapi lays them out. */
PER_FAMILY size_t stride_of(enum family family)
{
	return 2 * (size_t)family + 1;
}

PER_FAMILY int add_labelled(struct buffer *out, struct span span,
			    uint32_t label, enum family family)
{
	uint32_t record[SORT_MAX_STRIDE];

	span_store(record, span, family);
	record[stride_of(family) - 1] = label;
	return buffer_append(out, record, stride_of(family) * sizeof(*record));
}

/* Fills @slice with the sorted ranges that start in @octet. */
PER_FAMILY int gather(struct lists lists, size_t *cursors, uint32_t octet,
		      enum family family, struct buffer *slice)
{
	const size_t size = stride_of(family) * sizeof(uint32_t);

	slice->size = 0;
	for (size_t list = 0; list < lists.count; list++) {
		const struct keys *keys = lists.keys[list];
		const struct buffer *ranges =
			family == FAMILY_IPV4 ? &keys->v4 : &keys->v6;
		const uint32_t *words = ranges->data;
		size_t i = cursors[list];

		for (; i < ranges_count(ranges, family) &&
		       words[2 * i * family] >> 24 == octet;
		     i++)
			if (add_labelled(slice, ranges_at(ranges, i, family),
					 list, family))
				return -ENOMEM;
		cursors[list] = i;
	}
	return sort_records(slice->data, slice->size / size, stride_of(family),
			    family);
}

PER_FAMILY int emit(struct buffer *out, struct span span, uint32_t label,
		    enum family family)
{
	if (out->size) {
		uint32_t *last = (uint32_t *)buffer_end(out) - 1 - family;

		if (last[family] == label &&
		    !number_gap(number_load(last, family), span.first)) {
			number_store(last, span.last, family);
			return 0;
		}
	}
	return add_labelled(out, span, label, family);
}

/* Labels everything that is open, up to and including @limit. */
PER_FAMILY int label_until(struct sweep *sweep, struct number limit,
			   enum family family)
{
	for (unsigned int word = 0; word < LABEL_WORDS; word++) {
		uint64_t *open = &sweep->open[word];

		for (; *open; *open &= *open - 1) {
			const uint32_t label =
				64 * word + __builtin_ctzll(*open);
			const struct span span = {
				sweep->position,
				number_min(sweep->ends[label], limit),
			};

			if (number_less(span.last, span.first))
				continue;
			if (emit(sweep->out, span, label, family))
				return -ENOMEM;
			if (number_equal(span.last, limit))
				return 0;
			sweep->position = number_next(span.last);
		}
	}
	return 0;
}

PER_FAMILY int visit_to_label(struct sweep *sweep, struct span span,
			      uint32_t label, enum family family)
{
	if (number_less(sweep->position, span.first) &&
	    label_until(sweep, number_previous(span.first), family))
		return -ENOMEM;
	sweep->position = span.first;
	sweep->open[label / 64] |= 1ULL << label % 64;
	sweep->ends[label] = span.last;
	return 0;
}

/* A list never overlaps itself, so what starts within reach is shared. */
PER_FAMILY int visit_to_share(struct sweep *sweep, struct span span,
			      enum family family)
{
	const struct span shared = { span.first,
				     number_min(span.last, sweep->reach) };
	const bool overlaps = sweep->begun &&
			      !number_less(shared.last, shared.first);

	sweep->begun = true;
	sweep->reach = number_max(sweep->reach, span.last);
	return overlaps ? ranges_add(sweep->out, shared, family) : 0;
}

PER_FAMILY int sweep_ranges(struct lists lists, bool label, enum family family,
			    struct buffer *out)
{
	const size_t stride = stride_of(family);
	size_t *cursors = calloc(lists.count + 1, sizeof(*cursors));
	struct sweep sweep = { .out = out };
	struct buffer slice = { 0 };
	int err = cursors ? 0 : -ENOMEM;

	for (uint32_t octet = 0; !err && octet <= UINT8_MAX; octet++) {
		err = gather(lists, cursors, octet, family, &slice);
		for (size_t at = 0; !err && at < slice.size / sizeof(uint32_t);
		     at += stride) {
			const uint32_t *record = (uint32_t *)slice.data + at;
			const struct span span = span_load(record, family);

			err = label ? visit_to_label(&sweep, span,
						     record[stride - 1],
						     family) :
				      visit_to_share(&sweep, span, family);
		}
	}
	if (!err && label)
		err = label_until(&sweep, number_ones(family_bits(family)),
				  family);
	buffer_free(&slice);
	free(cursors);
	return err;
}

static int sweep_names(struct lists lists, bool label, struct buffer *out)
{
	for (size_t list = 0; list < lists.count; list++) {
		const struct buffer *names = &lists.keys[list]->names;
		size_t at = out->size;

		if (buffer_append(out, names->data, names->size))
			return -ENOMEM;
		for (; label && at < out->size;
		     at += name_size(names_at(out, at)))
			names_at(out, at)->label = list;
	}
	return names_merge(out, label ? 1 : 2);
}

/* With @label, @out holds labelled records; otherwise, what lists share. */
PER_FAMILY int sweep_keys(struct lists lists, bool label, struct keys *out)
{
	*out = (struct keys){ 0 };
	if (sweep_ranges(lists, label, FAMILY_IPV4, &out->v4) ||
	    sweep_ranges(lists, label, FAMILY_IPV6, &out->v6) ||
	    sweep_names(lists, label, &out->names)) {
		keys_free(out);
		return -ENOMEM;
	}
	return 0;
}

int union_label(const struct keys *const lists[], size_t count,
		struct labelled *out)
{
	struct keys all;
	const int err = sweep_keys((struct lists){ lists, count }, true, &all);

	*out = (struct labelled){
		.v4 = all.v4.data,
		.v6 = all.v6.data,
		.names = all.names.data,
		.v4_count = all.v4.size / sizeof(*out->v4),
		.v6_count = all.v6.size / sizeof(*out->v6),
		.name_count = names_count(&all.names),
		.name_bytes = all.names.size,
	};
	return err;
}

void labelled_free(struct labelled *labelled)
{
	free(labelled->v4);
	free(labelled->v6);
	free(labelled->names);
	*labelled = (struct labelled){ 0 };
}

int union_shared(const struct keys *const lists[], size_t count,
		 struct keys *out)
{
	const int err =
		sweep_keys((struct lists){ lists, count }, false, out) ?:
			keys_merge(out);

	if (err)
		keys_free(out);
	return err;
}
