// SPDX-License-Identifier: GPL-2.0
/* usage: measure COMMAND WORKLOAD [ARGUMENT]...; tests/bench/run calls it. */
#include <stdarg.h>
#include <time.h>

#include "measure.h"

static const struct command {
	const char *name;
	void (*run)(char **arguments);
	int arguments;
	bool changes_kernel;
	const char *help;
} commands[] = {
	{ "generate", generate, 1, false, "KIND: print a made-up list" },
	{ "public", keep_public, 1, false,
	  "FILE: print its larger family, less local addresses" },
	{ "nft", print_nft, 1, false, "FILE: print it for nft -f" },
	{ "ipset", print_ipset, 1, false, "FILE: print it for ipset restore" },
	{ "packets", measure_packets, 1, true, "FILE [plain]: the hook" },
	{ "host", measure_host, 1, true, "FILE: veth, and conntrack" },
	{ "memory", measure_memory, 1, true, "FILE: kernel memory" },
	{ "hold", measure_hold, 1, true,
	  "ENTRIES: the longest stall in a load" },
	{ "maybe", measure_maybe, 2, true, "KEYS HASHES: a bloom set" },
	{ "calls", measure_calls, 1, true, "FILE: queries and adds from C" },
	{ "time", time_command, 3, false, "ROW CONTENDER COMMAND..." },
	{ "weigh", weigh_command, 2, false,
	  "ROW COMMAND...: the memory of all our programs meanwhile" },
	{ "restore", time_restore, 2, true,
	  "ADDRESS COMMAND...: the time until it is listed" },
};

static const char *workload;

long succeeded(long result, const char *call)
{
	if (result < 0)
		die("%s: %s", call, strerror(result == -1 ? errno : -result));
	return result;
}

void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	if (!memory)
		die("out of memory");
	return memory;
}

void shell(const char *format, ...)
{
	va_list arguments;
	char *command;

	va_start(arguments, format);
	must(vasprintf(&command, format, arguments));
	va_end(arguments);
	/* NOLINTNEXTLINE(cert-env33-c): the text is all our own */
	if (system(command))
		die("failed: %s", command);
	free(command);
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

long proc_number(const char *path, const char *field)
{
	FILE *file = fopen(path, "re");
	char line[256];
	long number = 0;

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, field, strlen(field)))
			number = strtol(line + strlen(field), NULL, 10);
	fclose(file);
	return number;
}

void record(const char *row, const char *contender, double value)
{
	printf("%s\t%s\t%s\t%.9g\n", row, workload, contender, value);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	const struct command *c;

	for (c = commands; c < commands + COUNT_OF(commands); c++) {
		if (argc < 3 + c->arguments || strcmp(argv[1], c->name))
			continue;
		if (c->changes_kernel && !getenv("IN_VM"))
			die("this changes the kernel that it runs on: use 'make bench'");
		workload = argv[2];
		c->run(argv + 3);
		return must(fflush(stdout));
	}
	for (c = commands; c < commands + COUNT_OF(commands); c++)
		fprintf(stderr, "measure %s WORKLOAD %s\n", c->name, c->help);
	return 2;
}
