/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * /dev/bloomgate for our own programs, with keys as uapi/bloomgate.h has them.
 * Every failure is a negated errno value; a NULL set or owner is an empty one.
 */
#ifndef LIB_DEVICE_H
#define LIB_DEVICE_H

#include <stddef.h>
#include <stdint.h>

#include "uapi/bloomgate.h"

/* Any number of keys, whose names are normalised already. */
struct device_batch {
	const char *set;
	const char *owner;
	uint32_t flags;
	size_t count;
	const struct bloomgate_key *keys;
	int32_t *results;
	struct bloomgate_match *matches; /* optional, for a query */
};

/*
 * Returns a descriptor to close(), and fills in @info unless it is NULL.
 * -ENODEV: no module. -EPROTO: the module is too old. -EACCES: no rights.
 */
int device_open(struct bloomgate_info *info);

int device_info(int device, struct bloomgate_info *info);
int device_add(int device, const struct device_batch *batch);
int device_remove(int device, const struct device_batch *batch);
int device_query(int device, const struct device_batch *batch);
/* Returns the verdict. @match may be NULL. */
int device_query_one(int device, const char *set, uint32_t flags,
		     const struct bloomgate_key *key,
		     struct bloomgate_match *match);
/* Returns how many bans were lifted. */
int device_flush(int device, const char *set, const char *owner);
int device_pause(int device, uint32_t seconds);
int device_resume(int device);
int device_spare(int device, uint32_t uid, uint32_t seconds);

/* The key points to @name. */
static inline struct bloomgate_key device_name_key(const char *name,
						   size_t length)
{
	struct bloomgate_key key = { .type = BLOOMGATE_KEY_NAME,
				     .length = (uint16_t)length,
				     .addr = { 0 } };

	key.name = (uintptr_t)name;
	return key;
}

#endif
