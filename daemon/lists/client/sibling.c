// SPDX-License-Identifier: GPL-2.0
#include "lists/client/sibling.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int sibling_find(const char *program, char path[PATH_MAX])
{
	const ssize_t length = readlink("/proc/self/exe", path,
					PATH_MAX - strlen(program) - 1);
	char *slash;

	if (length < 0)
		return -errno;
	slash = memrchr(path, '/', length);
	if (!slash)
		return -ENOENT;
	memcpy(slash + 1, program, strlen(program) + 1);
	return 0;
}
