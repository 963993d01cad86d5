/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KEYS_SORT_H
#define KEYS_SORT_H

#include <stddef.h>
#include <stdint.h>

#define SORT_MAX_STRIDE 9

/*
 * Sorts @count records of @stride words by their first @key_words, the most
 * significant first. Returns 0 or -ENOMEM.
 */
int sort_records(uint32_t *records, size_t count, size_t stride,
		 size_t key_words);

#endif
