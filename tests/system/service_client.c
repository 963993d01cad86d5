// SPDX-License-Identifier: GPL-2.0
/*
 * usage: service_client stall|flood|garble COUNT
 *
 * Bad clients of the control socket. "stall" leaves requests half sent and
 * answers unread, says so, and waits; "flood" hangs up on each request at once;
 * "garble" sends damaged requests and insists on an answer to each.
 */
#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "service/protocol.h"

#define REQUEST(members) "{\"version\":1,\"command\":" members "}\n"
#define ONE_KEY "\"count\":1,\"payload\":28"

static const char *const requests[] = {
	REQUEST("\"show\""),
	REQUEST("\"status\""),
	REQUEST("\"query\"," ONE_KEY),
	REQUEST("\"why\",\"set\":\"users\"," ONE_KEY),
	REQUEST("\"add\",\"owner\":\"garbled\",\"reason\":\"\\u001b[2J\"," ONE_KEY
		",\"sessions\":[{\"peer\":\"::1\",\"port\":22}]"),
	REQUEST("\"remove\",\"owner\":\"garbled\"," ONE_KEY),
	REQUEST("\"update\",\"list\":\"none\""),
};

static int connect_daemon(void)
{
	const struct sockaddr_un address = { AF_UNIX, PROTOCOL_DEFAULT_SOCKET };
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);

	if (fd < 0 ||
	    connect(fd, (const struct sockaddr *)&address, sizeof(address)))
		err(2, "connect");
	return fd;
}

static int send_request(const char *request, size_t size)
{
	int fd = connect_daemon();

	send(fd, request, size, MSG_NOSIGNAL);
	return fd;
}

static void garble(unsigned int seed)
{
	const struct bloomgate_key keys[] = {
		{ BLOOMGATE_KEY_IPV4, .length = 32, .addr = { 192, 0, 2, 1 } },
		{ BLOOMGATE_KEY_NAME, .length = 4, .name = sizeof(*keys) },
	};
	const char *line = requests[rand_r(&seed) %
				    (sizeof(requests) / sizeof(*requests))];
	char request[512] = "", answer[1 << 16];
	char *payload = stpcpy(request, line);
	size_t size = payload - request + sizeof(*keys) + 4;
	int fd;

	memcpy(payload, &keys[rand_r(&seed) % 2], sizeof(*keys));
	if (rand_r(&seed) % 2)
		request[rand_r(&seed) % size] = (char)rand_r(&seed);
	else
		payload[rand_r(&seed) % sizeof(*keys)] = (char)rand_r(&seed);
	fd = send_request(request, size);
	shutdown(fd, SHUT_WR);
	if (read(fd, answer, sizeof(answer)) <= 0)
		errx(1, "no answer to: %s", request);
	close(fd);
}

int main(int argc, char **argv)
{
	const size_t whole = strlen(requests[0]);

	if (argc != 3)
		errx(2, "see the source for usage");
	for (unsigned long i = strtoul(argv[2], NULL, 10); i; i--) {
		if (!strcmp(argv[1], "stall"))
			send_request(requests[0], i % 64 ? i % whole : whole);
		else if (!strcmp(argv[1], "flood"))
			close(send_request(requests[1], strlen(requests[1])));
		else
			garble(i);
	}
	if (strcmp(argv[1], "stall"))
		return 0;
	puts("stalling");
	fflush(stdout);
	return pause();
}
