// SPDX-License-Identifier: GPL-2.0
/* The time and memory of whole programs, whose output is thrown away. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/device.h"
#include "measure.h"

#define POLL_US 2000

static pid_t start(char **command)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null",
					 O_WRONLY, 0);
	errno = posix_spawnp(&pid, *command, &actions, NULL, command, environ);
	if (errno)
		die("%s: %m", *command);
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

/* Returns its peak RSS in kilobytes, or 0 if it still runs. */
static long finish(pid_t pid, int options)
{
	struct rusage usage;
	int status;

	if (!must(wait4(pid, &status, options, &usage)))
		return 0;
	if (status)
		die("the command failed with wait status %#x", status);
	return usage.ru_maxrss;
}

void time_command(char **arguments)
{
	const double then = seconds_now();
	const long kilobytes = finish(start(arguments + 2), 0);
	char row[64];

	record(arguments[0], arguments[1], (seconds_now() - then) * 1e3);
	/* We are several processes, which weigh_command() adds up. */
	snprintf(row, sizeof(row), "%s memory", arguments[0]);
	if (strcmp(arguments[1], "bloomgate"))
		record(row, arguments[1], kilobytes);
}

static bool is_ours(const char *status_path)
{
	char name[sizeof("bloomgate")] = "";
	FILE *status;
	int fields;

	if (getsid(strtol(status_path + strlen("/proc/"), NULL, 10)) !=
	    getsid(0))
		return false;
	status = fopen(status_path, "re");
	if (!status)
		return false;
	fields = fscanf(status, "Name: %9s", name);
	fclose(status);
	return fields == 1 && !strcmp(name, "bloomgate");
}

/* The sum of the peaks of the CLI, daemon and readers in this session. */
static long weigh_programs(void)
{
	long kilobytes = 0;
	glob_t found;

	if (glob("/proc/[0-9]*/status", GLOB_NOSORT, NULL, &found))
		die("cannot list /proc");
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (is_ours(found.gl_pathv[i]))
			kilobytes += proc_number(found.gl_pathv[i], "VmHWM:");
	globfree(&found);
	return kilobytes;
}

void weigh_command(char **arguments)
{
	const pid_t pid = start(arguments + 1);
	long peak = 0, now, at_exit;

	do {
		usleep(POLL_US);
		at_exit = finish(pid, WNOHANG);
		now = at_exit + weigh_programs();
		peak = now > peak ? now : peak;
	} while (!at_exit);
	record(arguments[0], "bloomgate", peak);
}

void time_restore(char **arguments)
{
	const int device = must(device_open(NULL));
	struct bloomgate_key key;
	struct range address;
	double then;
	pid_t daemon;

	if (range_parse(arguments[0], strlen(arguments[0]), &address))
		die("not an address: %s", arguments[0]);
	range_to_key(&address, &key);
	then = seconds_now();
	daemon = start(arguments + 1);
	while (!must(device_query_one(device, NULL, 0, &key, NULL))) {
		if (finish(daemon, WNOHANG))
			die("the daemon ended");
		usleep(POLL_US);
	}
	record("restore", "bloomgate", (seconds_now() - then) * 1e3);
	kill(daemon, SIGTERM);
	finish(daemon, 0);
}
