// SPDX-License-Identifier: GPL-2.0
/*
 * A query takes less time than loading the libraries that only a few commands
 * need. So `bloomgate` has this file in place of those commands, and hands its
 * command line to `bloomgate-full`: the same program with everything linked.
 */
#include "cli/cli.h"
#include "cli/local.h"

#define FULL_PROGRAM "bloomgate-full"

static enum exit_status hand_over(const struct invocation *call)
{
	exec_sibling(FULL_PROGRAM, call->argv);
}

command_fn command_check __attribute__((alias("hand_over")));
command_fn command_size __attribute__((alias("hand_over")));
command_fn command_watch __attribute__((alias("hand_over")));

void read_local(const struct invocation *call, struct local_table *table)
{
	(void)table;
	hand_over(call);
}
