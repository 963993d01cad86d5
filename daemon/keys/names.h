/* SPDX-License-Identifier: GPL-2.0 */
/* Buffers of struct bloomgate_name: the name half of struct keys. */
#ifndef KEYS_NAMES_H
#define KEYS_NAMES_H

#include "keys/keys.h"

static inline size_t name_size(const struct bloomgate_name *name)
{
	return sizeof(*name) + name_length(name);
}

static inline struct bloomgate_name *names_at(const struct buffer *names,
					      size_t offset)
{
	return (struct bloomgate_name *)((char *)names->data + offset);
}

size_t names_count(const struct buffer *names);
bool names_are_valid(const struct buffer *names, bool merged);

/* Sorts, and keeps once, with its lowest label, what stands @copies times. */
int names_merge(struct buffer *names, size_t copies);

/* Appends the merged names of @a that @b holds, or with !@held does not. */
int names_select(const struct buffer *a, const struct buffer *b, bool held,
		 struct buffer *out);

#endif
