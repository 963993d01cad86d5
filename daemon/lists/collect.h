/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gathers a list's keys and sends them on. IPv4 ranges are filed by their first
 * octet as they come, so that each bucket is sorted within the cache, and sent
 * and freed while the next one waits. Functions return 0 or -ENOMEM.
 */
#ifndef LISTS_COLLECT_H
#define LISTS_COLLECT_H

#include "keys/keys.h"
#include "lists/wire.h"

#define COLLECT_BUCKETS 256

struct collector {
	send_fn *send;
	bool unsorted; /* send keys as they come */
	struct buffer buckets[COLLECT_BUCKETS];
	struct keys others; /* IPv6 and names */
	size_t other_count;
	size_t merged_count; /* of @others, when they were last merged */
};

int collect_make_room(struct collector *collector, struct buffer *bucket);

static inline int collect_ipv4(struct collector *collector, struct range4 range)
{
	struct buffer *bucket =
		&collector
			 ->buckets[collector->unsorted ? 0 : range.first >> 24];

	if (bucket->size == bucket->capacity &&
	    collect_make_room(collector, bucket))
		return -ENOMEM;
	memcpy((char *)bucket->data + bucket->size, &range, sizeof(range));
	bucket->size += sizeof(range);
	return 0;
}

int collect_range(struct collector *collector, const struct range *range);
int collect_name(struct collector *collector, const char *name, size_t length);

/* Sends what is left, less the merged @exceptions. */
int collect_finish(struct collector *collector, const struct keys *exceptions);
void collect_free(struct collector *collector);

#endif
