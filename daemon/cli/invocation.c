// SPDX-License-Identifier: GPL-2.0
/* Reads the command line, and holds it against the command's table entry. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "config/nearest.h"
#include "config/units.h"

/* What getopt_long() returns: for an argument, and for the first option. */
#define ARGUMENT 1
#define FIRST_OPTION 256

static void refuse_option(const char *typed)
{
	char *name = must_have(strndup(typed, strcspn(typed, "=")));
	struct nearest nearest = { .typed = name + strspn(name, "-") };

	if (optopt >= FIRST_OPTION) {
		const struct option_spec *spec =
			&option_specs[optopt - FIRST_OPTION];

		die("--%s %s value", spec->name,
		    spec->value ? "needs a" : "takes no");
	}
	if (optopt)
		die("unknown option '-%c'; put -- before a key that starts with '-'",
		    optopt);
	for (size_t id = 0; id < OPTIONS; id++)
		nearest_offer(&nearest, option_specs[id].name);
	die("unknown option '%s'; did you mean --%s?", name, nearest.word);
}

static void take_option(struct invocation *call, enum option_id id)
{
	const struct option_spec *spec = &option_specs[id];

	/* An unset variable must not turn `--owner "$X"` into everybody. */
	if (spec->value && !*optarg && id != OPTION_REASON)
		die("--%s needs a value", spec->name);
	if (id == OPTION_FILE)
		call->files[call->file_count++] = optarg;
	else if (spec->value && call->options[id])
		die("--%s is given twice", spec->name);
	call->options[id] = spec->value ? optarg : "";
}

static void take_words(struct invocation *call, int argc, char *const *argv)
{
	struct option table[OPTIONS + 1] = { 0 };
	int found;

	for (int id = 0; id < OPTIONS; id++)
		table[id] = (struct option){ option_specs[id].name,
					     option_specs[id].value != NULL,
					     NULL, FIRST_OPTION + id };
	opterr = 0;
	while ((found = getopt_long(argc, argv, "-h", table, NULL)) >= 0) {
		if (found == ARGUMENT)
			call->args[call->arg_count++] = optarg;
		else if (found == 'h')
			take_option(call, OPTION_HELP);
		else if (found >= FIRST_OPTION)
			take_option(call, found - FIRST_OPTION);
		else
			refuse_option(argv[optind - 1]);
	}
	while (optind < argc)
		call->args[call->arg_count++] = argv[optind++];
}

static const char *shift(struct invocation *call)
{
	const char *first = call->args[0];

	if (first)
		memmove(call->args, call->args + 1,
			call->arg_count-- * sizeof(*call->args));
	return first;
}

static const struct command *find_command(const char *name)
{
	struct nearest nearest = { .typed = name };

	for (const struct command *command = commands; command->name; command++)
		if (!strcmp(command->name, name))
			return command;
	for (const struct command *command = commands; command->name; command++)
		nearest_offer(&nearest, command->name);
	die("unknown command '%s'; did you mean '%s'? `bloomgate --help` lists them",
	    name, nearest.word);
}

static void check_fit(const struct command *command,
		      const struct invocation *call)
{
	for (size_t id = 0; id < OPTIONS; id++)
		if (call->options[id] &&
		    !((command->options | TAKEN_BY_ALL) & 1U << id))
			die("%s does not take --%s; see `bloomgate %s --help`",
			    command->name, option_specs[id].name,
			    command->name);
	if (call->arg_count > command->max_arguments)
		die("%s does not expect '%s'; see `bloomgate %s --help`",
		    command->name, call->args[command->max_arguments],
		    command->name);
}

const struct command *invocation_parse(struct invocation *call, int argc,
				       char *const *argv)
{
	const struct command *command;
	const char *name;

	*call = (struct invocation){
		.argv = argv,
		.args = must_have(calloc(argc + 1, sizeof(*call->args))),
		.files = must_have(calloc(argc + 1, sizeof(*call->files))),
	};
	take_words(call, argc, argv);
	name = shift(call);
	if (name && !strcmp(name, "help")) {
		call->options[OPTION_HELP] = "";
		name = shift(call);
	}
	command = name ? find_command(name) : NULL;
	if (command && !call->options[OPTION_HELP] &&
	    !call->options[OPTION_VERSION])
		check_fit(command, call);
	return command;
}

void invocation_free(struct invocation *call)
{
	free(call->args);
	free(call->files);
}

static void check_value(const struct invocation *call, enum option_id id,
			const char *reason)
{
	if (reason)
		die("--%s %s: %s", option_specs[id].name, call->options[id],
		    reason);
}

uint32_t option_duration(const struct invocation *call, enum option_id id)
{
	const char *text = call->options[id];
	uint32_t seconds = 0;

	/* -1 is how fail2ban says it. */
	if (id == OPTION_FOR && text &&
	    (!strcmp(text, "forever") || !strcmp(text, "-1")))
		return 0;
	if (text)
		check_value(call, id, units_parse_duration(text, &seconds));
	return seconds;
}

uint64_t option_count(const struct invocation *call, enum option_id id)
{
	uint64_t count = 0;

	if (call->options[id])
		check_value(call, id,
			    units_parse_count(call->options[id], &count));
	return count;
}

double option_rate(const struct invocation *call, enum option_id id)
{
	double rate = 0;

	if (call->options[id])
		check_value(call, id,
			    units_parse_rate(call->options[id], &rate));
	return rate;
}
