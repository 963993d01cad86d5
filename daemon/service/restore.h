/* SPDX-License-Identifier: GPL-2.0 */
/* Stored bans, back into a module that has lost them. */
#ifndef SERVICE_RESTORE_H
#define SERVICE_RESTORE_H

#include "service/kernel.h"

/*
 * Within store_begin() and store_end(). Leaves out the bans that @sets have no
 * place for. Returns 0 or what the device said.
 */
int restore_bans(struct kernel *kernel, const struct kernel_sets *sets);

#endif
