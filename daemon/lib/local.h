/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The addresses that no list and no bait may block. */
#ifndef LIB_LOCAL_H
#define LIB_LOCAL_H

#include <stdbool.h>
#include <stddef.h>

#include "uapi/bloomgate.h"

/* Sorted and distinct, so memcmp() compares two tables. They may overlap. */
struct local_table {
	struct bloomgate_key *prefixes;
	size_t count;
	size_t capacity;
};

/*
 * Fills in @table with the private, link-local, loopback and multicast ranges,
 * and this host's addresses, peers, gateways and on-link IPv6 prefixes. Needs
 * no rights. Returns 0, or a negated errno value and an empty table.
 */
int local_read(struct local_table *table);
void local_free(struct local_table *table);
bool local_holds(const struct local_table *table,
		 const struct bloomgate_key *prefix);

/*
 * Returns a descriptor that turns readable when the table may have changed, or
 * a negated errno value. Call local_drain() on it before reading the table.
 */
int local_watch(void);
void local_drain(int watch);

#endif
