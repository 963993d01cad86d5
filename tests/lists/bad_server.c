// SPDX-License-Identifier: GPL-2.0
/*
 * An HTTP server that misbehaves, on a free port of the loopback, which it
 * prints. A request for /NAME gets the bytes of the file NAME in the current
 * directory, status line and all, and is appended to the file "requests". If
 * NAME.stall exists the connection then stays open; if NAME.endless does, that
 * file follows again and again.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define NAME_SIZE 256

static bool send_file(int client, const char *name, const char *ending)
{
	char path[2 * NAME_SIZE];
	ssize_t sent = -1;
	int file;

	snprintf(path, sizeof(path), "%s%s", name, ending);
	file = open(path, O_RDONLY);
	if (file < 0)
		return false;
	do
		sent = sendfile(client, file, NULL, 1 << 20);
	while (sent > 0);
	close(file);
	return !sent;
}

/* A proxy is asked for the whole URL, so the name is the path's last part. */
static void name_in(const char *request, char name[NAME_SIZE])
{
	char target[NAME_SIZE] = "";
	const char *slash;

	if (sscanf(request, "%*s %255[^? ]", target) != 1)
		errx(EXIT_FAILURE, "not a request");
	slash = strrchr(target, '/');
	snprintf(name, NAME_SIZE, "%s", slash ? slash + 1 : target);
}

static void answer(int client)
{
	char request[16384] = "", name[NAME_SIZE];
	FILE *log = fopen("requests", "a");
	size_t used = 0;

	while (!strstr(request, "\r\n\r\n")) {
		const ssize_t got = read(client, request + used,
					 sizeof(request) - 1 - used);

		if (got <= 0)
			errx(EXIT_FAILURE, "no whole request");
		used += got;
	}
	if (!log || fputs(request, log) < 0 || fclose(log))
		err(EXIT_FAILURE, "requests");

	name_in(request, name);
	send_file(client, name, "");
	while (send_file(client, name, ".endless"))
		;
	if (send_file(client, name, ".stall"))
		while (read(client, request, sizeof(request)) > 0)
			;
}

int main(void)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	const int server = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	if (bind(server, (struct sockaddr *)&address, size) ||
	    listen(server, SOMAXCONN) ||
	    getsockname(server, (struct sockaddr *)&address, &size))
		err(EXIT_FAILURE, "cannot listen");
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);

	signal(SIGCHLD, SIG_IGN);
	for (;;) {
		const int client = accept(server, NULL, NULL);

		if (client >= 0 && !fork()) {
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			answer(client);
			return EXIT_SUCCESS;
		}
		close(client);
	}
}
