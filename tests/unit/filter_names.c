// SPDX-License-Identifier: GPL-2.0
/* The name table against a scan of its records. */
#include <setjmp.h>
#include <stdarg.h>

#include "filter_env.h"
#include "kmod/filter/names.h"

#include <cmocka.h>

#define MAX_RECORD (sizeof(struct bloomgate_name) + BLOOMGATE_MAX_NAME)

/* From two letters, so that repeats and shared beginnings are common. */
static size_t random_name(u8 *text)
{
	size_t longest = get_random_u64() % 8 ? 9 : BLOOMGATE_MAX_NAME;
	size_t i, length = 1 + get_random_u64() % longest;

	for (i = 0; i < length; i++)
		text[i] = get_random_u64() % 2 ? 'a' : 0;
	return length;
}

static int build(struct bg_names *table, u32 count)
{
	u8 *records = malloc(count * MAX_RECORD + 1);
	u32 i, bytes = 0;

	assert_non_null(records);
	for (i = 0; i < count; i++) {
		struct bloomgate_name *name = (void *)(records + bytes);

		name->label = get_random_u64() % BLOOMGATE_MAX_LISTS;
		name->last = random_name(name->text) - 1;
		bytes += bg_name_size(name);
	}
	return bg_names_build(table, records, bytes, count);
}

static u8 scan(const struct bg_names *table, const u8 *text, size_t length)
{
	const struct bloomgate_name *name;
	size_t offset;

	for (offset = 0; offset < table->bytes; offset += bg_name_size(name)) {
		name = bg_name_at(table->records, offset);
		if (bg_name_length(name) == length &&
		    !memcmp(name->text, text, length))
			return name->label;
	}
	return BG_NO_LABEL;
}

static void check(const struct bg_names *table, const u8 *text, size_t length)
{
	u64 hash = bg_hash_name(&table->hasher, text, length);
	u8 label = scan(table, text, length);

	assert_int_equal(bg_names_find(table, hash, text, length), label);
	if (label != BG_NO_LABEL)
		assert_true(bg_sieve_test(&table->sieve, hash));
}

static void agrees_with_a_scan(void **state)
{
	const struct bloomgate_name *name;
	u8 text[BLOOMGATE_MAX_NAME];
	struct bg_names table;
	size_t i, at;
	u32 count;

	(void)state;
	for (count = 0; count < 3000; count += 1 + count / 2) {
		assert_int_equal(build(&table, count), 0);
		for (at = 0; at < table.bytes; at += bg_name_size(name)) {
			name = bg_name_at(table.records, at);
			check(&table, name->text, bg_name_length(name));
		}
		for (i = 0; i < 1000; i++)
			check(&table, text, random_name(text));
		assert_true(bg_names_bytes(&table) > table.bytes);
		bg_names_destroy(&table);
	}
}

static void a_failed_allocation_is_reported(void **state)
{
	struct bg_names table;
	int nth;

	(void)state;
	for (nth = 1; nth <= 2; nth++) {
		filter_fail_nth = nth;
		assert_int_equal(build(&table, 10), -ENOMEM);
		bg_names_destroy(&table);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(agrees_with_a_scan),
		cmocka_unit_test(a_failed_allocation_is_reported),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
