// SPDX-License-Identifier: GPL-2.0
#include "sieve.h"

/* Three keys a word err 0.5% of the time and five 1.5%, in less of the cache. */
#define SMALL_SIEVE 65536

#define P(a, b) (1 | 1ULL << (a) | 1ULL << (b))

/* Drawn at random, but so that no two are rotations of each other. */
const u64 bg_sieve_patterns[64] = {
	P(17, 40), P(23, 48), P(45, 51), P(54, 61), P(42, 48), P(34, 60),
	P(2, 54),  P(30, 50), P(16, 61), P(4, 42),  P(11, 58), P(8, 24),
	P(31, 56), P(16, 25), P(7, 35),	 P(16, 37), P(1, 47),  P(14, 27),
	P(12, 18), P(56, 59), P(25, 50), P(11, 49), P(5, 52),  P(9, 40),
	P(29, 40), P(1, 9),   P(56, 63), P(1, 14),  P(14, 50), P(62, 63),
	P(11, 56), P(11, 19), P(21, 62), P(13, 35), P(44, 57), P(14, 41),
	P(12, 61), P(45, 62), P(13, 62), P(58, 62), P(20, 25), P(2, 24),
	P(11, 27), P(10, 60), P(5, 17),	 P(20, 22), P(39, 53), P(1, 38),
	P(39, 44), P(22, 46), P(5, 20),	 P(23, 53), P(20, 31), P(21, 45),
	P(12, 31), P(31, 46), P(4, 12),	 P(17, 63), P(2, 61),  P(48, 61),
	P(23, 55), P(2, 26),  P(36, 51), P(24, 27),
};

int bg_sieve_init(struct bg_sieve *sieve, u32 keys)
{
	sieve->multiplier = get_random_u64() | 1;
	sieve->nr_words = 1 + max(min_t(u32, keys, SMALL_SIEVE) / 3, keys / 5);
	sieve->room = keys;
	sieve->words = bg_table_alloc(bg_sieve_bytes(sieve));
	return sieve->words ? 0 : -ENOMEM;
}
