// SPDX-License-Identifier: GPL-2.0
/*
 * usage: service_device add|remove|query|churn SET addresses|names [SECONDS] <KEYS
 *
 * Another program that uses the device, behind the daemon's back. A query
 * prints how many keys are listed or may be. "churn" adds and removes the first
 * key until no listener can have room for the events.
 */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/libbloomgate.h"

#define BATCH 4096
#define CHURN_ROUNDS 50000

static char lines[BATCH][64];
static const char *keys[BATCH];
static int results[BATCH];

static size_t read_batch(void)
{
	size_t count = 0;

	for (; count < BATCH && fgets(lines[count], sizeof(*lines), stdin);
	     count++)
		keys[count] = strtok(lines[count], "\n");
	return count;
}

static int churn(const struct bloomgate *gate)
{
	int result = 0;

	for (int i = 0; result >= 0 && i < CHURN_ROUNDS; i++)
		result = bloomgate_add(gate, keys[0], "other", 0) < 0 ?
				 -EIO :
				 bloomgate_remove(gate, keys[0], NULL);
	return result;
}

static int submit(const struct bloomgate *gate, const char *verb, size_t count,
		  uint32_t seconds)
{
	if (!strcmp(verb, "churn"))
		return churn(gate);
	if (!strcmp(verb, "add"))
		return bloomgate_add_batch(gate, keys, count, results, "other",
					   seconds);
	if (!strcmp(verb, "remove"))
		return bloomgate_remove_batch(gate, keys, count, results, NULL);
	return bloomgate_query_batch(gate, keys, count, results);
}

int main(int argc, char **argv)
{
	struct bloomgate *gate;
	size_t count, held = 0;
	int error;

	if (argc < 4)
		errx(2, "see the source for usage");
	error = bloomgate_open(&gate, argv[2],
			       strcmp(argv[3], "names") ? BLOOMGATE_ADDRESSES :
							  BLOOMGATE_NAMES);
	while (error >= 0 && (count = read_batch())) {
		error = submit(gate, argv[1], count,
			       argc > 4 ? strtoul(argv[4], NULL, 10) : 0);
		for (size_t i = 0; error >= 0 && i < count; i++) {
			error = results[i];
			held += error > 0;
		}
	}
	if (error < 0)
		errx(2, "%s", bloomgate_strerror(error));
	if (!strcmp(argv[1], "query"))
		printf("%zu\n", held);
	bloomgate_close(gate);
	return 0;
}
