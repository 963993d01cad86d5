/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A list's file, in the hands of the caller, who has the right to open it.
 * Functions return 0, or a negative errno with @error written.
 */
#ifndef LISTS_CLIENT_SOURCE_H
#define LISTS_CLIENT_SOURCE_H

#include <sys/stat.h>

#include "lists/reader.h"

struct open_source {
	char name[READER_TEXT_SIZE / 2]; /* escaped */
	struct stat opened;
	int file; /* -1 when closed */
};

int source_open(struct open_source *open, const struct reader_source *source,
		char error[READER_TEXT_SIZE]);

/* Fails if the file has been written to since it was opened. */
int source_close(struct open_source *open, char error[READER_TEXT_SIZE]);

#endif
