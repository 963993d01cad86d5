// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "cli/cli.h"
#include "lists/client/sibling.h"

void exec_sibling(const char *name, char *const *argv)
{
	char path[PATH_MAX];
	const int err = sibling_find(name, path);

	if (err)
		die("cannot find %s without /proc: %s", name, strerror(-err));
	execv(path, argv);
	die("cannot start %s: %s", path, strerror(errno));
}
