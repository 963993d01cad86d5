/* SPDX-License-Identifier: GPL-2.0 */
/* What a list gains and loses, for people. */
#ifndef SERVICE_DIFF_H
#define SERVICE_DIFF_H

#include <jansson.h>

#include "keys/keys.h"

/* {"added", "removed"}, as in a REPORT. Either side may be NULL for nothing. */
json_t *diff_describe(const struct keys *old, const struct keys *new);

#endif
