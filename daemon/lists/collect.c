// SPDX-License-Identifier: GPL-2.0
#include "lists/collect.h"

#include "keys/names.h"
#include "keys/ranges.h"

#define FIRST_BUCKET_BYTES 512

/* Merging before growing past these keeps repeats from filling the memory. */
#define LARGE_BUCKET_BYTES (1 << 20)
#define MANY_OTHERS (2 << 20)

/* How much gathers before it is sent, when unsorted. */
#define UNSORTED_BUCKET_BYTES (16 << 10)
#define UNSORTED_OTHERS 8192

static void send_ranges(const struct collector *collector, enum wire_type type,
			const struct buffer *ranges)
{
	for (size_t at = 0; at < ranges->size; at += WIRE_MAX_PAYLOAD) {
		const size_t left = ranges->size - at;

		collector->send(type, (const char *)ranges->data + at,
				left < WIRE_MAX_PAYLOAD ? left :
							  WIRE_MAX_PAYLOAD);
	}
}

static void send_names(const struct collector *collector,
		       const struct buffer *names)
{
	const size_t full = WIRE_MAX_PAYLOAD - 2 * BLOOMGATE_MAX_NAME;

	for (size_t first = 0, at = 0; first < names->size; first = at) {
		while (at < names->size && at - first < full)
			at += name_size(names_at(names, at));
		collector->send(WIRE_NAMES, names_at(names, first), at - first);
	}
}

/* Sends @keys and leaves them empty. */
static void send_keys(const struct collector *collector, struct keys *keys)
{
	send_ranges(collector, WIRE_IPV4, &keys->v4);
	send_ranges(collector, WIRE_IPV6, &keys->v6);
	send_names(collector, &keys->names);
	keys->v4.size = keys->v6.size = keys->names.size = 0;
}

int collect_make_room(struct collector *collector, struct buffer *bucket)
{
	if (collector->unsorted && bucket->size >= UNSORTED_BUCKET_BYTES) {
		send_ranges(collector, WIRE_IPV4, bucket);
		bucket->size = 0;
	}
	if (bucket->size >= LARGE_BUCKET_BYTES &&
	    ranges_merge(bucket, FAMILY_IPV4))
		return -ENOMEM;
	return buffer_reserve(bucket, bucket->size ?: FIRST_BUCKET_BYTES);
}

static int count_other(struct collector *collector)
{
	struct keys *others = &collector->others;
	const size_t count = ++collector->other_count;

	if (collector->unsorted && count % UNSORTED_OTHERS == 0)
		send_keys(collector, others);
	if (collector->unsorted || count < MANY_OTHERS ||
	    count / 8 < collector->merged_count)
		return 0;
	if (keys_merge(others))
		return -ENOMEM;
	collector->other_count = collector->merged_count =
		keys_range_count(others) + names_count(&others->names);
	return 0;
}

int collect_range(struct collector *collector, const struct range *range)
{
	if (range->family == FAMILY_IPV4)
		return collect_ipv4(collector,
				    (struct range4){ range->first[0],
						     range->last[0] });
	if (keys_add_range(&collector->others, range))
		return -ENOMEM;
	return count_other(collector);
}

int collect_name(struct collector *collector, const char *name, size_t length)
{
	if (keys_add_name(&collector->others, name, length))
		return -ENOMEM;
	return count_other(collector);
}

static int send_except(const struct collector *collector, struct keys *keys,
		       const struct keys *exceptions)
{
	struct keys left;

	if (!keys_range_count(exceptions)) {
		send_keys(collector, keys);
		return 0;
	}
	if (keys_subtract(keys, exceptions, &left))
		return -ENOMEM;
	send_keys(collector, &left);
	keys_free(&left);
	return 0;
}

/* A bucket's last range may reach into later ones, so it stays in @carried. */
static int finish_bucket(struct collector *collector, struct buffer *bucket,
			 struct buffer *carried, const struct keys *exceptions)
{
	struct keys keys = { 0 };
	struct range4 *ranges, last;
	int err;

	if (ranges_sort(bucket, FAMILY_IPV4) ||
	    buffer_append(carried, bucket->data, bucket->size))
		return -ENOMEM;
	buffer_free(bucket);
	ranges_coalesce(carried, FAMILY_IPV4);

	ranges = carried->data;
	keys.v4 = *carried;
	keys.v4.size -= sizeof(last);
	last = ranges[keys.v4.size / sizeof(last)];
	err = send_except(collector, &keys, exceptions);
	ranges[0] = last;
	carried->size = sizeof(last);
	return err;
}

int collect_finish(struct collector *collector, const struct keys *exceptions)
{
	struct keys *others = &collector->others;

	if (collector->unsorted) {
		send_ranges(collector, WIRE_IPV4, collector->buckets);
		send_keys(collector, others);
		return 0;
	}
	for (size_t i = 0; i < COLLECT_BUCKETS; i++)
		if (collector->buckets[i].size &&
		    finish_bucket(collector, &collector->buckets[i],
				  &others->v4, exceptions))
			return -ENOMEM;
	if (keys_merge(others))
		return -ENOMEM;
	return send_except(collector, others, exceptions);
}

void collect_free(struct collector *collector)
{
	for (size_t i = 0; i < COLLECT_BUCKETS; i++)
		buffer_free(&collector->buckets[i]);
	keys_free(&collector->others);
}
