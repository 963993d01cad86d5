// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

static enum exit_status run(const struct command *command,
			    const struct invocation *call)
{
	if (call->options[OPTION_VERSION]) {
		puts("bloomgate " BLOOMGATE_VERSION);
		return EXIT_DONE;
	}
	if (call->options[OPTION_HELP]) {
		print_help(command);
		return EXIT_DONE;
	}
	if (!command)
		die("name a command, such as `bloomgate status`; `bloomgate --help` lists them");
	return command->run(call);
}

int main(int argc, char **argv)
{
	struct invocation call;
	const struct command *command = invocation_parse(&call, argc, argv);
	const enum exit_status status = run(command, &call);

	invocation_free(&call);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}
