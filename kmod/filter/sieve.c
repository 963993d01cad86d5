// SPDX-License-Identifier: GPL-2.0
#include "sieve.h"

#define KEYS_PER_WORD 5

int bg_sieve_init(struct bg_sieve *sieve, u32 keys)
{
	sieve->multiplier = get_random_u64() | 1;
	sieve->nr_words = keys / KEYS_PER_WORD + 1;
	sieve->room = keys;
	sieve->words = bg_table_alloc(bg_sieve_bytes(sieve));
	return sieve->words ? 0 : -ENOMEM;
}

void bg_sieve_destroy(struct bg_sieve *sieve)
{
	kvfree(sieve->words);
}
