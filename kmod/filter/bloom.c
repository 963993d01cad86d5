// SPDX-License-Identifier: GPL-2.0
#include "bloom.h"

int bg_bloom_init(struct bg_bloom *bloom, const struct bloomgate_bloom *shape)
{
	bloom->shape = *shape;
	bloom->bits_set = 0;
	bloom->adds = 0;
	bg_hasher_init(&bloom->hasher, shape->seed[0], shape->seed[1]);
	bloom->bits =
		bg_table_alloc((size_t)shape->blocks * BLOOMGATE_BLOCK_BYTES);
	return bloom->bits ? 0 : -ENOMEM;
}

void bg_bloom_destroy(struct bg_bloom *bloom)
{
	kvfree(bloom->bits);
}

/* Returns how many of its bits were clear. */
static inline unsigned int add_half(struct bg_bloom *bloom, u64 hash,
				    bool second)
{
	__le64 *block = bg_bloom_block(bloom, hash, second);
	unsigned int left, fresh = 0;

	for (left = bg_bloom_count(bloom, second); left; left--)
		fresh += bg_bits_set(block, bg_bloom_next(&hash, second));
	return fresh;
}

/* Returns whether the key was absent. Only such keys use up capacity. */
bool bg_bloom_add(struct bg_bloom *bloom, u64 hash)
{
	u32 fresh = add_half(bloom, hash, false) + add_half(bloom, hash, true);

	bloom->bits_set += fresh;
	bloom->shape.keys += fresh > 0;
	return fresh;
}

/* ORs in blocks of a filter with the same shape; @bits may be unaligned. */
void bg_bloom_merge(struct bg_bloom *bloom, u32 first_block, const void *bits,
		    u32 blocks)
{
	__le64 *word = bloom->bits + first_block * BG_BLOCK_WORDS;
	const u8 *from = bits;
	size_t i;

	for (i = 0; i < blocks * BG_BLOCK_WORDS; i++, word++) {
		u64 fresh = get_unaligned_le64(from + i * sizeof(*word)) &
			    ~le64_to_cpu(*word);

		bloom->bits_set += hweight64(fresh);
		WRITE_ONCE(*word, *word | cpu_to_le64(fresh));
	}
}

/* Fills in one of @positions for each probe. */
void bg_bloom_explain(const struct bg_bloom *bloom, u64 hash,
		      struct bloomgate_position *positions)
{
	u64 states[2] = { hash, hash };
	unsigned int i;

	for (i = 0; i < bloom->shape.probes; i++) {
		bool second = i >= bg_bloom_count(bloom, false);
		const __le64 *block = bg_bloom_block(bloom, hash, second);
		unsigned int at = bg_bloom_next(&states[second], second);

		positions[i].bit = (block - bloom->bits) * 64ULL + at;
		positions[i].is_set = bg_bits_at(block, at) & 1;
		positions[i].reserved = 0;
	}
}
