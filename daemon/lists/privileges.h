/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LISTS_PRIVILEGES_H
#define LISTS_PRIVILEGES_H

/*
 * Gives up every capability for good, and root's ids for reader_user()'s.
 * Returns 0 or a negative errno. Root without the right to change its ids, as
 * in a container, keeps them and is no failure: see geteuid(). Whoever keeps
 * their uid can write only to files that are open already.
 */
int privileges_drop(void);

#endif
