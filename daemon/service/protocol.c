// SPDX-License-Identifier: GPL-2.0
#include "service/protocol.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>

/* One write as a rule, so that the other side wakes once. */
static int write_all(int fd, struct iovec parts[2])
{
	while (parts[0].iov_len || parts[1].iov_len) {
		ssize_t written = writev(fd, parts, 2);

		if (written < 0)
			return -errno;
		for (struct iovec *part = parts; written; part++) {
			size_t taken = MIN((size_t)written, part->iov_len);

			part->iov_base += taken;
			part->iov_len -= taken;
			written -= (ssize_t)taken;
		}
	}
	return 0;
}

int protocol_send(int fd, json_t *head, const void *payload, size_t size)
{
	size_t length;
	char *line;
	int err;

	if (size)
		json_object_set_new(head, "payload",
				    json_integer((json_int_t)size));
	line = json_dumps(head, JSON_COMPACT);
	json_decref(head);
	if (!line)
		return -ENOMEM;
	length = strlen(line);
	line[length] = '\n';
	err = write_all(fd, (struct iovec[]){ { line, length + 1 },
					      { (void *)payload, size } });
	free(line);
	return err;
}

struct line {
	FILE *stream;
	size_t length;
	int err;
	bool complete;
};

static int stream_error(FILE *stream)
{
	return ferror(stream) ? -errno : -ECONNRESET;
}

/* Feeds the parser up to the newline, so that the payload stays unread. */
static size_t read_line(void *buffer, size_t size, void *context)
{
	struct line *line = context;
	size_t count = 0;

	while (count < size && !line->complete && !line->err) {
		int byte = getc_unlocked(line->stream);

		if (byte == EOF)
			line->err = stream_error(line->stream);
		else if (byte == '\n')
			line->complete = true;
		else if (++line->length > PROTOCOL_MAX_LINE)
			line->err = -EMSGSIZE;
		else
			((char *)buffer)[count++] = (char)byte;
	}
	return count;
}

static int read_payload(FILE *stream, struct protocol_message *message)
{
	const json_t *member = json_object_get(message->head, "payload");
	json_int_t size = json_integer_value(member);

	if (!json_is_object(message->head) || size < 0 ||
	    (member && !json_is_integer(member)))
		return -EBADMSG;
	if (size > PROTOCOL_MAX_PAYLOAD)
		return -EMSGSIZE;
	if (!size)
		return 0;
	message->size = size;
	message->payload = malloc(size);
	if (!message->payload)
		return -ENOMEM;
	if (fread(message->payload, size, 1, stream) != 1)
		return stream_error(stream);
	return 0;
}

int protocol_receive(FILE *stream, struct protocol_message *message)
{
	struct line line = { .stream = stream };
	int err;

	*message = (struct protocol_message){
		.head = json_load_callback(read_line, &line, 0, NULL),
	};
	err = line.err ?: read_payload(stream, message);
	if (err)
		protocol_release(message);
	return err;
}

void protocol_release(struct protocol_message *message)
{
	json_decref(message->head);
	free(message->payload);
	*message = (struct protocol_message){};
}

/* A record is the key, the owner, a NUL, the reason, a NUL, and any name. */
void protocol_put_ban(FILE *payload, const struct protocol_ban *ban)
{
	struct bloomgate_key key = ban->key;
	bool named = key.type == BLOOMGATE_KEY_NAME;

	if (named)
		key.name = 0;
	fwrite(&key, sizeof(key), 1, payload);
	fwrite(ban->owner, strlen(ban->owner) + 1, 1, payload);
	fwrite(ban->reason, strlen(ban->reason) + 1, 1, payload);
	if (named)
		fwrite((void *)(uintptr_t)ban->key.name, key.length, 1,
		       payload);
}

/* Moves *@offset past @size bytes and returns them, or NULL past the end. */
static const char *take(const struct protocol_message *message, size_t *offset,
			size_t size)
{
	if (size > message->size - *offset)
		return NULL;
	*offset += size;
	return (const char *)message->payload + *offset - size;
}

static const char *take_string(const struct protocol_message *message,
			       size_t *offset)
{
	const char *text = (const char *)message->payload + *offset;

	return take(message, offset,
		    strnlen(text, message->size - *offset) + 1);
}

bool protocol_next_ban(const struct protocol_message *message, size_t *offset,
		       struct protocol_ban *ban)
{
	const char *key = take(message, offset, sizeof(ban->key));

	if (!key)
		return false;
	memcpy(&ban->key, key, sizeof(ban->key));
	ban->owner = take_string(message, offset);
	ban->reason = take_string(message, offset);
	if (!ban->owner || !ban->reason)
		return false;
	if (ban->key.type != BLOOMGATE_KEY_NAME)
		return true;
	ban->key.name = (uintptr_t)take(message, offset, ban->key.length);
	return ban->key.name;
}
