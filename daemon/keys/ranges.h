/* SPDX-License-Identifier: GPL-2.0 */
/* Buffers of one family's ranges: the address half of struct keys. */
#ifndef KEYS_RANGES_H
#define KEYS_RANGES_H

#include "keys/buffer.h"
#include "keys/number.h"

PER_FAMILY size_t ranges_count(const struct buffer *ranges, enum family family)
{
	return ranges->size / span_size(family);
}

PER_FAMILY struct span ranges_at(const struct buffer *ranges, size_t index,
				 enum family family)
{
	const uint32_t *words = ranges->data;

	return span_load(words + 2 * index * family, family);
}

PER_FAMILY int ranges_add(struct buffer *ranges, struct span span,
			  enum family family)
{
	uint32_t words[2 * FAMILY_IPV6];

	span_store(words, span, family);
	return buffer_append(ranges, words, span_size(family));
}

/* To merge is to sort by start, then join what overlaps or touches. */
int ranges_merge(struct buffer *ranges, enum family family);
int ranges_sort(struct buffer *ranges, enum family family);
void ranges_coalesce(struct buffer *ranges, enum family family);

bool ranges_are_valid(const struct buffer *ranges, enum family family,
		      bool merged);

/* These take merged ranges, and append to @out. */
int ranges_subtract(const struct buffer *a, const struct buffer *b,
		    enum family family, struct buffer *out);
int ranges_intersect(const struct buffer *a, const struct buffer *b,
		     enum family family, struct buffer *out);
bool ranges_overlap(const struct buffer *ranges, struct span span,
		    enum family family);

#endif
