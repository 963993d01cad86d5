// SPDX-License-Identifier: GPL-2.0
#include "lists/privileges.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lists/user.h"

#define WRITE_RIGHTS                                                     \
	(LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | \
	 LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |  \
	 LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |    \
	 LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM)
/* From Linux 6.2, and so not in Debian 12's headers. */
#define TRUNCATE_RIGHT (1ULL << 14)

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

/* A kernel that runs no Landlock, or lets us not ask, leaves file modes to it. */
static void forbid_writing(void)
{
	const long abi = syscall(SYS_landlock_create_ruleset, NULL, 0,
				 LANDLOCK_CREATE_RULESET_VERSION);
	const struct landlock_ruleset_attr nothing_allowed = {
		.handled_access_fs = WRITE_RIGHTS |
				     (abi >= 3 ? TRUNCATE_RIGHT : 0),
	};
	const long ruleset = syscall(SYS_landlock_create_ruleset,
				     &nothing_allowed, sizeof(nothing_allowed),
				     0);

	if (ruleset < 0)
		return;
	syscall(SYS_landlock_restrict_self, ruleset, 0);
	close(ruleset);
}

int privileges_drop(void)
{
	const uid_t parent = geteuid();

	/* EINVAL: the user namespace has no such id. */
	if (drop_ids() && errno != EPERM && errno != EINVAL)
		return -errno;

	/* Undumpable, so that others with this uid cannot read a list's keys. */
	if (drop_capabilities() || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
		return -errno;
	/* With the daemon's own uid, it could otherwise rewrite the state. */
	if (geteuid() == parent)
		forbid_writing();
	return 0;
}
