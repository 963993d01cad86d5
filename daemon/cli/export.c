// SPDX-License-Identifier: GPL-2.0
/* Only the daemon's program knows the store, so it is asked for the sets. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/entries.h"

static void become_exporter(const struct invocation *call)
{
	const char *argv[7] = { "bloomgated", "--export" };
	size_t count = 2;

	if (call->options[OPTION_CONFIG]) {
		argv[count++] = "--config";
		argv[count++] = call->options[OPTION_CONFIG];
	}
	if (call->options[OPTION_STATE]) {
		argv[count++] = "--state";
		argv[count] = call->options[OPTION_STATE];
	}
	exec_sibling(argv[0], (char *const *)argv);
}

enum exit_status command_export(const struct invocation *call)
{
	int ends[2], status;
	FILE *answers;
	pid_t exporter;

	if (pipe2(ends, O_CLOEXEC))
		must(-errno);
	exporter = fork();
	if (exporter < 0)
		die("cannot start bloomgated: %s", strerror(errno));
	if (!exporter) {
		dup2(ends[1], STDOUT_FILENO);
		become_exporter(call);
	}
	close(ends[1]);
	answers = must_have(fdopen(ends[0], "r"));
	/* With no answer at all, it has said why on standard error. */
	if (ungetc(getc(answers), answers) == EOF)
		fclose(answers);
	else if (call->options[OPTION_JSON])
		show_entries(call, answers);
	else
		print_nft_ruleset(answers);
	return waitpid(exporter, &status, 0) < 0 || status ? EXIT_ERROR :
							     EXIT_DONE;
}
