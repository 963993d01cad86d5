/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LISTS_USER_H
#define LISTS_USER_H

#include <sys/types.h>

struct user {
	uid_t uid;
	gid_t gid;
};

/* Whom a reader runs as, when this process starts it. */
struct user reader_user(void);

#endif
