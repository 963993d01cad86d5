/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * libbloomgate: add, remove and query keys in bloomgate's kernel sets.
 *
 * A key is text: a name in UTF-8, which the library normalises, or an address
 * with an optional /length. Every failure is a negated errno value. Threads
 * may share a handle.
 */
#ifndef LIBBLOOMGATE_H
#define LIBBLOOMGATE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct bloomgate;

enum bloomgate_kind {
	BLOOMGATE_ADDRESSES,
	BLOOMGATE_NAMES,
};

enum bloomgate_answer {
	BLOOMGATE_IS_ABSENT,
	BLOOMGATE_IS_LISTED,
	BLOOMGATE_IS_MAYBE, /* by a bloom set */
	BLOOMGATE_IS_ALLOWED,
};

/*
 * Opens a handle on one set. With a NULL @set, queries ask every set of that
 * kind, and changes go to "block" or "users". Returns 0.
 */
int bloomgate_open(struct bloomgate **gate, const char *set,
		   enum bloomgate_kind kind);
void bloomgate_close(struct bloomgate *gate);

/* Returns an enum bloomgate_answer. */
int bloomgate_query(const struct bloomgate *gate, const char *key);

/*
 * Bans @key on behalf of @owner for @seconds, or for ever if 0. A bloom set
 * takes NULL and 0. Returns 1, or 0 if the set (maybe) had that already.
 */
int bloomgate_add(const struct bloomgate *gate, const char *key,
		  const char *owner, uint32_t seconds);

/* Lifts @owner's ban, or everybody's if NULL. Returns 1, or 0 for no ban. */
int bloomgate_remove(const struct bloomgate *gate, const char *key,
		     const char *owner);

/*
 * The same for any number of keys. Each returns 0 once @results holds what the
 * single call would have returned for each key.
 */
int bloomgate_query_batch(const struct bloomgate *gate, const char *const *keys,
			  size_t count, int *results);
int bloomgate_add_batch(const struct bloomgate *gate, const char *const *keys,
			size_t count, int *results, const char *owner,
			uint32_t seconds);
int bloomgate_remove_batch(const struct bloomgate *gate,
			   const char *const *keys, size_t count, int *results,
			   const char *owner);

/* A constant sentence on the cause of a failure, and what to do about it. */
const char *bloomgate_strerror(int error);

#ifdef __cplusplus
}
#endif

#endif
