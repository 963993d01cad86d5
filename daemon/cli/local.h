/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMGATE_CLI_LOCAL_H
#define BLOOMGATE_CLI_LOCAL_H

#include "cli/cli.h"
#include "lib/local.h"

/* May start the command afresh, so call it before reading any input. */
void read_local(const struct invocation *call, struct local_table *table);

#endif
