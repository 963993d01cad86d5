// SPDX-License-Identifier: GPL-2.0
#include "service/control.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "service/commands.h"
#include "service/files.h"
#include "service/task.h"

#define MOST_CLIENTS 256
#define SILENCE_SECONDS 30
/* With no place free, a client that has kept us waiting this long loses its. */
#define STALL_MSECS 1000
#define RECHECK_MSECS 100
/* One takes a client, and the other spares it the wait for a new thread. */
#define SPARE_THREADS 2

struct connection {
	LIST_ENTRY(connection) link;
	FILE *stream;
	struct client client;
};

static struct sockaddr_un address = { .sun_family = AF_UNIX };
static int listener;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t vacated = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, connection) connections;
static unsigned int count;
static atomic_uint accepting = 1; /* threads that have no client */

int control_open(const char *path, struct failure *failure)
{
	struct stat old;

	if (!memccpy(address.sun_path, path, '\0', sizeof(address.sun_path)))
		return fail_with(failure, -ENAMETOOLONG,
				 "a socket's path has at most %zu bytes: %s",
				 sizeof(address.sun_path) - 1, path);
	files_make_parent(path, 0755);
	if (!lstat(path, &old) && S_ISSOCK(old.st_mode))
		unlink(path);
	listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (listener < 0 ||
	    bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, SOMAXCONN))
		return fail_with(failure, -EIO, "cannot listen on %s: %m",
				 path);
	return 0;
}

void control_remove(void)
{
	unlink(address.sun_path);
}

/* Not even the daemon's own user, since the readers may run as that. */
static bool is_root(int fd)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       !peer.uid;
}

static void drop(struct connection *connection)
{
	LOCKED(&lock);

	LIST_REMOVE(connection, link);
	count--;
	fclose(connection->stream);
	free(connection);
	pthread_cond_broadcast(&vacated);
}

static void serve(struct connection *connection)
{
	const struct timeval silence = { .tv_sec = SILENCE_SECONDS };
	struct client *client = &connection->client;

	setsockopt(client->fd, SOL_SOCKET, SO_RCVTIMEO, &silence,
		   sizeof(silence));
	if (is_root(client->fd)) {
		commands_serve(client, connection->stream);
	} else {
		failure_set(&client->failure,
			    "the control socket is root's alone");
		client_fail(client);
	}
	drop(connection);
}

static void await_room(void)
{
	struct connection *connection;
	LOCKED(&lock);

	while (count >= MOST_CLIENTS) {
		LIST_FOREACH(connection, &connections, link) {
			int64_t since = connection->client.awaited_since;

			if (since && task_now() - since > STALL_MSECS)
				shutdown(connection->client.fd, SHUT_RDWR);
		}
		task_wait(&vacated, &lock, task_now() + RECHECK_MSECS);
	}
}

static struct connection *admit(void)
{
	struct connection *connection;
	int fd;

	await_room();
	fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	if (fd < 0)
		return NULL;
	connection = calloc(1, sizeof(*connection));
	if (connection)
		connection->stream = fdopen(fd, "r");
	if (!connection || !connection->stream) {
		free(connection);
		close(fd);
		return NULL;
	}
	connection->client.fd = fd;
	connection->client.awaited_since = task_now();
	pthread_mutex_lock(&lock);
	LIST_INSERT_HEAD(&connections, connection, link);
	count++;
	pthread_mutex_unlock(&lock);
	return connection;
}

/* Counts this thread as accepting again, unless enough others are. */
static bool rejoin(void)
{
	unsigned int seen = accepting;

	while (seen < SPARE_THREADS)
		if (atomic_compare_exchange_weak(&accepting, &seen, seen + 1))
			return true;
	return false;
}

/* The thread that accepts a client serves it, once another is accepting. */
void *control_serve(void *unused)
{
	do {
		struct connection *connection;

		while (!(connection = admit()))
			task_sleep(RECHECK_MSECS);
		if (!--accepting && rejoin() && task_start(control_serve, NULL))
			accepting--;
		serve(connection);
	} while (rejoin());
	return unused;
}
