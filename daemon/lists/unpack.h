/* SPDX-License-Identifier: GPL-2.0 */
/* A file's bytes, whether it is plain, compressed or an archive of several. */
#ifndef LISTS_UNPACK_H
#define LISTS_UNPACK_H

#include "lists/feed.h"

struct unpack {
	struct archive *archive;
	struct feed *feed; /* or NULL, if @archive reads the file itself */
	const char *member; /* its name in an archive, or NULL */
	const char *error; /* once set, nothing more is read */
	uint64_t allowance; /* bytes left before the list is too large */
	uint64_t produced;
	unsigned int members;
	int file;
	bool plain_is_unlimited;
	bool measured;
	char message[256];
};

void unpack_open(struct unpack *unpack, int file, uint64_t allowance,
		 bool plain_is_unlimited);
void unpack_close(struct unpack *unpack);

/* Moves to the first or next member; a file that is no archive has one. */
bool unpack_next(struct unpack *unpack);

/* Returns 0 at the member's end, and on an error. */
size_t unpack_read(struct unpack *unpack, void *to, size_t room);

#endif
