// SPDX-License-Identifier: GPL-2.0
#include "lists/client/process.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "keys/escape.h"
#include "lists/client/sibling.h"

struct reader {
	const char *program; /* that the last call needed */
	int socket; /* -1 while there is no process */
	pid_t pid;
};

/* In a session of its own, the reader cannot type into root's terminal. */
static void isolate(posix_spawnattr_t *attributes)
{
	sigset_t none;

	sigemptyset(&none);
	posix_spawnattr_setsigmask(attributes, &none);
	posix_spawnattr_setflags(attributes,
				 POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
}

static int spawn(const char *path, int socket, pid_t *pid)
{
	char *const arguments[] = { strrchr(path, '/') + 1, NULL };
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	int err;

	posix_spawnattr_init(&attributes);
	isolate(&attributes);
	posix_spawn_file_actions_init(&files);
	if (posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO) ||
	    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null",
					     O_WRONLY, 0) ||
	    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1))
		err = ENOMEM;
	else
		err = posix_spawn(pid, path, &files, &attributes, arguments,
				  environ);
	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	return -err;
}

static int launch(struct reader *reader)
{
	char path[PATH_MAX];
	int ends[2];
	int err = sibling_find(reader->program, path);

	if (err)
		return err;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -errno;
	err = spawn(path, ends[1], &reader->pid);
	close(ends[1]);
	if (err)
		close(ends[0]);
	else
		reader->socket = ends[0];
	return err;
}

/* A reader exits when its socket closes; we may lack the right to kill it. */
static void finish(struct reader *reader)
{
	if (reader->socket < 0)
		return;
	shutdown(reader->socket, SHUT_RDWR);
	close(reader->socket);
	reader->socket = -1;
	TEMP_FAILURE_RETRY(waitpid(reader->pid, NULL, 0));
}

struct reader *reader_start(void)
{
	struct reader *reader = malloc(sizeof(*reader));

	if (reader)
		*reader = (struct reader){ .program = READER_PROGRAM,
					   .socket = -1 };
	return reader;
}

void reader_stop(struct reader *reader)
{
	if (reader)
		finish(reader);
	free(reader);
}

int process_socket(struct reader *reader, const char *program)
{
	int err = 0;

	if (strcmp(reader->program, program) != 0)
		finish(reader);
	reader->program = program;
	if (reader->socket < 0)
		err = launch(reader);
	return err ? err : reader->socket;
}

static const char *explain(int err)
{
	switch (err) {
	case -ENOENT:
		return "it is missing; it belongs beside this program";
	case -EPIPE:
		return "it ended unexpectedly";
	case -EPROTO:
		return "its answer makes no sense; after an upgrade, restart the daemon";
	default:
		return strerror(-err);
	}
}

int process_abandon(struct reader *reader, int err,
		    char error[READER_TEXT_SIZE])
{
	if (reader->socket >= 0)
		kill(reader->pid, SIGKILL);
	finish(reader);
	if (!*error)
		snprintf(error, READER_TEXT_SIZE, "%s failed: %s",
			 reader->program, explain(err));
	return err;
}

void distrust_text(char *text, size_t size)
{
	const size_t length = strnlen(text, size);
	char copy[READER_TEXT_SIZE];

	memcpy(copy, text, length);
	escape_text(text, size, copy, length);
}
