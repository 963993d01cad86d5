/* SPDX-License-Identifier: GPL-2.0 */
/* Dropped packets, into the log. */
#ifndef SERVICE_DROPS_H
#define SERVICE_DROPS_H

/* A thread, which listens to the kernel only while the config asks for it. */
void *drops_log(void *unused);

#endif
