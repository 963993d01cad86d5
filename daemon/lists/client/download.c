// SPDX-License-Identifier: GPL-2.0
/* reader_download(). The URL and headers go by the socket, never by argv. */
#include "lists/client/process.h"

#define DEFAULT_TIMEOUT_SECONDS 600

static int append_string(struct buffer *message, const char *string)
{
	if (!string)
		string = "";
	return buffer_append(message, string, strlen(string) + 1);
}

static int send_request(int socket, const struct reader_download *download)
{
	const struct wire_download limits = {
		.max_bytes = download->max_bytes ?: READER_MAX_BYTES,
		.timeout_seconds = download->timeout_seconds ?:
					   DEFAULT_TIMEOUT_SECONDS,
	};
	struct buffer message = { 0 };
	int err = 0;

	if (buffer_append(&message, &limits, sizeof(limits)) ||
	    append_string(&message, download->url) ||
	    append_string(&message, download->etag) ||
	    append_string(&message, download->last_modified))
		err = -ENOMEM;
	for (size_t i = 0; !err && i < download->header_count; i++)
		err = append_string(&message, download->headers[i]);
	if (!err)
		err = wire_send(socket, WIRE_DOWNLOAD, message.data,
				message.size, download->body);
	buffer_free(&message);
	return err;
}

static int await_response(int socket, const struct reader_download *download,
			  struct reader_response *response)
{
	for (;;) {
		struct wire_progress progress;
		struct wire_header header;
		int err = wire_receive_header(socket, &header, NULL);

		if (err)
			return err;
		if (header.type == WIRE_RESPONSE)
			return wire_receive_struct(socket, &header, response,
						   sizeof(*response));
		if (header.type != WIRE_PROGRESS)
			return -EPROTO;
		err = wire_receive_struct(socket, &header, &progress,
					  sizeof(progress));
		if (err)
			return err;
		if (download->progress)
			download->progress(progress.done, progress.total,
					   download->context);
	}
}

int reader_download(struct reader *reader,
		    const struct reader_download *download,
		    struct reader_response *response)
{
	const int socket = process_socket(reader, DOWNLOADER_PROGRAM);
	int err = socket < 0 ? socket : send_request(socket, download);

	if (!err)
		err = await_response(socket, download, response);
	if (err) {
		*response = (struct reader_response){ 0 };
		return process_abandon(reader, err, response->error);
	}
	distrust_text(response->etag, READER_TEXT_SIZE);
	distrust_text(response->last_modified, READER_TEXT_SIZE);
	distrust_text(response->error, READER_TEXT_SIZE);
	return *response->error ? -EIO : 0;
}
