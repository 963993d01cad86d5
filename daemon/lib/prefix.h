/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Addresses and prefixes as the device takes them. */
#ifndef LIB_PREFIX_H
#define LIB_PREFIX_H

#include <stdbool.h>

#include "uapi/bloomgate.h"

/* Clears the host bits, and makes an IPv4-mapped prefix IPv4. */
struct bloomgate_key prefix_make(int family, const void *address,
				 unsigned int length);

/* What inet_pton() takes, and an optional /length. Returns 0 or -EINVAL. */
int prefix_parse(const char *text, struct bloomgate_key *prefix);

bool prefix_holds(const struct bloomgate_key *outer,
		  const struct bloomgate_key *inner);

#endif
