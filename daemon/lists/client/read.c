// SPDX-License-Identifier: GPL-2.0
/* reader_read(): hands the reader one file after another, and takes its keys. */
#include <stdio.h>
#include <stdlib.h>

#include "lists/client/process.h"
#include "lists/client/source.h"

/* More than any list within the limit can give. */
#define MAX_KEY_BYTES (4 * READER_MAX_BYTES)

struct call {
	const struct reader_request *request;
	struct reader_result *result;
	struct open_source source;
	size_t sources_sent;
	int socket;
	bool reported;
};

static bool copy_option(char *to, size_t size, const char *option)
{
	return !option || (size_t)snprintf(to, size, "%s", option) < size;
}

static int send_request(const struct call *call)
{
	const struct reader_request *request = call->request;
	struct wire_read wire;

	memset(&wire, 0, sizeof(wire));
	wire.find = request->find_range || request->find_name;
	wire.names = request->names;
	wire.allowing = request->allowing;
	wire.separate = request->separate;
	wire.unsorted = request->unsorted && request->consume;
	if (request->find_range)
		wire.find_range = *request->find_range;
	if (!copy_option(wire.only, sizeof(wire.only), request->only) ||
	    !copy_option(wire.column, sizeof(wire.column), request->column) ||
	    !copy_option(wire.find_name, sizeof(wire.find_name),
			 request->find_name)) {
		snprintf(call->result->report.error, READER_TEXT_SIZE,
			 "'only' and 'column' take at most %d bytes",
			 WIRE_OPTION_SIZE - 1);
		return -E2BIG;
	}
	return wire_send(call->socket, WIRE_READ, &wire, sizeof(wire), -1);
}

static int send_next_source(struct call *call)
{
	struct open_source *open = &call->source;
	char *error = call->result->report.error;
	const struct reader_source *source;
	int err = source_close(open, error);

	if (err)
		return err;
	if (call->sources_sent == call->request->source_count)
		return wire_send(call->socket, WIRE_END, NULL, 0, -1);

	source = &call->request->sources[call->sources_sent++];
	err = source_open(open, source, error);
	if (!err)
		err = wire_send(call->socket, WIRE_SOURCE, open->name,
				strlen(open->name) + 1, open->file);
	return err;
}

static int take_keys(struct call *call, struct buffer *buffer, size_t size)
{
	const struct reader_request *request = call->request;
	const struct keys *keys = &call->result->keys;
	int err;

	if ((uint64_t)buffer->size + size > MAX_KEY_BYTES)
		return -EPROTO;
	err = buffer_reserve(buffer, size);
	if (!err)
		err = wire_receive(call->socket, buffer_end(buffer), size);
	if (err)
		return err;
	buffer->size += size;
	if (!request->consume)
		return 0;

	if (!(request->unsorted ? keys_are_valid(keys) : keys_are_merged(keys)))
		return -EPROTO;
	err = request->consume(keys, request->context);
	if (err)
		snprintf(call->result->report.error, READER_TEXT_SIZE, "%s",
			 strerror(-err));
	buffer->size = 0;
	return err;
}

static int take_hit(struct call *call, const struct wire_header *header)
{
	struct reader_result *result = call->result;
	struct reader_hit *hit;
	int err;

	if (!result->hits)
		result->hits = calloc(READER_MAX_HITS, sizeof(*hit));
	if (!result->hits)
		return -ENOMEM;
	if (result->hit_count == READER_MAX_HITS)
		return -EPROTO;
	hit = &result->hits[result->hit_count];
	err = wire_receive_struct(call->socket, header, hit, sizeof(*hit));
	if (err)
		return err;
	if (hit->source >= call->sources_sent)
		return -EPROTO;
	distrust_text(hit->entry, sizeof(hit->entry));
	distrust_text(hit->comment, sizeof(hit->comment));
	result->hit_count++;
	return 0;
}

static int take_report(struct call *call, const struct wire_header *header)
{
	struct reader_report report;
	const int err = wire_receive_struct(call->socket, header, &report,
					    sizeof(report));

	if (err)
		return err;
	distrust_text(report.format, sizeof(report.format));
	distrust_text(report.error, sizeof(report.error));
	for (unsigned int i = 0; i < READER_MAX_REJECTS; i++)
		distrust_text(report.rejects[i], sizeof(report.rejects[i]));
	call->result->report = report;
	call->reported = true;
	return 0;
}

static int take_message(struct call *call)
{
	struct keys *keys = &call->result->keys;
	struct wire_header header;
	const int err = wire_receive_header(call->socket, &header, NULL);

	if (err)
		return err;
	switch (header.type) {
	case WIRE_NEXT:
		return send_next_source(call);
	case WIRE_IPV4:
		return take_keys(call, &keys->v4, header.size);
	case WIRE_IPV6:
		return take_keys(call, &keys->v6, header.size);
	case WIRE_NAMES:
		return take_keys(call, &keys->names, header.size);
	case WIRE_HIT:
		return take_hit(call, &header);
	case WIRE_REPORT:
		return take_report(call, &header);
	default:
		return -EPROTO;
	}
}

static int converse(struct call *call)
{
	int err = call->socket < 0 ? call->socket : send_request(call);

	while (!err && !call->reported)
		err = take_message(call);
	if (!err && !keys_are_merged(&call->result->keys))
		return -EPROTO;
	return err;
}

int reader_read(struct reader *reader, const struct reader_request *request,
		struct reader_result *result)
{
	struct call call = { .request = request,
			     .result = result,
			     .source.file = -1,
			     .socket = process_socket(reader, READER_PROGRAM) };
	char *error = result->report.error;
	int err;

	*result = (struct reader_result){ 0 };
	err = converse(&call);
	if (err)
		err = process_abandon(reader, err, error);

	/* A change explains whatever the reader found wrong with the file. */
	if (source_close(&call.source, error))
		err = -ESTALE;
	if (!err && *error)
		err = -EINVAL;
	if (err)
		keys_free(&result->keys);
	buffer_trim(&result->keys.v4);
	buffer_trim(&result->keys.v6);
	buffer_trim(&result->keys.names);
	return err;
}

void reader_result_free(struct reader_result *result)
{
	keys_free(&result->keys);
	free(result->hits);
	result->hits = NULL;
	result->hit_count = 0;
}
