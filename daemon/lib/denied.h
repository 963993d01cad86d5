/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The file of denied names, which answers for PAM when the module cannot. It
 * mirrors every name set whose action is "drop" or "allow".
 */
#ifndef LIB_DENIED_H
#define LIB_DENIED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "uapi/bloomgate_netlink.h"

/* In the daemon's state directory. */
#define DENIED_FILE "denied-names"
#define DENIED_PATH "/var/lib/bloomgate/" DENIED_FILE

/* The one owner whose bans may spare accounts, as a download does. */
#define CROWDSEC_OWNER "crowdsec"

enum denied_effect {
	DENIED_DENIES,
	DENIED_ALLOWS,
	DENIED_SPARES_ACCOUNTS, /* denies any other name */
};

/* A further verdict: only sources that spare accounts hold the name. */
#define DENIED_UNLESS_ACCOUNT (BLOOMGATE_ALLOWED + 1)

/* One at a time. It keeps its first error for denied_commit(); NULL is one. */
struct denied_writer;

struct denied_writer *denied_begin(const char *path);

/* Returns the handle of a list, or of an owner of bans, for denied_add(). */
uint32_t denied_source(struct denied_writer *writer, const char *set,
		       const char *list_or_owner, enum denied_effect effect);

/*
 * Takes normalised names in any order; of equal ones the first is reported.
 * @ends is when a ban does, in seconds since the epoch, or 0 for never.
 */
void denied_add(struct denied_writer *writer, uint32_t source, const char *name,
		size_t length, int64_t ends);

/* A bloom set. All of its bits must follow, in order, in pieces of any size. */
void denied_add_bloom(struct denied_writer *writer, const char *set,
		      bool allows, const struct bloomgate_bloom *shape);
void denied_add_bits(struct denied_writer *writer, const void *bits,
		     size_t size);

/*
 * Replaces the file atomically and durably, or leaves the old one and returns
 * a negated errno value. Both calls free the writer.
 */
int denied_commit(struct denied_writer *writer);
void denied_abort(struct denied_writer *writer);

/*
 * Returns a verdict at the time @now, and fills in the set and source of
 * @match. -EBADMSG: the file is damaged, or of another version.
 */
int denied_search(const char *path, const char *name, size_t length,
		  int64_t now, struct bloomgate_match *match);

#endif
