// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "kmod/filter/bloom.h"
#include "kmod/filter/sieve.h"

#include <cmocka.h>

#define KEYS 100000

/* 9.7 bits a key with 6 probes: sized for an error rate of 1%. */
static const struct bloomgate_bloom one_percent = {
	.seed = { 1, 2 },
	.capacity = KEYS,
	.blocks = KEYS * 97 / 10 / 512,
	.probes = 6,
};

/* Returns how many of the key's two bits were clear. */
static int textbook_add(__le64 *bits, unsigned int key)
{
	return bg_bits_set(bits, key % 5) +
	       bg_bits_set(bits, (2 * key + 3) % 5);
}

static bool textbook_test(const __le64 *bits, unsigned int key)
{
	return bg_bits_at(bits, key % 5) & bg_bits_at(bits, (2 * key + 3) % 5) &
	       1;
}

static void the_textbook_filter(void **state)
{
	static const bool expected[5] = { 1, 1, 0, 0, 1 };
	__le64 bits = 0;
	u16 bit;

	(void)state;
	assert_int_equal(textbook_add(&bits, 9), 2);
	assert_int_equal(textbook_add(&bits, 11), 1);
	for (bit = 0; bit < 5; bit++)
		assert_int_equal(bg_bits_at(&bits, bit) & 1, expected[bit]);
	assert_true(textbook_test(&bits, 9));
	assert_true(textbook_test(&bits, 11));
	assert_false(textbook_test(&bits, 15));
	/* Never added: a false "maybe". */
	assert_true(textbook_test(&bits, 16));
}

static u64 hash_user(const struct bg_bloom *bloom, unsigned int number)
{
	char name[32];
	int length = snprintf(name, sizeof(name), "user%u", number);

	return bg_hash_name(&bloom->hasher, (const u8 *)name, length);
}

static u64 hash_address(const struct bg_bloom *bloom, unsigned int number)
{
	return bg_hash_words(&bloom->hasher, (u64)number << 32, 0, 32);
}

static void check_rate(u64 (*hash)(const struct bg_bloom *, unsigned int))
{
	unsigned int i, maybes = 0;
	struct bg_bloom bloom;

	assert_int_equal(bg_bloom_init(&bloom, &one_percent), 0);
	for (i = 0; i < KEYS; i++)
		bg_bloom_add(&bloom, hash(&bloom, i));
	for (i = 0; i < KEYS; i++)
		assert_true(bg_bloom_test(&bloom, hash(&bloom, i)));
	for (i = KEYS; i < 11 * KEYS; i++)
		maybes += bg_bloom_test(&bloom, hash(&bloom, i));
	assert_in_range(maybes, 9300, 10700);
	bg_bloom_destroy(&bloom);
}

static void sequential_keys_get_the_predicted_rate(void **state)
{
	(void)state;
	check_rate(hash_user);
	check_rate(hash_address);
}

static void repeats_use_no_capacity(void **state)
{
	struct bg_bloom bloom;

	(void)state;
	assert_int_equal(bg_bloom_init(&bloom, &one_percent), 0);
	assert_false(bg_bloom_test(&bloom, hash_user(&bloom, 1)));
	assert_true(bg_bloom_add(&bloom, hash_user(&bloom, 1)));
	assert_false(bg_bloom_add(&bloom, hash_user(&bloom, 1)));
	assert_int_equal(bloom.shape.keys, 1);
	bg_bloom_destroy(&bloom);
}

static void merged_bits_hold_both_filters_keys(void **state)
{
	struct bg_bloom even, odd, all;
	unsigned int i;

	(void)state;
	assert_int_equal(bg_bloom_init(&even, &one_percent), 0);
	assert_int_equal(bg_bloom_init(&odd, &one_percent), 0);
	assert_int_equal(bg_bloom_init(&all, &one_percent), 0);
	for (i = 0; i < KEYS; i++) {
		bg_bloom_add(i % 2 ? &odd : &even, hash_user(&all, i));
		bg_bloom_add(&all, hash_user(&all, i));
	}
	bg_bloom_merge(&even, 0, odd.bits, one_percent.blocks);
	assert_memory_equal(even.bits, all.bits,
			    (size_t)one_percent.blocks * BLOOMGATE_BLOCK_BYTES);
	assert_int_equal(even.bits_set, all.bits_set);
	bg_bloom_destroy(&even);
	bg_bloom_destroy(&odd);
	bg_bloom_destroy(&all);
}

static void positions_are_the_bits_that_a_key_sets(void **state)
{
	struct bloomgate_position positions[BLOOMGATE_MAX_PROBES];
	struct bloomgate_bloom shape = one_percent;
	struct bg_bloom bloom;
	unsigned int i;

	(void)state;
	for (shape.probes = 1; shape.probes <= BLOOMGATE_MAX_PROBES;
	     shape.probes++) {
		assert_int_equal(bg_bloom_init(&bloom, &shape), 0);
		bg_bloom_explain(&bloom, hash_user(&bloom, 7), positions);
		assert_false(positions[shape.probes - 1].is_set);
		bg_bloom_add(&bloom, hash_user(&bloom, 7));
		assert_true(bg_bloom_test(&bloom, hash_user(&bloom, 7)));
		bg_bloom_explain(&bloom, hash_user(&bloom, 7), positions);
		for (i = 0; i < shape.probes; i++) {
			const u8 *bytes = (const u8 *)bloom.bits;
			u64 bit = positions[i].bit;

			assert_true(positions[i].is_set);
			assert_true(bytes[bit / 8] & 1 << bit % 8);
		}
		bg_bloom_destroy(&bloom);
	}
}

/* Stored filters depend on this value: changing it loses users' keys. */
static void stored_bits_mean_the_same_everywhere(void **state)
{
	u8 name[BLOOMGATE_MAX_NAME];
	struct bg_bloom bloom;
	u64 digest = 0;
	size_t i;

	(void)state;
	assert_int_equal(bg_bloom_init(&bloom, &one_percent), 0);
	for (i = 0; i < sizeof(name); i++) {
		name[i] = 200 + i;
		bg_bloom_add(&bloom, bg_hash_name(&bloom.hasher, name, i + 1));
		bg_bloom_add(&bloom, hash_address(&bloom, i));
	}
	for (i = 0; i < (size_t)one_percent.blocks * BLOOMGATE_BLOCK_BYTES; i++)
		digest = digest * 31 + ((const u8 *)bloom.bits)[i];
	assert_int_equal(digest, 0xa0fd01300705e404ULL);
	bg_bloom_destroy(&bloom);
}

static void every_byte_of_a_name_changes_its_hash(void **state)
{
	u8 name[BLOOMGATE_MAX_NAME] = { 0 };
	struct bg_hasher hasher;
	u64 shorter = 0, plain;
	size_t length, i;

	(void)state;
	bg_hasher_init(&hasher, 3, 4);
	for (length = 1; length <= sizeof(name); length++) {
		plain = bg_hash_name(&hasher, name, length);
		assert_true(plain != shorter);
		for (i = 0; i < length; i++) {
			name[i] = 0x80;
			assert_true(bg_hash_name(&hasher, name, length) !=
				    plain);
			name[i] = 0;
		}
		shorter = plain;
	}
}

static void a_sieve_turns_most_strangers_away(void **state)
{
	unsigned int i, passed = 0;
	struct bg_sieve sieve;

	(void)state;
	assert_int_equal(bg_sieve_init(&sieve, KEYS), 0);
	for (i = 0; i < KEYS; i++)
		bg_sieve_add(&sieve, bg_hash_mix(i));
	for (i = 0; i < KEYS; i++) {
		assert_true(bg_sieve_test(&sieve, bg_hash_mix(i)));
		passed += bg_sieve_test(&sieve, bg_hash_mix(KEYS + i));
	}
	assert_in_range(passed, 1, KEYS / 40);
	free(sieve.words);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_textbook_filter),
		cmocka_unit_test(sequential_keys_get_the_predicted_rate),
		cmocka_unit_test(repeats_use_no_capacity),
		cmocka_unit_test(merged_bits_hold_both_filters_keys),
		cmocka_unit_test(positions_are_the_bits_that_a_key_sets),
		cmocka_unit_test(stored_bits_mean_the_same_everywhere),
		cmocka_unit_test(every_byte_of_a_name_changes_its_hash),
		cmocka_unit_test(a_sieve_turns_most_strangers_away),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
