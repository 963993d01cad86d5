// SPDX-License-Identifier: GPL-2.0
/*
 * The set algebra against arrays of booleans. Each family's addresses are cut
 * into CELLS stretches at random, from the lowest address to the highest; a
 * cell also stands for one name.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <cmocka.h>

#include "keys/names.h"
#include "keys/number.h"
#include "keys/sort.h"
#include "keys/union.h"

#define CELLS 600
#define ROUNDS 30

struct list {
	struct keys keys;
	bool holds[CELLS];
};

static struct number starts[FAMILY_IPV6 + 1][CELLS];
static struct list lists[BLOOMGATE_MAX_LISTS];
static const struct keys *all_keys[BLOOMGATE_MAX_LISTS];

static void cut_cells(enum family family)
{
	for (size_t i = 1; i < CELLS; i++) {
		uint32_t words[FAMILY_IPV6] = { i * (UINT32_MAX / CELLS), 0, 0,
						lrand48() % 2 };

		/* A third of the cells are one address. */
		starts[family][i] = i % 3 ? number_load(words, family) :
					    number_next(starts[family][i - 1]);
	}
}

static struct range cells(enum family family, size_t first, size_t last)
{
	struct span span = { starts[family][first],
			     number_ones(family_bits(family)) };
	struct range range;

	if (last + 1 < CELLS)
		span.last = number_previous(starts[family][last + 1]);
	range_set(&range, family, span);
	return range;
}

static size_t name_of(size_t cell, char name[32])
{
	return snprintf(name, 32, "%.*s%zu", (int)(cell % 3) * 4, "usernames",
			cell);
}

static void add_cells(struct keys *keys, size_t first, size_t last)
{
	const struct range v4 = cells(FAMILY_IPV4, first, last);
	const struct range v6 = cells(FAMILY_IPV6, first, last);
	char name[32];

	assert_false(keys_add_range(keys, &v4) || keys_add_range(keys, &v6));
	for (size_t i = first; i <= last; i++)
		assert_false(keys_add_name(keys, name, name_of(i, name)));
}

static void make_lists(size_t count, size_t entries)
{
	for (size_t i = 0; i < BLOOMGATE_MAX_LISTS; i++) {
		keys_free(&lists[i].keys);
		memset(lists[i].holds, 0, CELLS);
		all_keys[i] = &lists[i].keys;
	}
	for (struct list *list = lists; list < lists + count; list++) {
		for (size_t n = lrand48() % entries; n; n--) {
			const size_t first = lrand48() % CELLS;
			size_t last = first + lrand48() % (n % 9 ? 2 : 20);

			last = last < CELLS ? last : CELLS - 1;
			add_cells(&list->keys, first, last);
			memset(list->holds + first, true, last - first + 1);
		}
		assert_false(keys_merge(&list->keys));
	}
}

static void assert_holds(const struct keys *keys, const bool holds[CELLS])
{
	struct keys_count count;
	uint64_t addresses = 0;
	size_t runs = 0, names = 0;
	char name[32];

	assert_true(keys_are_merged(keys));
	for (size_t i = 0; i < CELLS; i++) {
		const struct range v4 = cells(FAMILY_IPV4, i, i);
		const struct range v6 = cells(FAMILY_IPV6, i, i);

		assert_int_equal(keys_overlap(keys, &v4), holds[i]);
		assert_int_equal(keys_overlap(keys, &v6), holds[i]);
		assert_int_equal(keys_hold_name(keys, name, name_of(i, name)),
				 holds[i]);
		addresses += holds[i] * (v4.last[0] - v4.first[0] + 1ULL);
		runs += holds[i] && (!i || !holds[i - 1]);
		names += holds[i];
	}
	keys_count(keys, &count);
	assert_int_equal(count.v4_addresses, addresses);
	assert_int_equal(count.v4_ranges, runs);
	assert_int_equal(count.v6_ranges, runs);
	assert_int_equal(count.names, names);
}

static void two_lists_merge_subtract_and_intersect(void **state)
{
	bool left[CELLS], both[CELLS];
	struct keys out;

	(void)state;
	for (unsigned int round = 0; round < ROUNDS; round++) {
		make_lists(2, 1 + round * round);
		assert_holds(&lists[0].keys, lists[0].holds);
		for (size_t i = 0; i < CELLS; i++) {
			left[i] = lists[0].holds[i] && !lists[1].holds[i];
			both[i] = lists[0].holds[i] && lists[1].holds[i];
		}
		assert_false(keys_subtract(all_keys[0], all_keys[1], &out));
		assert_holds(&out, left);
		keys_free(&out);
		assert_false(keys_intersect(all_keys[0], all_keys[1], &out));
		assert_holds(&out, both);
		keys_free(&out);
	}
}

static size_t holders_of(size_t cell, size_t *first)
{
	size_t holders = 0;

	for (size_t i = BLOOMGATE_MAX_LISTS; i--;) {
		if (lists[i].holds[cell]) {
			holders++;
			*first = i;
		}
	}
	return holders;
}

/* Makes the records that the labels should come to, and compares the bytes. */
static void assert_labelled(const void *records, size_t count,
			    enum family family)
{
	const size_t stride = 2 * (size_t)family + 1;
	uint32_t expected[CELLS * SORT_MAX_STRIDE];
	size_t used = 0, previous = SIZE_MAX, first = 0;

	for (size_t i = 0; i < CELLS; i++) {
		size_t label = SIZE_MAX;
		struct range range;

		if (holders_of(i, &label)) {
			used += label != previous ? stride : 0;
			first = label != previous ? i : first;
			range = cells(family, first, i);
			span_store(expected + used - stride, span_of(&range),
				   family);
			expected[used - 1] = label;
		}
		previous = label;
	}
	assert_int_equal(count, used / stride);
	assert_memory_equal(records, expected, used * sizeof(*expected));
}

static void assert_names_labelled(const struct labelled *labelled)
{
	const struct keys keys = { .names = { labelled->names,
					      labelled->name_bytes, 0 } };
	const struct bloomgate_name *name = NULL;
	size_t held = 0, label = 0;

	assert_true(keys_are_merged(&keys));
	while ((name = keys_next_name(&keys, name))) {
		char text[BLOOMGATE_MAX_NAME + 1] = "";

		memcpy(text, name->text, name_length(name));
		assert_true(holders_of(strtoul(strpbrk(text, "0123456789"),
					       NULL, 10),
				       &label));
		assert_int_equal(name->label, label);
	}
	for (size_t i = 0; i < CELLS; i++)
		held += holders_of(i, &label) > 0;
	assert_int_equal(labelled->name_count, held);
}

static void the_first_list_to_hold_a_key_labels_it(void **state)
{
	struct labelled labelled;

	(void)state;
	for (size_t count = 0; count <= BLOOMGATE_MAX_LISTS;
	     count += count < 10 ? 1 : 20) {
		make_lists(count, 2 + 900 / (count + 1));
		assert_false(union_label(all_keys, count, &labelled));
		assert_labelled(labelled.v4, labelled.v4_count, FAMILY_IPV4);
		assert_labelled(labelled.v6, labelled.v6_count, FAMILY_IPV6);
		assert_names_labelled(&labelled);
		labelled_free(&labelled);
	}
}

static void many_lists_share(void **state)
{
	bool shared[CELLS];
	struct keys out;
	size_t first;

	(void)state;
	for (size_t count = 0; count < ROUNDS; count++) {
		make_lists(count, 2 + 900 / (count + 1));
		for (size_t i = 0; i < CELLS; i++)
			shared[i] = holders_of(i, &first) > 1;
		assert_false(union_shared(all_keys, count, &out));
		assert_holds(&out, shared);
		keys_free(&out);
	}
}

static int compare_records(const void *a, const void *b)
{
	const uint32_t *x = a, *y = b;

	return x[0] != y[0] ? (x[0] > y[0]) - (x[0] < y[0]) :
			      (x[1] > y[1]) - (x[1] < y[1]);
}

static void the_sort_agrees_with_qsort(void **state)
{
	static uint32_t sorted[5000][2], expected[5000][2];

	(void)state;
	for (unsigned int bits = 0; bits < 32; bits++) {
		const size_t count = lrand48() % 5000;

		for (size_t i = 0; i < count; i++) {
			sorted[i][0] = (uint32_t)mrand48() >> bits;
			sorted[i][1] = mrand48();
		}
		memcpy(expected, sorted, sizeof(sorted));
		qsort(expected, count, sizeof(*expected), compare_records);
		assert_false(sort_records(*sorted, count, 2, 2));
		assert_memory_equal(sorted, expected, sizeof(sorted));
	}
}

static void damaged_keys_are_noticed(void **state)
{
	struct range4 touching[] = { { 1, 2 }, { 3, 4 } }, reversed = { 2, 1 };
	uint8_t short_name[] = { 0, 3, 'r', 'o', 'o' };

	(void)state;
	assert_true(
		keys_are_valid(&(struct keys){ .v4 = { touching, 16, 0 } }));
	assert_false(
		keys_are_merged(&(struct keys){ .v4 = { touching, 16, 0 } }));
	assert_false(
		keys_are_valid(&(struct keys){ .v4 = { touching, 12, 0 } }));
	assert_false(
		keys_are_valid(&(struct keys){ .v4 = { &reversed, 8, 0 } }));
	assert_false(keys_are_valid(
		&(struct keys){ .names = { short_name, 5, 0 } }));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_lists_merge_subtract_and_intersect),
		cmocka_unit_test(the_first_list_to_hold_a_key_labels_it),
		cmocka_unit_test(many_lists_share),
		cmocka_unit_test(the_sort_agrees_with_qsort),
		cmocka_unit_test(damaged_keys_are_noticed),
	};

	srand48(1);
	cut_cells(FAMILY_IPV4);
	cut_cells(FAMILY_IPV6);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
