/* SPDX-License-Identifier: GPL-2.0 */
/* The answer to "status" in Prometheus's text format. */
#ifndef SERVICE_METRICS_H
#define SERVICE_METRICS_H

#include <jansson.h>
#include <stdio.h>

/* A NULL @status is reported as unhealthy. */
void metrics_write(FILE *out, const json_t *status);

#endif
