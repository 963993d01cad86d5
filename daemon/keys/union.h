/* SPDX-License-Identifier: GPL-2.0 */
/* Many merged lists at once. Functions return 0 or -ENOMEM, and set @out. */
#ifndef KEYS_UNION_H
#define KEYS_UNION_H

#include "keys/keys.h"

/* What a set's CHUNK messages carry. */
struct labelled {
	struct bloomgate_range4 *v4;
	struct bloomgate_range6 *v6;
	void *names; /* struct bloomgate_name, distinct and ascending */
	size_t v4_count;
	size_t v6_count;
	size_t name_count;
	size_t name_bytes;
};

/*
 * All that @lists hold, each key labelled with the position of the first list
 * to hold it. @count is at most BLOOMGATE_MAX_LISTS.
 */
int union_label(const struct keys *const lists[], size_t count,
		struct labelled *out);
void labelled_free(struct labelled *labelled);

/* The merged keys that at least two of @lists hold. */
int union_shared(const struct keys *const lists[], size_t count,
		 struct keys *out);

#endif
