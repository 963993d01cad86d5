/* SPDX-License-Identifier: GPL-2.0 */
/* The commands of `bloomgate`, and the command line that they are given. */
#ifndef BLOOMGATE_CLI_H
#define BLOOMGATE_CLI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lists/reader.h"

enum exit_status {
	EXIT_DONE,
	EXIT_NOT_LISTED,
	EXIT_ERROR,
};

/* In the order in which --help lists them. */
enum option_id {
	OPTION_FOR,
	OPTION_SINCE,
	OPTION_OWNER,
	OPTION_REASON,
	OPTION_ALL,
	OPTION_BANS,
	OPTION_SET,
	OPTION_NAMES,
	OPTION_FILE,
	OPTION_COLUMN,
	OPTION_ONLY,
	OPTION_SKIP_LOCAL,
	OPTION_IPV6_PREFIX,
	OPTION_DRY_RUN,
	OPTION_TRY,
	OPTION_FORCE,
	OPTION_COUNT,
	OPTION_DOWNLOAD,
	OPTION_CONFIG,
	OPTION_STATE,
	OPTION_ENTRIES,
	OPTION_RATE,
	OPTION_JSON,
	OPTION_SOCKET,
	OPTION_HELP,
	OPTION_VERSION,
	OPTIONS,
};

#define TAKES(option) (1U << OPTION_##option)
#define TAKEN_BY_ALL (TAKES(JSON) | TAKES(SOCKET) | TAKES(HELP))

struct option_spec {
	const char *name;
	const char *value; /* what it stands for in the help; NULL for a flag */
	const char *help;
};

/**
 * struct invocation - a command line that fits its command
 * @argv: all of it, as typed
 * @options: the value of each; "" for a flag, and NULL if it was not given
 * @args: what is neither the command nor an option; ends in NULL
 * @files: the value of every --file
 */
struct invocation {
	char *const *argv;
	const char *options[OPTIONS];
	const char **args;
	size_t arg_count;
	const char **files;
	size_t file_count;
};

typedef enum exit_status command_fn(const struct invocation *call);

struct command {
	const char *name;
	command_fn *run;
	const char *arguments;
	size_t max_arguments;
	uint32_t options; /* TAKES() */
	const char *summary;
	const char *examples; /* lines */
};

extern const struct option_spec option_specs[OPTIONS];
extern const struct command commands[]; /* ends with a NULL name */

command_fn command_add, command_remove, command_flush, command_query,
	command_why, command_status, command_show, command_watch,
	command_metrics, command_reload, command_confirm, command_update,
	command_pause, command_resume, command_check, command_merge,
	command_export, command_size;

/* Returns NULL if no command is named. Like the rest, dies of a mistake. */
const struct command *invocation_parse(struct invocation *call, int argc,
				       char *const *argv);
void invocation_free(struct invocation *call);
/* These give 0 for an option that was not given. */
uint32_t option_duration(const struct invocation *call, enum option_id id);
uint64_t option_count(const struct invocation *call, enum option_id id);
double option_rate(const struct invocation *call, enum option_id id);

/* Of one command or, given NULL, of the program. */
void print_help(const struct command *command);

/* One escaped line on standard error; die() then exits with EXIT_ERROR. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void die(const char *format, ...)
	__attribute__((format(printf, 1, 2), noreturn));
/* Dies of a negative errno, in the library's words, or returns @result. */
int must(int result);
/* Dies of NULL, as from a failed allocation, or returns @pointer. */
void *must_have(void *pointer);

/*
 * Reads @paths with the options --column and --only, on top of @request. Says
 * which lines were rejected, and dies if the files are no list.
 */
void read_files(const struct invocation *call, const char *const *paths,
		size_t count, struct reader_request request,
		struct reader_result *result);

/* Becomes the program of that name which lies beside this one. */
void exec_sibling(const char *name, char *const *argv)
	__attribute__((noreturn));

#endif
