// SPDX-License-Identifier: GPL-2.0
/*
 * Nearly every line of nearly every list is an IPv4 address or prefix, alone or
 * with a count or a comment. A loop over digits mispredicts on most octets, so
 * this finds all four at once from a mask of the bytes that are not digits:
 *
 *	text	192.0.2.55\n198.5
 *	mask	0001010100 1 00010
 *
 * Whatever is not plainly right is left to plain_line().
 */
#include <endian.h>

#include "lists/formats/plain.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* How far past the start of a line this may look without checking. */
#define REACH 32

#define SHORTEST_PREFIX 8

static inline uint32_t non_digits(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	word = le64toh(word) ^ EACH_BYTE('0');
	word |= (word & EACH_BYTE(0x7f)) + EACH_BYTE(0x80 - 10);

	/* The product gathers each byte's top bit into the top byte. */
	return (word & EACH_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56;
}

/* Takes the digits from @start up to the next bit of @stops. */
static inline uint32_t take_octet(const char *text, unsigned int *start,
				  uint32_t *stops, bool *bad)
{
	const unsigned int stop = __builtin_ctz(*stops);
	const unsigned int length = stop - *start;
	uint32_t digits;

	memcpy(&digits, text + *start, sizeof(digits));
	digits = le32toh(digits) << (-8 * length & 31) & 0x0f0f0f00;
	*bad |= (length - 1 > 2) | (__builtin_bswap32(digits) > 0x020505);
	*start = stop + 1;
	*stops &= *stops - 1;
	return digits * (100 << 16 | 10 << 8 | 1) >> 24;
}

/* These return what follows, or NULL. */
static inline const char *take_address(const char *text, uint32_t *address)
{
	uint32_t stops = non_digits(text) | non_digits(text + 8) << 8 | 0xf0000;
	unsigned int start = 0;
	bool bad = false;

	*address = take_octet(text, &start, &stops, &bad);
#pragma GCC unroll 3
	for (unsigned int i = 1; i < 4; i++) {
		bad |= text[start - 1] != '.';
		*address = *address << 8 |
			   take_octet(text, &start, &stops, &bad);
	}
	return bad ? NULL : text + start - 1;
}

static inline const char *take_length(const char *text, struct range4 *range)
{
	unsigned int length = *text - '0';
	uint32_t host;

	if (!is_digit(*text++))
		return NULL;
	if (is_digit(*text))
		length = 10 * length + (*text++ - '0');
	if (length < SHORTEST_PREFIX || length > 32)
		return NULL;
	host = (uint64_t)UINT32_MAX >> length;
	*range = (struct range4){ range->first & ~host, range->first | host };
	return text;
}

/* Blanks, then a comment or a count, and the end of the line. */
static const char *take_remark(const char *text, const char *end)
{
	const char *start = text;

	while (text < end && (*text == ' ' || *text == '\t'))
		text++;
	if (text > start && text < end && (*text == '#' || *text == ';'))
		return memchr(text, '\n', end - text);
	while (text > start && text < end && is_digit(*text))
		text++;
	if (text < end && *text == '\r')
		text++;
	return text < end && *text == '\n' ? text : NULL;
}

static inline const char *take_line(const char *text, const char *end,
				    struct range4 *range)
{
	text = take_address(text, &range->first);
	range->last = range->first;
	if (text && *text == '/')
		text = take_length(text + 1, range);
	if (text && *text != '\n')
		text = take_remark(text, end);
	return text ? text + 1 : NULL;
}

static inline bool is_sought(const struct range *sought, struct range4 range)
{
	return (sought->family == FAMILY_IPV4) &
	       (range.first <= sought->last[0]) &
	       (sought->first[0] <= range.last);
}

void plain_quickly(struct scan *scan)
{
	const struct wire_read *request = scan->request;
	struct lines *lines = &scan->input.lines;
	const char *text = lines->rest.start, *end = lines->rest.end;
	uint64_t taken = 0;

	for (; end - text >= REACH; taken++) {
		struct range4 range;
		const char *next = take_line(text, end, &range);

		if (!next ||
		    (request->find ? is_sought(&request->find_range, range) :
				     collect_ipv4(&scan->collector, range)))
			break;
		text = next;
	}
	lines->rest.start = text;
	lines->number += taken;
	scan->tally.good += taken;
	scan->report.entries += taken;
}
