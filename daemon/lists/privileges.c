// SPDX-License-Identifier: GPL-2.0
#include "lists/privileges.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lists/user.h"

static int drop_ids(void)
{
	const struct user user = reader_user();

	/* Only root may shed its groups. */
	if (!geteuid() && setgroups(0, NULL))
		return -1;
	if (setresgid(user.gid, user.gid, user.gid))
		return -1;
	return setresuid(user.uid, user.uid, user.uid);
}

/* The ambient ones go with the permitted ones. */
static long drop_capabilities(void)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3,
	};
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return syscall(SYS_capset, &header, none);
}

int privileges_drop(void)
{
	/* EINVAL: the user namespace has no such id. */
	if (drop_ids() && errno != EPERM && errno != EINVAL)
		return -errno;

	/* Undumpable, so that others with this uid cannot read a list's keys. */
	if (drop_capabilities() || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
		return -errno;
	return 0;
}
