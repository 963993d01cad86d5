// SPDX-License-Identifier: GPL-2.0
#include "keys/names.h"

#include <stdlib.h>

#include "keys/sort.h"

#define FEW_NAMES 8

/* Stands for a name while sorting, with four of its bytes as the key. */
struct handle {
	uint32_t key;
	uint32_t offset;
};

static int name_compare(const struct bloomgate_name *a,
			const struct bloomgate_name *b)
{
	const int order = memcmp(a->text, b->text,
				 name_length(a->last < b->last ? a : b));

	return order ? order : a->last - b->last;
}

size_t names_count(const struct buffer *names)
{
	size_t count = 0;

	for (size_t at = 0; at < names->size; count++)
		at += name_size(names_at(names, at));
	return count;
}

bool names_are_valid(const struct buffer *names, bool merged)
{
	const struct bloomgate_name *previous = NULL;

	for (size_t at = 0; at < names->size; at += name_size(previous)) {
		const struct bloomgate_name *name = names_at(names, at);
		const size_t left = names->size - at;

		if (left < sizeof(*name) || left < name_size(name))
			return false;
		if (merged && previous && name_compare(previous, name) >= 0)
			return false;
		previous = name;
	}
	return true;
}

static int compare_handles(const void *a, const void *b, void *names)
{
	const struct handle *x = a, *y = b;

	return name_compare(names_at(names, x->offset),
			    names_at(names, y->offset));
}

static uint32_t key_at(const struct bloomgate_name *name, size_t depth)
{
	uint32_t key = 0;

	for (size_t i = depth; i < depth + sizeof(key); i++)
		key = key << 8 | (i < name_length(name) ? name->text[i] : 0);
	return key;
}

/* Sorts names that agree in their first @depth bytes. */
/* NOLINTNEXTLINE(misc-no-recursion): a level for each four bytes of a name */
static int sort_handles(struct buffer *names, struct handle *handles,
			size_t count, size_t depth)
{
	for (size_t i = 0; i < count; i++)
		handles[i].key =
			key_at(names_at(names, handles[i].offset), depth);
	if (sort_records(&handles->key, count, 2, 1))
		return -ENOMEM;

	for (size_t first = 0, i = 1; i <= count; i++) {
		struct handle *run = handles + first;
		const size_t ties = i - first;

		if (i < count && handles[i].key == run->key)
			continue;
		first = i;
		/* Names that have ended and still tie are equal. */
		if (ties == 1 || !(run->key & 0xff))
			continue;
		if (ties <= FEW_NAMES)
			qsort_r(run, ties, sizeof(*run), compare_handles,
				names);
		else if (sort_handles(names, run, ties,
				      depth + sizeof(run->key)))
			return -ENOMEM;
	}
	return 0;
}

static int copy_distinct(struct buffer *names, const struct handle *handles,
			 size_t count, size_t copies, struct buffer *out)
{
	for (size_t first = 0, i; first < count; first = i) {
		const struct bloomgate_name *best =
			names_at(names, handles[first].offset);

		for (i = first + 1; i < count; i++) {
			const struct bloomgate_name *name =
				names_at(names, handles[i].offset);

			if (name_compare(best, name))
				break;
			if (name->label < best->label)
				best = name;
		}
		if (i - first >= copies &&
		    buffer_append(out, best, name_size(best)))
			return -ENOMEM;
	}
	return 0;
}

int names_merge(struct buffer *names, size_t copies)
{
	struct buffer merged = { 0 };
	struct handle *handles;
	size_t count;
	int err;

	if (copies == 1 && names_are_valid(names, true))
		return 0;
	count = names_count(names);
	if (!count)
		return 0;
	if (names->size > UINT32_MAX)
		return -ENOMEM;
	handles = calloc(count, sizeof(*handles));
	if (!handles)
		return -ENOMEM;
	for (size_t i = 1; i < count; i++)
		handles[i].offset =
			handles[i - 1].offset +
			name_size(names_at(names, handles[i - 1].offset));

	err = sort_handles(names, handles, count, 0);
	if (!err)
		err = copy_distinct(names, handles, count, copies, &merged);
	free(handles);
	buffer_free(err ? &merged : names);
	if (!err)
		*names = merged;
	return err;
}

int names_select(const struct buffer *a, const struct buffer *b, bool held,
		 struct buffer *out)
{
	size_t other = 0;

	for (size_t at = 0; at < a->size; at += name_size(names_at(a, at))) {
		const struct bloomgate_name *name = names_at(a, at);
		int order = -1;

		while (other < b->size &&
		       (order = name_compare(names_at(b, other), name)) < 0)
			other += name_size(names_at(b, other));
		if ((order == 0) == held &&
		    buffer_append(out, name, name_size(name)))
			return -ENOMEM;
	}
	return 0;
}
