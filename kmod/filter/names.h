/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The exact table of names: immutable. The records stay packed as they came,
 * under an open-addressed index of their offsets, behind a sieve.
 */
#ifndef BG_FILTER_NAMES_H
#define BG_FILTER_NAMES_H

#include "hash.h"
#include "sieve.h"

struct bg_names {
	struct bg_sieve sieve;
	u8 *records;
	u32 *slots; /* a record's offset plus one, or 0 */
	u32 bytes;
	u32 nr_slots;
	struct bg_hasher hasher;
};

/*
 * The table takes over @records, which hold @count whole names in @bytes.
 * Destroy it even if this fails.
 */
int bg_names_build(struct bg_names *table, u8 *records, u32 bytes, u32 count);
void bg_names_destroy(struct bg_names *table);
size_t bg_names_bytes(const struct bg_names *table);
u8 bg_names_find(const struct bg_names *table, u64 hash, const u8 *name,
		 size_t length);

static inline const struct bloomgate_name *bg_name_at(const u8 *records,
						      size_t offset)
{
	return (const struct bloomgate_name *)(records + offset);
}

static inline size_t bg_name_length(const struct bloomgate_name *name)
{
	return name->last + 1U;
}

static inline size_t bg_name_size(const struct bloomgate_name *name)
{
	return sizeof(*name) + bg_name_length(name);
}

#endif /* BG_FILTER_NAMES_H */
