// SPDX-License-Identifier: GPL-2.0
#include "lists/server.h"

#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lists/privileges.h"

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

void must(int err)
{
	if (err)
		_exit(EXIT_ERROR);
}

void send_message(enum wire_type type, const void *payload, size_t size)
{
	if (type == WIRE_REPORT || type == WIRE_RESPONSE)
		busy = false;
	must(wire_send(CLIENT, type, payload, size, -1));
}

static void secure(void)
{
	struct stat client;
	pthread_t watcher;
	int failure;

	if (fstat(CLIENT, &client) || !S_ISSOCK(client.st_mode))
		errx(EXIT_ERROR,
		     "only bloomgate and bloomgated run this; try `bloomgate merge`");
	signal(SIGPIPE, SIG_IGN);
	failure = -privileges_drop();
	if (!failure)
		failure = pthread_create(&watcher, NULL, watch_client, NULL);
	if (failure)
		errx(EXIT_ERROR, "cannot start safely: %s", strerror(failure));
	pthread_detach(watcher);
}

int serve(answer_fn *answer)
{
	secure();
	for (;;) {
		struct wire_header header;
		int file;
		const int err = wire_receive_header(CLIENT, &header, &file);

		if (err == -EPROTO) /* our version tells the client as much */
			send_message(WIRE_END, NULL, 0);
		if (err)
			return err == -EPIPE ? EXIT_SUCCESS : EXIT_ERROR;
		busy = true;
		answer(&header, file);
	}
}
