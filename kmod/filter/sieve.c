// SPDX-License-Identifier: GPL-2.0
#include "sieve.h"

/* Three keys a word err 0.5% of the time and five 1.5%, in less of the cache. */
#define SMALL_SIEVE 65536

int bg_sieve_init(struct bg_sieve *sieve, u32 keys)
{
	sieve->multiplier = get_random_u64() | 1;
	sieve->nr_words = 1 + max(min_t(u32, keys, SMALL_SIEVE) / 3, keys / 5);
	sieve->room = keys;
	sieve->words = bg_table_alloc(bg_sieve_bytes(sieve));
	return sieve->words ? 0 : -ENOMEM;
}

void bg_sieve_destroy(struct bg_sieve *sieve)
{
	kvfree(sieve->words);
}
