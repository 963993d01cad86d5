/* SPDX-License-Identifier: GPL-2.0 */
/* One range of addresses, to and from text and the kernel's keys. */
#ifndef KEYS_RANGE_H
#define KEYS_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "uapi/bloomgate.h"

/* A family's value is the number of 32-bit words in its addresses. */
enum family {
	FAMILY_IPV4 = 1,
	FAMILY_IPV6 = 4,
};

/* Both ends count. Host order, most significant word first, the rest zero. */
struct range {
	enum family family;
	uint32_t first[FAMILY_IPV6];
	uint32_t last[FAMILY_IPV6];
};

/* Room for any text that range_format() writes. */
#define RANGE_TEXT_SIZE 96

/*
 * Parses all of @text: an address, a prefix with a length or a dotted netmask,
 * "10.1.*.*", or "FIRST-LAST". Host bits are cleared, zero-padded octets are
 * decimal, and IPv4-mapped addresses become IPv4. Returns NULL, or the reason
 * for refusing it, such as "an octet is over 255".
 */
const char *range_parse(const char *text, size_t length, struct range *range);

/* Writes an address, a prefix or "FIRST-LAST", and a NUL; returns the length. */
size_t range_format(const struct range *range, char text[RANGE_TEXT_SIZE]);

/* @address is 4 or 16 bytes in network order. IPv4-mapped becomes IPv4. */
void range_from_prefix(struct range *range, enum family family,
		       const void *address, unsigned int length);

/* Turns a range of IPv4-mapped addresses into IPv4. */
void range_unmap(struct range *range);

/* The length of the prefix that @range is, or -1 if it is not one. */
int range_prefix_length(const struct range *range);

bool range_is_address(const struct range *range);
bool range_overlaps(const struct range *a, const struct range *b);

/*
 * Cuts the widest possible prefix off the start of @rest, so that repeated
 * calls give the fewest prefixes. Returns whether anything is left after it:
 *
 *	do {
 *		more = range_take_prefix(&rest, &prefix);
 *		use(&prefix);
 *	} while (more);
 */
bool range_take_prefix(struct range *rest, struct range *prefix);

/* @prefix must be one. Every other field of @key is zeroed. */
void range_to_key(const struct range *prefix, struct bloomgate_key *key);
void range_from_key(struct range *range, const struct bloomgate_key *key);

#endif
