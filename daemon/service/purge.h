/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Protections act on a bloom set's keys as they stream in, and bits cannot be
 * cleared. So a set whose keys come to need protection is rebuilt.
 */
#ifndef SERVICE_PURGE_H
#define SERVICE_PURGE_H

/* For one thread. It costs nothing while the state in force stays the same. */
void purge_blooms(void);

#endif
