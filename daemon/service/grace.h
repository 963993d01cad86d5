/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A load that nobody waits for cannot be refused, and must not be held up by
 * one address. If it would drop an administrator, that address is put in the
 * set "allow" first, as a ban that ends a week after its last login.
 */
#ifndef SERVICE_GRACE_H
#define SERVICE_GRACE_H

#include <jansson.h>

#include "keys/range.h"
#include "service/kernel.h"

/* @set is the one that would drop @peer. */
int grace_grant(const struct kernel *kernel, const struct range *peer,
		const char *set, struct failure *failure);
void grace_renew(void);
/* Appends a sentence for each address that has grace. */
void grace_describe(const struct kernel *kernel, json_t *warnings);

#endif
