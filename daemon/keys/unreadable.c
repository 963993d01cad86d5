// SPDX-License-Identifier: GPL-2.0
#include "keys/unreadable.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Whoever types `sudo bloomgate reload` expects root's rights. */
struct unreadable unreadable(int error)
{
	struct passwd entry, *user = NULL;
	struct unreadable cause;
	char buffer[4096];

	if (error == EACCES)
		getpwuid_r(geteuid(), &entry, buffer, sizeof(buffer), &user);
	if (user)
		snprintf(
			cause.text, sizeof(cause.text),
			"%s; make it, and the directories above it, readable by the user %.32s",
			strerror(error), user->pw_name);
	else
		snprintf(cause.text, sizeof(cause.text), "%s", strerror(error));
	return cause;
}
