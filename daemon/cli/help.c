// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

#define OPTION_WIDTH 24

static void print_options(uint32_t options)
{
	puts("\nOptions:");
	for (size_t id = 0; id < OPTIONS; id++) {
		const struct option_spec *spec = &option_specs[id];
		int width;

		if (!(options & 1U << id))
			continue;
		width = printf("  --%s %s", spec->name, spec->value ?: "");
		printf("%*s%s\n", OPTION_WIDTH - width, "", spec->help);
	}
}

static void print_examples(const char *lines)
{
	puts("\nExamples:");
	for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
		printf("  bloomgate %.*s\n", (int)(end - lines), lines);
}

static void print_overview(void)
{
	puts("Usage: bloomgate COMMAND [OPTION]... [ARGUMENT]...\n"
	     "Block IP addresses and usernames.\n\n"
	     "Commands:");
	for (const struct command *command = commands; command->name; command++)
		printf("  %-9s%s\n", command->name, command->summary);
	print_options(TAKEN_BY_ALL | TAKES(VERSION));
	print_examples("add --for 1h 203.0.113.7\n"
		       "why 203.0.113.7\n"
		       "reload --try 60s\n"
		       "add --help\n");
	puts("\nExit status: 0 done, 1 no key is listed (query and why), 2 error.\n"
	     "The reference is in bloomgate(8) and bloomgate.conf(5).");
}

void print_help(const struct command *command)
{
	if (!command) {
		print_overview();
		return;
	}
	printf("Usage: bloomgate %s [OPTION]...%s%s\n  %s\n", command->name,
	       *command->arguments ? " " : "", command->arguments,
	       command->summary);
	print_options(command->options | TAKEN_BY_ALL);
	print_examples(command->examples);
}
