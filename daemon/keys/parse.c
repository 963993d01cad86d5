// SPDX-License-Identifier: GPL-2.0
/* Text to ranges. Nothing is guessed: a key is read whole or refused. */
#include <arpa/inet.h>
#include <string.h>

#include "keys/number.h"
#include "keys/text.h"

#define NOT_AN_ADDRESS "not an address"
#define INCOMPLETE "the address is incomplete"
#define BAD_IPV6 "not a valid IPv6 address"

struct address {
	enum family family;
	struct number value;
};

/* Takes up to three digits. Returns their value, or -1. */
static int take_decimal(struct text *text)
{
	const char *first = text->start;
	int value = 0;

	for (; text->start < text->end && is_digit(*text->start);
	     text->start++) {
		if (text->start - first == 3)
			return -1;
		value = 10 * value + (*text->start - '0');
	}
	return text->start == first ? -1 : value;
}

/* The last octets may be "*"; @stars is set to how many that stands for. */
static const char *parse_octets(struct text text, uint32_t *address,
				unsigned int *stars)
{
	*address = 0;
	*stars = 0;
	for (unsigned int i = 0; i < 4; i++) {
		int octet;

		if (i && text_is_empty(text))
			return *stars ? NULL : INCOMPLETE;
		if (i && !text_take(&text, "."))
			return NOT_AN_ADDRESS;
		if (i && text_is_empty(text))
			return INCOMPLETE;
		if (i && text_take(&text, "*")) {
			*stars = *stars ? *stars : 4 - i;
			continue;
		}
		octet = take_decimal(&text);
		if (octet < 0 || *stars)
			return NOT_AN_ADDRESS;
		if (octet > UINT8_MAX)
			return "an octet is over 255";
		*address |= (uint32_t)octet << (24 - 8 * i);
	}
	return text_is_empty(text) ? NULL : NOT_AN_ADDRESS;
}

static const char *parse_ipv4(struct text text, uint32_t *address)
{
	unsigned int stars;
	const char *problem = parse_octets(text, address, &stars);

	return !problem && stars ? NOT_AN_ADDRESS : problem;
}

/* Drops a zone such as "%eth0", which means nothing on another host. */
static struct text without_zone(struct text text)
{
	const char *percent = text_find(text, '%');

	if (percent && percent + 1 < text.end)
		text.end = percent;
	return text;
}

static const char *parse_ipv6(struct text text, struct number *value)
{
	char copy[INET6_ADDRSTRLEN + sizeof("0:0")];
	uint32_t words[FAMILY_IPV6], tail = 0;
	size_t length;

	text = without_zone(text);
	length = text_length(text);
	if (length >= INET6_ADDRSTRLEN || text_find(text, '\0'))
		return BAD_IPV6;
	memcpy(copy, text.start, length);
	copy[length] = '\0';

	/* inet_pton() refuses zero-padded octets. */
	if (text_find(text, '.') && text_find(text, ':')) {
		const struct text octets = { text_find_last(text, ':') + 1,
					     text.end };

		if (parse_ipv4(octets, &tail))
			return BAD_IPV6;
		memcpy(copy + (octets.start - text.start), "0:0",
		       sizeof("0:0"));
	}
	if (inet_pton(AF_INET6, copy, words) != 1)
		return BAD_IPV6;
	for (unsigned int i = 0; i < FAMILY_IPV6; i++)
		words[i] = ntohl(words[i]);
	words[3] |= tail;
	*value = number_load(words, FAMILY_IPV6);
	return NULL;
}

static const char *parse_address(struct text text, struct address *address)
{
	const char *colon = text_find(text, ':');
	const char *problem;
	uint32_t ipv4;

	if (colon && text_find((struct text){ colon + 1, text.end }, ':')) {
		if (*text.start == '[' && text.end[-1] == ']')
			text = (struct text){ text.start + 1, text.end - 1 };
		address->family = FAMILY_IPV6;
		return parse_ipv6(text, &address->value);
	}
	problem = parse_ipv4(text, &ipv4);
	*address = (struct address){ FAMILY_IPV4, { 0, ipv4 } };
	return problem;
}

static const char *parse_netmask(struct text text, enum family family,
				 unsigned int *host_bits)
{
	const unsigned int bits = family_bits(family);
	struct address mask;

	if (parse_address(text, &mask) || mask.family != family)
		return "not a prefix length or a netmask";
	*host_bits = number_trailing_zeros(mask.value);
	if (*host_bits > bits)
		*host_bits = bits;
	if (!number_equal(span_around(mask.value, *host_bits).last,
			  number_ones(bits)))
		return "the netmask is not contiguous";
	return NULL;
}

static const char *parse_length(struct text text, enum family family,
				unsigned int *host_bits)
{
	struct text rest = text;
	const int length = take_decimal(&rest);

	if (length < 0 || !text_is_empty(rest))
		return parse_netmask(text, family, host_bits);
	if ((unsigned int)length > family_bits(family))
		return family == FAMILY_IPV4 ? "the prefix length is over 32" :
					       "the prefix length is over 128";
	*host_bits = family_bits(family) - length;
	return NULL;
}

static const char *parse_prefix(struct text left, struct text right,
				struct range *range)
{
	struct address address;
	const char *problem = parse_address(left, &address);
	unsigned int host_bits, widest;
	struct span span;

	if (!problem)
		problem = parse_length(right, address.family, &host_bits);
	if (problem)
		return problem;

	/* 1.2.3.0/2 is what is left of 1.2.3.0/24, not a quarter of IPv4. */
	widest = address.family == FAMILY_IPV4 ? 32 - 8 : 128 - 16;
	span = span_around(address.value, host_bits);
	if (host_bits > widest && !number_equal(span.first, address.value))
		return "the prefix length is too short for the address, as if cut off";
	range_set(range, address.family, span);
	return NULL;
}

static const char *parse_ends(struct text left, struct text right,
			      struct range *range)
{
	struct address first, last;
	const char *problem = parse_address(left, &first);

	if (!problem)
		problem = parse_address(right, &last);
	if (problem)
		return problem;
	if (first.family != last.family)
		return "the range mixes IPv4 and IPv6";
	if (number_less(last.value, first.value))
		return "the range is reversed";
	range_set(range, first.family,
		  (struct span){ first.value, last.value });
	return NULL;
}

static const char *parse_lone(struct text text, struct range *range)
{
	struct address address = { .family = FAMILY_IPV4 };
	unsigned int stars = 0;
	const char *problem;
	uint32_t ipv4;

	if (text_find(text, ':')) {
		problem = parse_address(text, &address);
	} else {
		problem = parse_octets(text, &ipv4, &stars);
		address.value.low = ipv4;
	}
	if (!problem)
		range_set(range, address.family,
			  span_around(address.value, 8 * stars));
	return problem;
}

static const char *parse_form(struct text text, struct range *range)
{
	struct text left, right;

	if (text_split(text, "/", &left, &right))
		return parse_prefix(text_trim(left), text_trim(right), range);
	if (text_split(text, "-", &left, &right) ||
	    text_split(text, EN_DASH, &left, &right) ||
	    text_split(text, EM_DASH, &left, &right))
		return parse_ends(text_trim(left), text_trim(right), range);
	return parse_lone(text, range);
}

const char *range_parse(const char *text, size_t length, struct range *range)
{
	const char *problem =
		parse_form((struct text){ text, text + length }, range);

	if (!problem)
		range_unmap(range);
	return problem;
}
