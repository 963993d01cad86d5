// SPDX-License-Identifier: GPL-2.0
/*
 * A radix sort. It orders records by one word, least significant digit first
 * and over just the bits that differ, then each run of ties by the next word.
 * IPv4 ranges that share their first octet take two passes.
 */
#include "keys/sort.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define FEW_RECORDS 24
#define NARROW_DIGIT 8
#define WIDE_DIGIT 12

/* Inlined, so that a constant stride turns memcpy() into plain moves. */
#define PER_STRIDE static inline __attribute__((always_inline))

struct sort {
	uint32_t *scratch;
	size_t stride;
	size_t key_words;
};

PER_STRIDE void insertion_sort(uint32_t *records, size_t count, size_t stride,
			       size_t word)
{
	const size_t size = stride * sizeof(*records);
	uint32_t held[SORT_MAX_STRIDE];

	for (size_t i = 1; i < count; i++) {
		uint32_t *at = records + i * stride;

		memcpy(held, at, size);
		for (; at > records && (at - stride)[word] > held[word];
		     at -= stride)
			memcpy(at, at - stride, size);
		memcpy(at, held, size);
	}
}

/* How many low bits the sort must look at: none if it is in order. */
PER_STRIDE unsigned int unsorted_bits(const uint32_t *keys, size_t count,
				      size_t stride)
{
	uint32_t differing = 0;
	bool descends = false;

	for (size_t i = 1; i < count; i++) {
		differing |= keys[i * stride] ^ keys[0];
		descends |= keys[i * stride] < keys[(i - 1) * stride];
	}
	return descends ? 32 - __builtin_clz(differing) : 0;
}

PER_STRIDE void scatter(const uint32_t *from, uint32_t *to, size_t count,
			size_t stride, size_t word, unsigned int shift,
			unsigned int bits)
{
	const uint32_t *end = from + count * stride;
	const uint32_t mask = (1U << bits) - 1;
	uint32_t next[1 << WIDE_DIGIT], total = 0;

	memset(next, 0, sizeof(*next) << bits);
	for (const uint32_t *at = from; at < end; at += stride)
		next[at[word] >> shift & mask]++;
	for (uint32_t digit = 0; digit <= mask; digit++) {
		const uint32_t here = next[digit];

		next[digit] = total;
		total += here;
	}
	for (const uint32_t *at = from; at < end; at += stride)
		memcpy(to + stride * next[at[word] >> shift & mask]++, at,
		       stride * sizeof(*at));
}

PER_STRIDE void sort_by_word(uint32_t *records, uint32_t *scratch, size_t count,
			     size_t stride, size_t word)
{
	const unsigned int bits = unsorted_bits(records + word, count, stride);
	const unsigned int widest = count < 2048 ? NARROW_DIGIT : WIDE_DIGIT;
	const unsigned int passes = (bits + widest - 1) / widest;

	if (count <= FEW_RECORDS) {
		insertion_sort(records, count, stride, word);
		return;
	}
	for (unsigned int pass = 0; pass < passes; pass++) {
		const unsigned int digit = (bits + passes - 1) / passes;

		scatter(pass % 2 ? scratch : records,
			pass % 2 ? records : scratch, count, stride, word,
			pass * digit, digit);
	}
	if (passes % 2)
		memcpy(records, scratch, count * stride * sizeof(*records));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the key has words */
static void sort_from_word(const struct sort *sort, uint32_t *records,
			   size_t count, size_t word)
{
	const size_t stride = sort->stride;

	if (stride == 2)
		sort_by_word(records, sort->scratch, count, 2, word);
	else if (stride == 3)
		sort_by_word(records, sort->scratch, count, 3, word);
	else
		sort_by_word(records, sort->scratch, count, stride, word);
	if (word + 1 == sort->key_words)
		return;

	for (size_t first = 0, i = 1; i <= count; i++) {
		uint32_t *run = records + first * stride;

		if (i < count && records[i * stride + word] == run[word])
			continue;
		if (i - first > 1)
			sort_from_word(sort, run, i - first, word + 1);
		first = i;
	}
}

int sort_records(uint32_t *records, size_t count, size_t stride,
		 size_t key_words)
{
	struct sort sort = { .stride = stride, .key_words = key_words };

	if (count < 2)
		return 0;
	if (count > UINT32_MAX)
		return -ENOMEM;
	/* Not calloc(): most sorts touch little of it, or none. */
	sort.scratch = reallocarray(NULL, count, stride * sizeof(*records));
	if (!sort.scratch)
		return -ENOMEM;
	sort_from_word(&sort, records, count, 0);
	free(sort.scratch);
	return 0;
}
