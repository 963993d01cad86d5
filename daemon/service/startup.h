/* SPDX-License-Identifier: GPL-2.0 */
/* The config files: what is enforced at start, and reading them again. */
#ifndef SERVICE_STARTUP_H
#define SERVICE_STARTUP_H

#include "service/client.h"

/*
 * Enforces the files or, failing that, the last good config. It needs no
 * network. Fails only if nothing at all could be loaded.
 */
int startup_load(const char *config_path, struct failure *failure);

/* The command "reload", and SIGHUP. */
int startup_reload(struct client *client);
void *startup_hangup(void *unused);

#endif
