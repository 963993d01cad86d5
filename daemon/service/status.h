/* SPDX-License-Identifier: GPL-2.0 */
/* The commands "status" and "metrics". */
#ifndef SERVICE_STATUS_H
#define SERVICE_STATUS_H

#include "service/client.h"
#include "service/kernel.h"
#include "service/state.h"

/* A SET of protocol.h. */
json_t *status_set(const struct state *state, const struct kernel_set *set);

void status_started(void);
int status_command(struct client *client);
int status_metrics_command(struct client *client);
/* Replaces node_exporter's textfile. */
int status_write_metrics(const char *path, struct failure *failure);

#endif
