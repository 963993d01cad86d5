// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lib/prefix.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAPPED_BYTES 12

static void copy_bits(__u8 *to, const __u8 *from, unsigned int bits)
{
	memcpy(to, from, bits / 8);
	if (bits % 8)
		to[bits / 8] = from[bits / 8] & (0xff00 >> bits % 8);
}

struct bloomgate_key prefix_make(int family, const void *address,
				 unsigned int length)
{
	static const __u8 mapped[MAPPED_BYTES] = { [10] = 0xff, 0xff };
	struct bloomgate_key prefix = { 0 };
	const __u8 *bytes = address;

	if (length >= MAPPED_BYTES * 8 &&
	    !memcmp(bytes, mapped, MAPPED_BYTES)) {
		family = AF_INET;
		bytes += MAPPED_BYTES;
		length -= MAPPED_BYTES * 8;
	}
	prefix.type = family == AF_INET ? BLOOMGATE_KEY_IPV4 :
					  BLOOMGATE_KEY_IPV6;
	prefix.length = length;
	copy_bits(prefix.addr, bytes, length);
	return prefix;
}

static bool parse_length(const char *text, unsigned long *length)
{
	const unsigned long longest = *length;
	char *end;

	*length = strtoul(text, &end, 10);
	return *text >= '0' && *text <= '9' && !*end && *length <= longest;
}

int prefix_parse(const char *text, struct bloomgate_key *prefix)
{
	const int family = strchr(text, ':') ? AF_INET6 : AF_INET;
	const size_t size = strcspn(text, "/");
	unsigned long length = family == AF_INET ? 32 : 128;
	char address[INET6_ADDRSTRLEN];
	struct in6_addr bytes;

	if (size >= sizeof(address))
		return -EINVAL;
	memcpy(address, text, size);
	address[size] = '\0';
	if (inet_pton(family, address, &bytes) != 1 ||
	    (text[size] && !parse_length(text + size + 1, &length)))
		return -EINVAL;
	*prefix = prefix_make(family, &bytes, length);
	return 0;
}

bool prefix_holds(const struct bloomgate_key *outer,
		  const struct bloomgate_key *inner)
{
	__u8 shared[sizeof(outer->addr)] = { 0 };

	if (outer->type != inner->type || outer->length > inner->length)
		return false;
	copy_bits(shared, inner->addr, outer->length);
	return !memcmp(shared, outer->addr, sizeof(shared));
}
