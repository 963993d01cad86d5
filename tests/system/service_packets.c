// SPDX-License-Identifier: GPL-2.0
/*
 * usage: service_packets TO LISTED UNLISTED
 *
 * Sends datagrams from the namespace "peer" to this one, from two addresses in
 * turn, until SIGTERM. Then prints how many of the first got in, how many of the
 * second were lost, and how many each sent.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define PORT 4900

static volatile sig_atomic_t stopped;

static void stop(int number)
{
	stopped = number;
}

static struct sockaddr_in address_of(const char *text)
{
	return (struct sockaddr_in){
		AF_INET, htons(PORT), { inet_addr(text) }, {}
	};
}

static int bound_to(const char *text)
{
	const struct sockaddr_in address = address_of(text);
	const struct timeval patience = { .tv_sec = 5 };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	if (fd < 0 ||
	    bind(fd, (const struct sockaddr *)&address, sizeof(address)) ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience,
		       sizeof(patience)))
		err(2, "%s", text);
	return fd;
}

static void send_byte(int fd, const struct sockaddr_in *to, char byte)
{
	if (sendto(fd, &byte, 1, 0, (const struct sockaddr *)to, sizeof(*to)) !=
	    1)
		err(2, "sendto");
}

int main(int argc, char **argv)
{
	unsigned long sent = 0, got_in = 0, lost = 0;
	int receiver, listed, unlisted;
	struct sockaddr_in to;

	if (argc != 4)
		errx(2, "see the source for usage");
	to = address_of(argv[1]);
	receiver = bound_to(argv[1]);
	if (setns(open("/run/netns/peer", O_RDONLY), CLONE_NEWNET))
		err(2, "setns");
	listed = bound_to(argv[2]);
	unlisted = bound_to(argv[3]);
	signal(SIGTERM, stop);
	for (; !stopped; sent++) {
		char byte = 0;

		send_byte(listed, &to, 'L');
		send_byte(unlisted, &to, 'U');
		while (TEMP_FAILURE_RETRY(recv(receiver, &byte, 1, 0)) == 1 &&
		       byte == 'L')
			got_in++;
		lost += byte != 'U';
	}
	printf("%lu %lu %lu\n", got_in, lost, sent);
	return 0;
}
