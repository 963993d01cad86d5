// SPDX-License-Identifier: GPL-2.0
/* bloomgate-reader: serves the calls of reader.h on its standard input. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lists/download.h"
#include "lists/list.h"
#include "lists/privileges.h"

#define CLIENT STDIN_FILENO
#define EXIT_ERROR 2

static atomic_bool busy;

/* A call can be stuck on a pipe or a server when its client goes away. */
static void *watch_client(void *unused)
{
	struct pollfd client = { .fd = CLIENT, .events = POLLRDHUP };

	TEMP_FAILURE_RETRY(poll(&client, 1, -1));
	if (busy)
		_exit(EXIT_ERROR);
	return unused;
}

/* Nothing can be done, or said, without the client. */
static void must(int err)
{
	if (err)
		_exit(EXIT_ERROR);
}

static void send_message(enum wire_type type, const void *payload, size_t size)
{
	if (type == WIRE_REPORT || type == WIRE_RESPONSE)
		busy = false;
	must(wire_send(CLIENT, type, payload, size, -1));
}

static bool read_next_source(struct scan *scan)
{
	char name[READER_TEXT_SIZE] = "";
	struct wire_header header;
	int file;

	send_message(WIRE_NEXT, NULL, 0);
	must(wire_receive_header(CLIENT, &header, &file));
	if (header.type == WIRE_END)
		return false;
	must(header.type != WIRE_SOURCE || header.size > sizeof(name));
	must(wire_receive(CLIENT, name, header.size));
	list_read(scan, file, name);
	close(file);
	return true;
}

static void serve_read(const struct wire_header *header)
{
	struct wire_read request;
	struct scan scan;

	must(wire_receive_struct(CLIENT, header, &request, sizeof(request)));
	list_begin(&scan, &request, send_message);
	while (!scan_failed(&scan) && read_next_source(&scan))
		;
	list_end(&scan);
	send_message(WIRE_REPORT, &scan.report, sizeof(scan.report));
}

static void serve_download(const struct wire_header *header, int body)
{
	struct wire_download *request = malloc(header->size);
	struct reader_response response;

	must(!request || header->size < sizeof(*request));
	must(wire_receive(CLIENT, request, header->size));
	download(request, header->size, body, send_message, &response);
	close(body);
	free(request);
	send_message(WIRE_RESPONSE, &response, sizeof(response));
}

static int serve(void)
{
	for (;;) {
		struct wire_header header;
		int file;
		const int err = wire_receive_header(CLIENT, &header, &file);

		if (err == -EPROTO) /* our version tells the client as much */
			send_message(WIRE_END, NULL, 0);
		if (err)
			return err == -EPIPE ? EXIT_SUCCESS : EXIT_ERROR;
		busy = true;
		if (header.type == WIRE_DOWNLOAD)
			serve_download(&header, file);
		else
			serve_read(&header);
	}
}

int main(void)
{
	struct stat client;
	pthread_t watcher;
	int err;

	if (fstat(CLIENT, &client) || !S_ISSOCK(client.st_mode)) {
		fputs(READER_PROGRAM
		      " is run by bloomgate and bloomgated; try 'bloomgate merge'\n",
		      stderr);
		return EXIT_ERROR;
	}
	signal(SIGPIPE, SIG_IGN);
	err = privileges_drop();
	if (!err)
		err = -pthread_create(&watcher, NULL, watch_client, NULL);
	if (err) {
		fprintf(stderr, READER_PROGRAM ": cannot start safely: %s\n",
			strerror(-err));
		return EXIT_ERROR;
	}
	pthread_detach(watcher);
	return serve();
}
