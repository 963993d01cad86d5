/* SPDX-License-Identifier: GPL-2.0 */
/* Bytes that grow. A zeroed struct is empty, and @data is from malloc(). */
#ifndef KEYS_BUFFER_H
#define KEYS_BUFFER_H

#include <errno.h>
#include <stddef.h>
#include <string.h>

struct buffer {
	void *data;
	size_t size;
	size_t capacity;
};

/* Makes room for @more bytes past @size. Returns 0 or -ENOMEM. */
int buffer_reserve(struct buffer *buffer, size_t more);
/* Gives back the room past @size. */
void buffer_trim(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

static inline void *buffer_end(const struct buffer *buffer)
{
	return buffer->data ? (char *)buffer->data + buffer->size : NULL;
}

static inline int buffer_append(struct buffer *buffer, const void *data,
				size_t size)
{
	if (!size)
		return 0;
	if (size > buffer->capacity - buffer->size &&
	    buffer_reserve(buffer, size))
		return -ENOMEM;
	memcpy((char *)buffer->data + buffer->size, data, size);
	buffer->size += size;
	return 0;
}

#endif
