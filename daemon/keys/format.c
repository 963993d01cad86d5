// SPDX-License-Identifier: GPL-2.0
/* Ranges to text. */
#include <arpa/inet.h>
#include <endian.h>
#include <string.h>

#include "keys/range.h"

/* Writes four bytes, of which @value's digits count. It never branches. */
static inline char *put_decimal(char *out, uint32_t value)
{
	const unsigned int zeros = (value < 100) + (value < 10);
	const uint32_t digits = value / 100 | value / 10 % 10 << 8 |
				value % 10 << 16;
	const uint32_t text = htole32((digits + 0x303030) >> 8 * zeros);

	memcpy(out, &text, sizeof(text));
	return out + 3 - zeros;
}

/* inet_ntop() would take most of the time of printing an IPv4 list. */
static char *put_ipv4(char *out, uint32_t address)
{
	out = put_decimal(out, address >> 24);
	*out++ = '.';
	out = put_decimal(out, address >> 16 & 0xff);
	*out++ = '.';
	out = put_decimal(out, address >> 8 & 0xff);
	*out++ = '.';
	return put_decimal(out, address & 0xff);
}

static char *put_address(char *out, const uint32_t *words, enum family family)
{
	struct in6_addr address;

	if (family == FAMILY_IPV4)
		return put_ipv4(out, words[0]);
	for (unsigned int i = 0; i < FAMILY_IPV6; i++)
		address.s6_addr32[i] = htonl(words[i]);
	inet_ntop(AF_INET6, &address, out, INET6_ADDRSTRLEN);
	return out + strlen(out);
}

static char *put_extent(char *out, const struct range *range)
{
	const int length = range_prefix_length(range);

	*out++ = length < 0 ? '-' : '/';
	if (length < 0)
		return put_address(out, range->last, range->family);
	return put_decimal(out, length);
}

size_t range_format(const struct range *range, char text[RANGE_TEXT_SIZE])
{
	char *out = put_address(text, range->first, range->family);

	if (!range_is_address(range))
		out = put_extent(out, range);
	*out = '\0';
	return out - text;
}
