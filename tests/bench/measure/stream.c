// SPDX-License-Identifier: GPL-2.0
/* The source addresses of the packets. */
#include "keys/number.h"
#include "measure.h"

/* A stream is given up when so many draws in a row do not suit it. */
#define PATIENCE 100000

enum wanted {
	UNLISTED,
	LISTED,
	EITHER
};

typedef struct range draw_fn(const struct keys *sample, unsigned int bits);

static struct stream draw_stream(const struct keys *list, enum wanted wanted,
				 draw_fn *draw, const struct keys *sample)
{
	const enum family family = list_family(list);
	const size_t size = family_bits(family) / 8;
	struct stream stream = { family, allocate(STREAM_LENGTH, size),
				 allocate(STREAM_LENGTH, 1) };
	struct bloomgate_key key;

	for (size_t i = 0, misses = 0; i < STREAM_LENGTH;) {
		const struct range address = draw(sample, family_bits(family));

		stream.listed[i] = keys_overlap(list, &address);
		if (wanted == EITHER || wanted == stream.listed[i]) {
			range_to_key(&address, &key);
			memcpy(stream.addresses + i++ * size, key.addr, size);
			misses = 0;
		} else if (++misses == PATIENCE) {
			stream_free(&stream);
			break;
		}
	}
	return stream;
}

struct stream stream_unlisted(const struct keys *list)
{
	return draw_stream(list, UNLISTED, random_public, list);
}

struct stream stream_listed(const struct keys *list)
{
	return draw_stream(list, LISTED, random_listed, list);
}

static struct range draw_near(const struct keys *list, unsigned int bits)
{
	const struct range net = random_listed(list, bits == 32 ? 24 : 64);

	return random_within(&net, bits);
}

struct stream stream_near(const struct keys *list)
{
	return draw_stream(list, UNLISTED, draw_near, list);
}

static struct range draw_edge(const struct keys *sample, unsigned int bits)
{
	struct range entry;

	keys_range_at(sample, random_below(keys_range_count(sample)), &entry);

	const struct span span = span_of(&entry);
	const struct number edges[] = { span.first, span.last,
					number_previous(span.first),
					number_next(span.last) };

	range_set(&entry, bits / 32, span_around(edges[random_below(4)], 0));
	return entry;
}

struct stream stream_edges(const struct keys *list, const struct keys *sample)
{
	return draw_stream(list, EITHER, draw_edge, sample);
}

void stream_free(struct stream *stream)
{
	free(stream->addresses);
	free(stream->listed);
	*stream = (struct stream){ 0 };
}
