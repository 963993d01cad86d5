// SPDX-License-Identifier: GPL-2.0
#include "lists/user.h"

#include <pwd.h>
#include <unistd.h>

#include "lists/reader.h"

#define OWN_ACCOUNT "bloomgate"
#define NOBODY 65534

struct user reader_user(void)
{
	struct passwd entry, *found = NULL;
	char strings[4096];

	if (geteuid())
		return (struct user){ geteuid(), getegid() };
	getpwnam_r(OWN_ACCOUNT, &entry, strings, sizeof(strings), &found);

	/* Not the account's own group, which may open the device. */
	return (struct user){ found && found->pw_uid ? found->pw_uid : NOBODY,
			      NOBODY };
}

uid_t reader_uid(void)
{
	return reader_user().uid;
}
