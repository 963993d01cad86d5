// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"

void exec_sibling(const char *name, char *const *argv)
{
	char self[PATH_MAX] = "", path[PATH_MAX + NAME_MAX];

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		die("cannot find %s without /proc: %s", name, strerror(errno));
	snprintf(path, sizeof(path), "%.*s/%s",
		 (int)(strrchr(self, '/') - self), self, name);
	execv(path, argv);
	die("cannot start %s: %s", path, strerror(errno));
}
