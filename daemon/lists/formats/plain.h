/* SPDX-License-Identifier: GPL-2.0 */
/* Plain lists: on each line some keys, then perhaps a label or a comment. */
#ifndef LISTS_FORMATS_PLAIN_H
#define LISTS_FORMATS_PLAIN_H

#include "lists/formats/format.h"

const char *plain_read(struct scan *scan, const struct sample *sample);
void plain_line(struct scan *scan, struct text line);

/*
 * Reads on for as long as lines are of the commonest kind, several times faster
 * than plain_line() and with the same result.
 */
void plain_quickly(struct scan *scan);

#endif
