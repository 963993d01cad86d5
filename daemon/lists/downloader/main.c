// SPDX-License-Identifier: GPL-2.0
/*
 * bloomgate-downloader: answers reader_download(). It is apart from the reader
 * because libcurl would double that one's start-up time and resting memory.
 */
#include <stdlib.h>

#include "lists/downloader/download.h"
#include "lists/server.h"

static void answer_download(const struct wire_header *header, int body)
{
	struct wire_download *request = malloc(header->size);
	struct reader_response response;

	must(header->type != WIRE_DOWNLOAD || !request ||
	     header->size < sizeof(*request));
	must(wire_receive(CLIENT, request, header->size));
	download(request, header->size, body, send_message, &response);
	close(body);
	free(request);
	send_message(WIRE_RESPONSE, &response, sizeof(response));
}

int main(void)
{
	return serve(answer_download);
}
