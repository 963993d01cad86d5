// SPDX-License-Identifier: GPL-2.0
#include "lists/feed.h"

#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)

/* A server may compress a file that is compressed already. */
#define LAYERS 2

/* A bomb shows itself within the first, and has gone off within the second. */
#define KEPT_BYTES (1 << 20)
#define LOOK_AHEAD_BYTES (64 << 20)

struct layer {
	z_stream stream;
	enum {
		LAYER_UNKNOWN,
		LAYER_PLAIN,
		LAYER_IN_MEMBER,
		LAYER_AFTER_MEMBER,
	} state;
	unsigned char block[FEED_BLOCK_SIZE];
};

struct feed {
	struct layer layers[LAYERS];
	struct buffer head; /* the start of the file */
	uint64_t position;
	const char *error;
	int file;
	unsigned char block[FEED_BLOCK_SIZE];
};

static bool starts_gzip(const void *data, ssize_t size)
{
	return size >= 2 && !memcmp(data, GZIP_MAGIC, 2);
}

bool feed_is_needed(int file)
{
	char magic[2];
	const ssize_t size =
		pread(file, magic, sizeof(magic), lseek(file, 0, SEEK_CUR));

	return size < 0 || starts_gzip(magic, size);
}

struct feed *feed_new(int file)
{
	struct feed *feed = calloc(1, sizeof(*feed));

	if (feed)
		feed->file = file;
	return feed;
}

void feed_free(struct feed *feed)
{
	if (!feed)
		return;
	for (size_t i = 0; i < LAYERS; i++)
		inflateEnd(&feed->layers[i].stream);
	buffer_free(&feed->head);
	free(feed);
}

static size_t fail(struct feed *feed, const char *error)
{
	if (!feed->error)
		feed->error = error;
	return 0;
}

/* Falls short of @room only at the end. */
static size_t read_fully(struct feed *feed, unsigned char *to, size_t room)
{
	size_t size = 0;

	while (size < room) {
		const ssize_t got = read(feed->file, to + size, room - size);

		if (got < 0 && errno != EINTR)
			return fail(feed, strerror(errno));
		if (!got)
			break;
		size += got > 0 ? got : 0;
	}
	return size;
}

static size_t read_file(struct feed *feed, const unsigned char **block)
{
	struct buffer *head = &feed->head;
	size_t size = FEED_BLOCK_SIZE;

	*block = feed->block;
	if (feed->position < head->size) {
		if (size > head->size - feed->position)
			size = head->size - feed->position;
		memcpy(feed->block, (char *)head->data + feed->position, size);
	} else {
		size = read_fully(feed, feed->block, size);
		if (feed->position < KEPT_BYTES &&
		    buffer_append(head, feed->block, size))
			return fail(feed, "out of memory");
	}
	feed->position += size;
	return size;
}

typedef size_t read_fn(struct feed *feed, const unsigned char **block);

/* Members follow each other, perhaps with zeros or newlines for padding. */
static void inflate_some(struct feed *feed, struct layer *layer)
{
	z_stream *stream = &layer->stream;
	int status;

	if (layer->state == LAYER_AFTER_MEMBER &&
	    strchr("\r\n", *stream->next_in)) {
		stream->next_in++;
		stream->avail_in--;
		return;
	}
	layer->state = LAYER_IN_MEMBER;
	status = inflate(stream, Z_NO_FLUSH);
	if (status == Z_STREAM_END) {
		layer->state = LAYER_AFTER_MEMBER;
		inflateReset(stream);
	} else if (status != Z_OK) {
		fail(feed, stream->msg ?: zError(status));
	}
}

static size_t read_layer(struct feed *feed, struct layer *layer, read_fn *below,
			 const unsigned char **block)
{
	z_stream *stream = &layer->stream;

	if (layer->state <= LAYER_PLAIN) {
		const size_t size = below(feed, block);

		if (layer->state == LAYER_PLAIN || !starts_gzip(*block, size)) {
			layer->state = LAYER_PLAIN;
			return size;
		}
		stream->next_in = *block;
		stream->avail_in = size;
		layer->state = LAYER_IN_MEMBER;
		if (inflateInit2(stream, GZIP_WINDOW_BITS) != Z_OK)
			return fail(feed, "out of memory");
	}
	*block = stream->next_out = layer->block;
	stream->avail_out = FEED_BLOCK_SIZE;
	while (stream->avail_out && !feed->error) {
		if (!stream->avail_in)
			stream->avail_in = below(feed, &stream->next_in);
		if (stream->avail_in)
			inflate_some(feed, layer);
		else if (layer->state == LAYER_IN_MEMBER)
			fail(feed, "the gzip data does not end");
		else
			break;
	}
	return FEED_BLOCK_SIZE - stream->avail_out;
}

static size_t read_outer(struct feed *feed, const unsigned char **block)
{
	return read_layer(feed, &feed->layers[0], read_file, block);
}

la_ssize_t feed_read(struct archive *archive, void *context, const void **block)
{
	struct feed *feed = context;
	const unsigned char *data = NULL;
	const size_t size =
		read_layer(feed, &feed->layers[1], read_outer, &data);

	*block = data;
	if (!feed->error)
		return (la_ssize_t)size;
	archive_set_error(archive, EIO, "%s", feed->error);
	return ARCHIVE_FATAL;
}

uint64_t feed_position(const struct feed *feed)
{
	return feed->position;
}

bool feed_is_gzip(const struct feed *feed)
{
	return feed->layers[0].state > LAYER_PLAIN;
}

const struct buffer *feed_look_ahead(struct feed *feed)
{
	struct buffer *head = &feed->head;

	if (feed->position > head->size ||
	    buffer_reserve(head, LOOK_AHEAD_BYTES))
		return NULL;
	head->size += read_fully(feed, buffer_end(head), LOOK_AHEAD_BYTES);
	return head;
}
