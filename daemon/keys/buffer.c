// SPDX-License-Identifier: GPL-2.0
#include "keys/buffer.h"

#include <stdint.h>
#include <stdlib.h>

int buffer_reserve(struct buffer *buffer, size_t more)
{
	size_t capacity;
	void *data;

	if (more <= buffer->capacity - buffer->size)
		return 0;
	if (more > SIZE_MAX / 2 - buffer->size)
		return -ENOMEM;
	capacity = buffer->size + (more > buffer->size ? more : buffer->size);
	data = realloc(buffer->data, capacity);
	if (!data)
		return -ENOMEM;
	buffer->data = data;
	buffer->capacity = capacity;
	return 0;
}

void buffer_trim(struct buffer *buffer)
{
	void *data;

	if (!buffer->size) {
		buffer_free(buffer);
		return;
	}
	data = realloc(buffer->data, buffer->size);
	if (!data)
		return;
	buffer->data = data;
	buffer->capacity = buffer->size;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}
