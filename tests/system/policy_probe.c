// SPDX-License-Identifier: GPL-2.0
/*
 * usage: probe [OPTION]... tcp|udp CLIENT SERVER [COMMAND]...
 *
 * Plays both ends of one exchange, each NAMESPACE,ADDRESS,PORT, and prints:
 *   answered     the request arrived, and so did the reply
 *   unanswered   the request arrived, but not the reply
 *   dropped      the request did not arrive, and the client was not told
 *   refused      connect() or send() failed at once
 *   unreachable  an error came back
 * With a COMMAND, the two keep talking while it runs, and that is the outcome
 * afterwards.
 *
 *   -c        nobody listens
 *   -d        the server has one dual-stack socket for all its addresses
 *   -n COUNT  send so many requests
 *   -s SHAPE  craft the request; see policy_craft.h
 *   -t END    the client sends to END, which is to be translated
 *
 * Without arguments it takes them from each line of its input in turn, since
 * starting a program is slow in the VM. It needs no time-outs: see settle().
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <sched.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "policy_craft.h"

#define MAX_HOPS 12 /* of a handshake or an exchange, with its discovery */

struct end {
	const char *namespace;
	union address address;
};

struct probe {
	int type;
	struct end client_end, server_end, target;
	bool closed, dual_stack;
	const char *shape;
	int client, server, barrier;
};

static int must(int result, const char *what)
{
	if (result < 0)
		err(2, "%s", what);
	return result;
}

static void enter(const char *namespace)
{
	char path[64] = "/proc/1/ns/net";
	int fd;

	if (strcmp(namespace, "host"))
		snprintf(path, sizeof(path), "/run/netns/%s", namespace);
	fd = must(open(path, O_RDONLY), path);
	must(setns(fd, CLONE_NEWNET), path);
	close(fd);
}

static struct end parse_end(char *text)
{
	const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST };
	struct end end = { .namespace = strsep(&text, ",") };
	const char *address = strsep(&text, ",");
	struct addrinfo *found;

	enter(end.namespace);
	if (!text || getaddrinfo(address, text, &hints, &found))
		errx(2, "an end is NAMESPACE,ADDRESS,PORT");
	memcpy(&end.address, found->ai_addr, found->ai_addrlen);
	freeaddrinfo(found);
	return end;
}

/* Closing it leaves nothing behind that would send or hold the port. */
static int open_end(const struct end *end, int type)
{
	const struct linger reset = { .l_onoff = 1 };
	const int on = 1;
	int fd;

	enter(end->namespace);
	fd = must(socket(end->address.any.sa_family,
			 type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
		  "socket");
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
	must(bind(fd, &end->address.any, sizeof(end->address)), "bind");
	return fd;
}

static int open_barrier(void)
{
	char text[] = "peer,127.0.0.1,0";
	struct end end = parse_end(text);
	const int fd = open_end(&end, SOCK_DGRAM);
	socklen_t size = sizeof(end.address);

	must(getsockname(fd, &end.address.any, &size), "getsockname");
	must(connect(fd, &end.address.any, size), "connect");
	must(fcntl(fd, F_SETFL, 0), "fcntl");
	return fd;
}

/*
 * Waits until every packet has arrived or is gone. veth and loopback share one
 * queue a CPU, and this process stays on one CPU. So whenever a datagram to
 * itself comes back, all that was under way has gone one hop further.
 */
static void settle(const struct probe *probe)
{
	char byte = 0;

	for (int hop = 0; hop < MAX_HOPS; hop++)
		if (send(probe->barrier, &byte, 1, 0) != 1 ||
		    recv(probe->barrier, &byte, 1, 0) != 1)
			err(2, "settle");
}

static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	must(sched_setaffinity(0, sizeof(cpus), &cpus), "sched_setaffinity");
}

static void open_server(struct probe *probe)
{
	struct end end = probe->server_end;

	if (probe->dual_stack)
		end.address.v6 = (struct sockaddr_in6){
			.sin6_family = AF_INET6,
			.sin6_port = probe->server_end.address.v4.sin_port,
		};
	probe->server = open_end(&end, probe->type);
	if (probe->type == SOCK_STREAM)
		must(listen(probe->server, 1), "listen");
}

static const char *silence(const struct probe *probe)
{
	socklen_t size = sizeof(int);
	int error = 0;

	getsockopt(probe->client, SOL_SOCKET, SO_ERROR, &error, &size);
	return error ? "unreachable" : "dropped";
}

static const char *refusal(void)
{
	if (errno != ECONNREFUSED)
		err(2, "the client failed");
	return "refused";
}

/* Returns the outcome if there is no connection. */
static const char *open_client(struct probe *probe)
{
	const union address *target = &probe->target.address;
	socklen_t size = sizeof(*target);

	probe->client = open_end(&probe->client_end, probe->type);
	if (connect(probe->client, &target->any, size) && errno != EINPROGRESS)
		return refusal();
	getsockname(probe->client, &probe->client_end.address.any, &size);
	if (probe->type == SOCK_DGRAM)
		return NULL;
	settle(probe);
	probe->server = accept4(probe->server, NULL, NULL, SOCK_CLOEXEC);
	return probe->server < 0 ? silence(probe) : NULL;
}

static const char *exchange(const struct probe *probe)
{
	char payload[PAYLOAD_SIZE] = "";
	union address sender;
	socklen_t size = sizeof(sender);

	if (probe->shape)
		craft(probe->shape, &probe->client_end.address,
		      &probe->target.address);
	else if (send(probe->client, payload, sizeof(payload), 0) < 0)
		return refusal();
	settle(probe);
	if (recvfrom(probe->server, payload, sizeof(payload), MSG_DONTWAIT,
		     &sender.any, &size) < 0)
		return silence(probe);
	sendto(probe->server, payload, sizeof(payload), 0, &sender.any, size);
	settle(probe);
	return recv(probe->client, payload, sizeof(payload), 0) < 0 ?
		       "unanswered" :
		       "answered";
}

static void talk_during(const struct probe *probe, char *const command[])
{
	int status;
	pid_t pid;

	if (strcmp(exchange(probe), "answered"))
		errx(2, "there is no flow to begin with");
	enter("host");
	errno = posix_spawnp(&pid, *command, NULL, NULL, command, environ);
	if (errno)
		err(2, "%s", *command);
	while (!must(waitpid(pid, &status, WNOHANG), "waitpid")) {
		exchange(probe);
		usleep(50000);
	}
	if (status)
		errx(2, "%s failed", *command);
}

static void run(int argc, char *argv[])
{
	struct probe probe = { .server = -1 };
	const char *outcome;
	long count = 1;
	int option;

	while ((option = getopt(argc, argv, "+cdn:s:t:")) != -1)
		if (option == 'c')
			probe.closed = true;
		else if (option == 'd')
			probe.dual_stack = true;
		else if (option == 'n')
			count = strtol(optarg, NULL, 10);
		else if (option == 's')
			probe.shape = optarg;
		else if (option == 't')
			probe.target = parse_end(optarg);
		else
			exit(2);
	if (argc - optind < 3 || count < 1)
		errx(2,
		     "usage: probe [OPTION]... tcp|udp CLIENT SERVER [COMMAND]...");
	argv += optind;
	probe.type = strcmp(argv[0], "tcp") ? SOCK_DGRAM : SOCK_STREAM;
	probe.client_end = parse_end(argv[1]);
	probe.server_end = parse_end(argv[2]);
	if (!probe.target.namespace)
		probe.target = probe.server_end;

	stay_on_this_cpu();
	probe.barrier = open_barrier();
	if (!probe.closed)
		open_server(&probe);
	outcome = open_client(&probe);
	if (outcome && argv[3])
		errx(2, "there is no connection to begin with: %s", outcome);
	if (argv[3])
		talk_during(&probe, argv + 3);
	if (!outcome)
		while (count--)
			outcome = exchange(&probe);
	close_range(STDERR_FILENO + 1, ~0U, 0);
	puts(outcome);
	fflush(stdout);
}

int main(int argc, char *argv[])
{
	char line[512];

	if (argc > 1)
		run(argc, argv);
	while (argc == 1 && fgets(line, sizeof(line), stdin)) {
		char *words[sizeof(line)] = { argv[0], strtok(line, " \n") };
		int count = 1;

		while (words[count])
			words[++count] = strtok(NULL, " \n");
		optind = 0;
		run(count, words);
	}
	return 0;
}
