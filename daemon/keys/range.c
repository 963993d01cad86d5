// SPDX-License-Identifier: GPL-2.0
/* Ranges, prefixes and the kernel's keys. */
#include "keys/range.h"

#include <arpa/inet.h>
#include <string.h>

#include "keys/number.h"

/*
 * The whole of ::ffff:0:0/96 stays IPv6: lists of IPv6 bogons hold it, and do
 * not mean every IPv4 address by that.
 */
void range_unmap(struct range *range)
{
	static const uint32_t mapped[] = { 0, 0, 0xffff };
	const uint32_t first = range->first[3], last = range->last[3];

	if (range->family != FAMILY_IPV6 ||
	    memcmp(range->first, mapped, sizeof(mapped)) != 0 ||
	    memcmp(range->last, mapped, sizeof(mapped)) != 0 ||
	    (!first && last == UINT32_MAX))
		return;
	*range = (struct range){ FAMILY_IPV4, { first }, { last } };
}

void range_from_prefix(struct range *range, enum family family,
		       const void *address, unsigned int length)
{
	uint32_t words[FAMILY_IPV6] = { 0 };

	memcpy(words, address, family * sizeof(*words));
	for (unsigned int i = 0; i < FAMILY_IPV6; i++)
		words[i] = ntohl(words[i]);
	range_set(range, family,
		  span_around(number_load(words, family),
			      family_bits(family) - length));
	range_unmap(range);
}

/* The host bits of the widest prefix that starts @span and fits in it. */
static unsigned int widest_start(struct span span)
{
	const struct number size =
		number_next(number_minus(span.last, span.first));
	const unsigned int aligned = number_trailing_zeros(span.first);
	unsigned int fitting = 128;

	if (size.high)
		fitting = 127 - __builtin_clzll(size.high);
	else if (size.low)
		fitting = 63 - __builtin_clzll(size.low);
	return aligned < fitting ? aligned : fitting;
}

int range_prefix_length(const struct range *range)
{
	const struct span span = span_of(range);
	const unsigned int host_bits = widest_start(span);

	if (!number_equal(span_around(span.first, host_bits).last, span.last))
		return -1;
	return (int)(family_bits(range->family) - host_bits);
}

bool range_is_address(const struct range *range)
{
	const struct span span = span_of(range);

	return number_equal(span.first, span.last);
}

bool range_overlaps(const struct range *a, const struct range *b)
{
	return a->family == b->family &&
	       !number_less(span_of(a).last, span_of(b).first) &&
	       !number_less(span_of(b).last, span_of(a).first);
}

bool range_take_prefix(struct range *rest, struct range *prefix)
{
	const struct span all = span_of(rest);
	const struct span taken =
		number_equal(all.first, all.last) ?
			all :
			span_around(all.first, widest_start(all));

	range_set(prefix, rest->family, taken);
	if (number_equal(taken.last, all.last))
		return false;
	number_store(rest->first, number_next(taken.last), rest->family);
	return true;
}

void range_to_key(const struct range *prefix, struct bloomgate_key *key)
{
	uint32_t words[FAMILY_IPV6];

	*key = (struct bloomgate_key){
		.type = prefix->family == FAMILY_IPV4 ? BLOOMGATE_KEY_IPV4 :
							BLOOMGATE_KEY_IPV6,
		.length = range_prefix_length(prefix),
	};
	for (unsigned int i = 0; i < FAMILY_IPV6; i++)
		words[i] = htonl(prefix->first[i]);
	memcpy(key->addr, words, sizeof(words));
}

void range_from_key(struct range *range, const struct bloomgate_key *key)
{
	range_from_prefix(range,
			  key->type == BLOOMGATE_KEY_IPV4 ? FAMILY_IPV4 :
							    FAMILY_IPV6,
			  key->addr, key->length);
}
