/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The form of the daemon's own files, apart from the store of bans: a line of
 * JSON with a "format" version, then raw bytes.
 *
 * Functions return 0 or a negative errno: -EBADMSG for a damaged record, and
 * -EPROTO for one in another format, which is never written over.
 */
#ifndef SERVICE_RECORD_H
#define SERVICE_RECORD_H

#include <jansson.h>

#include "keys/buffer.h"
#include "service/files.h"
#include "service/log.h"

/* No two layouts share a number, so none is ever misread as another. */
enum record_format {
	RECORD_PARTS = 1, /* record_save() */
	RECORD_SECTORS = 3, /* sectors.h */
};

/* Leaves *@file at the bytes. @mode is as for fopen(). */
int record_open(const char *path, enum record_format format, const char *mode,
		FILE **file, json_t **head);
/* Takes over @head. The bytes follow, and then files_finish(). */
int record_begin(const char *path, enum record_format format, json_t *head,
		 FILE **draft);
/* Moves a record out of the way, to PATH~unusable. */
int record_set_aside(const char *path);

/*
 * Records whose bytes are @count parts, under a checksum. Saving takes over
 * @head; it sets a damaged record aside, and only touches one that is equal.
 */
int record_save(const char *path, json_t *head, const struct buffer *parts,
		size_t count);
int record_load(const char *path, json_t **head, struct buffer *parts,
		size_t count);

const char *record_strerror(int err);
/* Says that @verb, "read" or "write", failed on @path, if it did. */
int record_fail(struct failure *failure, int err, const char *verb,
		const char *path);

#endif
