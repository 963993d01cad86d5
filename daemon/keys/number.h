/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Addresses as numbers, so that one piece of code serves both families. Where
 * speed matters that code is PER_FAMILY and is called with a constant family:
 * for IPv4 the compiler then drops the upper half.
 */
#ifndef KEYS_NUMBER_H
#define KEYS_NUMBER_H

#include "keys/range.h"

#define PER_FAMILY static inline __attribute__((always_inline))

struct number {
	uint64_t high;
	uint64_t low;
};

/* A range's two ends. */
struct span {
	struct number first;
	struct number last;
};

PER_FAMILY unsigned int family_bits(enum family family)
{
	return 32 * family;
}

PER_FAMILY struct number number_load(const uint32_t *words, enum family family)
{
	if (family == FAMILY_IPV4)
		return (struct number){ 0, words[0] };
	return (struct number){ (uint64_t)words[0] << 32 | words[1],
				(uint64_t)words[2] << 32 | words[3] };
}

PER_FAMILY void number_store(uint32_t *words, struct number n,
			     enum family family)
{
	words[family - 1] = (uint32_t)n.low;
	if (family == FAMILY_IPV4)
		return;
	words[0] = n.high >> 32;
	words[1] = (uint32_t)n.high;
	words[2] = n.low >> 32;
}

PER_FAMILY struct span span_load(const uint32_t *words, enum family family)
{
	return (struct span){ number_load(words, family),
			      number_load(words + family, family) };
}

PER_FAMILY void span_store(uint32_t *words, struct span span,
			   enum family family)
{
	number_store(words, span.first, family);
	number_store(words + family, span.last, family);
}

PER_FAMILY size_t span_size(enum family family)
{
	return 2 * sizeof(uint32_t) * family;
}

static inline struct span span_of(const struct range *range)
{
	return (struct span){ number_load(range->first, range->family),
			      number_load(range->last, range->family) };
}

static inline void range_set(struct range *range, enum family family,
			     struct span span)
{
	*range = (struct range){ .family = family };
	number_store(range->first, span.first, family);
	number_store(range->last, span.last, family);
}

static inline bool number_less(struct number a, struct number b)
{
	return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

static inline bool number_equal(struct number a, struct number b)
{
	return a.high == b.high && a.low == b.low;
}

static inline struct number number_min(struct number a, struct number b)
{
	return number_less(a, b) ? a : b;
}

static inline struct number number_max(struct number a, struct number b)
{
	return number_less(a, b) ? b : a;
}

static inline struct number number_next(struct number n)
{
	return (struct number){ n.high + (n.low == UINT64_MAX), n.low + 1 };
}

static inline struct number number_previous(struct number n)
{
	return (struct number){ n.high - !n.low, n.low - 1 };
}

static inline struct number number_minus(struct number a, struct number b)
{
	return (struct number){ a.high - b.high - (a.low < b.low),
				a.low - b.low };
}

/* Whether at least one number lies after @last and before @first. */
static inline bool number_gap(struct number last, struct number first)
{
	return number_less(last, first) & number_less(number_next(last), first);
}

/* The number whose lowest @bits are set, of 0 to 128. */
static inline struct number number_ones(unsigned int bits)
{
	if (bits > 64)
		return (struct number){ UINT64_MAX >> (128 - bits),
					UINT64_MAX };
	return (struct number){ 0, bits ? UINT64_MAX >> (64 - bits) : 0 };
}

static inline unsigned int number_trailing_zeros(struct number n)
{
	if (n.low)
		return __builtin_ctzll(n.low);
	return n.high ? 64 + __builtin_ctzll(n.high) : 128;
}

/* The prefix around @address that leaves @host_bits free. */
static inline struct span span_around(struct number address,
				      unsigned int host_bits)
{
	const struct number host = number_ones(host_bits);

	return (struct span){
		{ address.high & ~host.high, address.low & ~host.low },
		{ address.high | host.high, address.low | host.low },
	};
}

#endif
