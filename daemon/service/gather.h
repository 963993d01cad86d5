/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of every list of an exact set, read on several CPUs at once. */
#ifndef SERVICE_GATHER_H
#define SERVICE_GATHER_H

#include "service/load.h"

/* The first half of a load, which needs no module. */
int gather_lists(struct load *load);
void gather_release(struct load *load);
/* plan_set() on what was gathered. Free @plan after a success. */
int gather_plan(struct load *load, size_t set, struct plan_set *plan);
/* Whether a list of @state has changed or is due, as far as is known. */
bool gather_is_stale(const struct state *state, size_t list);

#endif
