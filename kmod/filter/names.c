// SPDX-License-Identifier: GPL-2.0
#include "names.h"

/* The name's slot, or the empty one where it belongs. */
static u32 *find_slot(const struct bg_names *table, u64 hash, const u8 *text,
		      size_t length)
{
	u32 i = (hash >> 32) * table->nr_slots >> 32;

	while (table->slots[i]) {
		const struct bloomgate_name *name =
			bg_name_at(table->records, table->slots[i] - 1);

		if (bg_name_length(name) == length &&
		    !memcmp(name->text, text, length))
			break;
		if (++i == table->nr_slots)
			i = 0;
	}
	return &table->slots[i];
}

/* @hash is the name's, by the table's hasher. */
u8 bg_names_find(const struct bg_names *table, u64 hash, const u8 *name,
		 size_t length)
{
	u32 slot = *find_slot(table, hash, name, length);

	return slot ? bg_name_at(table->records, slot - 1)->label : BG_NO_LABEL;
}

int bg_names_build(struct bg_names *table, u8 *records, u32 bytes, u32 count)
{
	u32 i, offset = 0;

	memset(table, 0, sizeof(*table));
	table->records = records;
	table->bytes = bytes;
	table->nr_slots = 2 * count + 1;
	table->slots = bg_table_alloc(table->nr_slots * sizeof(u32));
	if (!table->slots || bg_sieve_init(&table->sieve, count))
		return -ENOMEM;
	bg_hasher_init(&table->hasher, get_random_u64(), get_random_u64());

	for (i = 0; i < count; i++) {
		const struct bloomgate_name *name = bg_name_at(records, offset);
		size_t length = bg_name_length(name);
		u64 hash = bg_hash_name(&table->hasher, name->text, length);
		u32 *slot = find_slot(table, hash, name->text, length);

		if (!*slot)
			*slot = offset + 1;
		bg_sieve_add(&table->sieve, hash);
		offset += bg_name_size(name);
		bg_yield(i);
	}
	return 0;
}

void bg_names_destroy(struct bg_names *table)
{
	kvfree(table->sieve.words);
	kvfree(table->records);
	kvfree(table->slots);
}

size_t bg_names_bytes(const struct bg_names *table)
{
	return bg_sieve_bytes(&table->sieve) + table->bytes +
	       table->nr_slots * sizeof(u32);
}
