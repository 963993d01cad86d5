/* SPDX-License-Identifier: GPL-2.0 */
/* A record may say of its own key that it does not belong in the list. */
#ifndef LISTS_FORMATS_VERDICT_H
#define LISTS_FORMATS_VERDICT_H

#include "lists/scan.h"

/*
 * Whether a field says "allow" in a list that blocks, or the reverse, and none
 * of the @conditions of "only" has asked for just that.
 */
bool verdict_opposes(const struct scan *scan, unsigned int conditions,
		     struct text title, struct text value);

/* Why such a record is rejected. */
const char *verdict_cause(const struct scan *scan);

#endif
