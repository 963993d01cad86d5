/* SPDX-License-Identifier: GPL-2.0 */
/* The state directory, and files that are replaced whole or not at all. */
#ifndef SERVICE_FILES_H
#define SERVICE_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#define FILES_DEFAULT_STATE "/var/lib/bloomgate"
#define FILES_LISTS "lists"
#define FILES_DOWNLOADS "downloads"
#define FILES_BLOOMS "blooms"

struct path {
	char text[PATH_MAX];
};

void files_use(const char *state_directory);
/* A path within the state directory. */
__attribute__((format(printf, 1, 2))) struct path files_path(const char *format,
							     ...);
/* Where the next version of @path is written. */
struct path files_draft(const char *path);

/* Functions that return int give 0 or a negative errno. */
int files_make_parent(const char *path, mode_t mode);
/* Opens the draft, or returns NULL with errno set. One writer at a time. */
FILE *files_begin(const char *path, mode_t mode);
/* Closes the draft and, unless @err, puts it in place durably. */
int files_finish(FILE *draft, const char *path, int err);
/* Both wait until the directory is on disk. */
int files_rename(const char *from, const char *to);
int files_remove(const char *path);

/* Whether the file @name starts with @owner and then @suffix. */
bool files_belongs(const char *name, const char *owner, const char *suffix);
/* Removes what @keep does not want from a folder of the state directory. */
void files_prune(const char *folder,
		 bool (*keep)(const char *name, time_t changed,
			      const void *context),
		 const void *context);

#endif
