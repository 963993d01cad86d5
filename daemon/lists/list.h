/* SPDX-License-Identifier: GPL-2.0 */
/* Reads one list, file by file. The outcome is the scan's report. */
#ifndef LISTS_LIST_H
#define LISTS_LIST_H

#include "lists/scan.h"

void list_begin(struct scan *scan, const struct wire_read *request,
		send_fn *send);
void list_read(struct scan *scan, int file, const char *name);

/* Sends the keys, unless the list has failed, and frees all. */
void list_end(struct scan *scan);

#endif
