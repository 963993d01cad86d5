/* SPDX-License-Identifier: GPL-2.0 */
/* The control socket: a thread for each client, up to a limit. */
#ifndef SERVICE_CONTROL_H
#define SERVICE_CONTROL_H

#include "service/log.h"

/* From here on clients queue; they are served once control_serve() runs. */
int control_open(const char *path, struct failure *failure);
void *control_serve(void *unused);
void control_remove(void);

#endif
