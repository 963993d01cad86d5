/* SPDX-License-Identifier: GPL-2.0 */
/* A record may say of its own key that it does not belong in the list. */
#ifndef LISTS_FORMATS_VERDICT_H
#define LISTS_FORMATS_VERDICT_H

#include "lists/scan.h"

/* The more other words stand near, the plainer a verdict has to be. */
enum standing {
	STANDS_ALONE, /* "OK" is one */
	STANDS_IN_CELL, /* "trusted" is, but "OK" may be Oklahoma */
	STANDS_IN_PHRASE, /* "allow" is, but not "Trusted Hosting Ltd" */
};

/*
 * Whether a field says "allow" in a list that blocks, or the reverse, and none
 * of the @conditions of "only" has asked for just that. A @title, if there is
 * one, counts in place of the @standing.
 */
bool verdict_opposes(const struct scan *scan, unsigned int conditions,
		     struct text title, struct text value,
		     enum standing standing);

/* Why such a record is rejected. */
const char *verdict_cause(const struct scan *scan);

#endif
