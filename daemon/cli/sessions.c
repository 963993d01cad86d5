// SPDX-License-Identifier: GPL-2.0
/*
 * Finds where the caller is logged in from. sudo and su clean the environment,
 * but their own, and that of the shell above them, can still be read in /proc.
 * Where even that is gone, the SSH server above them all holds the socket.
 */
#include <dirent.h>
#include <limits.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "cli/client.h"

#define MAX_ANCESTORS 256
#define NOBODY ((uid_t)-1)
#define SERVER_DESCRIPTORS 16 /* its connection is among the first */

struct process {
	pid_t pid;
	pid_t parent;
	char name[17];
};

static FILE *open_proc(pid_t pid, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, file);
	return fopen(path, "re");
}

/* The real one, which a setuid program keeps. */
static uid_t read_owner(pid_t pid)
{
	FILE *file = open_proc(pid, "status");
	uid_t owner = NOBODY;
	char line[128];

	if (!file)
		return NOBODY;
	while (owner == NOBODY && fgets(line, sizeof(line), file))
		if (!strncmp(line, "Uid:", strlen("Uid:")))
			owner = strtoul(line + strlen("Uid:"), NULL, 10);
	fclose(file);
	return owner;
}

/* The line is "PID (NAME) STATE PARENT ...", and NAME may hold anything. */
static bool read_process(pid_t pid, struct process *process)
{
	FILE *file = open_proc(pid, "stat");
	char line[128] = "";
	const char *name, *end;

	if (!file)
		return false;
	(void)!fread(line, 1, sizeof(line) - 1, file);
	fclose(file);
	name = strchr(line, '(');
	end = strrchr(line, ')');
	if (!name || !end || strlen(end) <= strlen(") S "))
		return false;
	process->pid = pid;
	process->parent = (pid_t)strtol(end + strlen(") S "), NULL, 10);
	snprintf(process->name, sizeof(process->name), "%.*s",
		 (int)(end - name - 1), name + 1);
	return true;
}

/* Anybody can start a setuid program under another name, through a link. */
static bool name_after_program(struct process *process)
{
	char link[32], path[PATH_MAX] = "";

	snprintf(link, sizeof(link), "/proc/%d/exe", process->pid);
	if (readlink(link, path, sizeof(path) - 1) < 0)
		return false;
	snprintf(process->name, sizeof(process->name), "%.16s", basename(path));
	return true;
}

static bool is_named(const struct process *process, const char *start)
{
	return !strncasecmp(process->name, start, strlen(start));
}

static void add_session(json_t *sessions, const char *peer, const char *port)
{
	const unsigned long number = strtoul(port, NULL, 10);
	char text[RANGE_TEXT_SIZE];
	const json_t *known;
	struct range range;
	json_t *session;
	size_t i;

	if (range_parse(peer, strcspn(peer, " %"), &range) ||
	    !range_is_address(&range))
		return;
	range_format(&range, text);
	session = must_have(json_pack("{ss si}", "peer", text, "port",
				      number > UINT16_MAX ? 0 : (int)number));
	json_array_foreach(sessions, i, known)
		if (json_equal(known, session)) {
			json_decref(session);
			return;
		}
	json_array_append_new(sessions, session);
}

/* Both variables start with the peer's address and end with our port. */
static void search_environment(json_t *sessions, pid_t pid)
{
	FILE *file = open_proc(pid, "environ");
	char *variable = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (getdelim(&variable, &size, '\0', file) > 0)
		if (!strncmp(variable,
			     "SSH_CONNECTION=", strlen("SSH_CONNECTION=")) ||
		    !strncmp(variable, "SSH_CLIENT=", strlen("SSH_CLIENT=")))
			add_session(sessions, strchr(variable, '=') + 1,
				    strrchr(variable, ' ') ?: "");
	free(variable);
	fclose(file);
}

static void search_socket(json_t *sessions, int socket)
{
	struct sockaddr_storage peer = { 0 }, own;
	socklen_t peer_size = sizeof(peer), own_size = sizeof(own);
	char host[NI_MAXHOST], port[NI_MAXSERV];

	if (!getpeername(socket, (struct sockaddr *)&peer, &peer_size) &&
	    peer.ss_family != AF_UNIX &&
	    !getsockname(socket, (struct sockaddr *)&own, &own_size) &&
	    !getnameinfo((struct sockaddr *)&peer, peer_size, host,
			 sizeof(host), NULL, 0, NI_NUMERICHOST) &&
	    !getnameinfo((struct sockaddr *)&own, own_size, NULL, 0, port,
			 sizeof(port), NI_NUMERICSERV))
		add_session(sessions, host, port);
}

static void search_server(json_t *sessions, pid_t pid)
{
	const int server = pidfd_open(pid, 0);

	if (server < 0)
		return;
	for (int number = 0; number < SERVER_DESCRIPTORS; number++) {
		const int copy = pidfd_getfd(server, number, 0);

		if (copy < 0)
			continue;
		search_socket(sessions, copy);
		close(copy);
	}
	close(server);
}

static bool is_multiplexer(const struct process *process)
{
	return is_named(process, "tmux") || is_named(process, "screen");
}

static bool is_systemctl(const struct process *process)
{
	return is_named(process, "systemctl");
}

/* Returns the owner of the nearest tmux or screen among them, or NOBODY. */
static uid_t search_ancestors(json_t *sessions, pid_t pid)
{
	const size_t before = json_array_size(sessions);
	uid_t owner = NOBODY;
	struct process process;

	for (int i = 0;
	     i < MAX_ANCESTORS && pid > 1 && read_process(pid, &process); i++) {
		search_environment(sessions, pid);
		if (json_array_size(sessions) == before &&
		    (is_named(&process, "sshd") ||
		     is_named(&process, "dropbear")))
			search_server(sessions, pid);
		if (owner == NOBODY && is_multiplexer(&process))
			owner = read_owner(pid);
		pid = process.parent;
	}
	return owner;
}

static bool is_run_by(const struct process *process, uid_t owner)
{
	const uid_t real = read_owner(process->pid);

	return !real || real == owner;
}

/*
 * Searches above each client that @owner or root runs; other users' logins are
 * not the caller's. Returns as search_ancestors() does.
 */
static uid_t search_clients(json_t *sessions,
			    bool (*is_client)(const struct process *process),
			    uid_t owner)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;
	struct process process;
	uid_t found = NOBODY;

	if (!proc)
		return NOBODY;
	while ((entry = readdir(proc))) {
		uid_t above;

		if (!read_process((pid_t)strtol(entry->d_name, NULL, 10),
				  &process) ||
		    !name_after_program(&process) || !is_client(&process) ||
		    !is_run_by(&process, owner))
			continue;
		above = search_ancestors(sessions, process.pid);
		if (found == NOBODY)
			found = above;
	}
	closedir(proc);
	return found;
}

json_t *find_sessions(void)
{
	json_t *sessions = must_have(json_array());
	uid_t multiplexing = search_ancestors(sessions, getpid());

	/* systemd runs ExecReload, while the caller's systemctl waits. */
	if (multiplexing == NOBODY && getenv("MAINPID"))
		multiplexing = search_clients(sessions, is_systemctl, 0);
	/* A window outlives the login that opened it: who is attached now? */
	if (multiplexing != NOBODY)
		search_clients(sessions, is_multiplexer, multiplexing);
	return sessions;
}
