// SPDX-License-Identifier: GPL-2.0
/* The shared library against the module. library-calls.sh sets the stage. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "lib/libbloomgate.h"

#define KEYS 3000
#define THREADS 4

static char texts[KEYS][200];
static const char *keys[KEYS];

static struct bloomgate *open_set(const char *set, enum bloomgate_kind kind)
{
	struct bloomgate *gate;

	assert_int_equal(bloomgate_open(&gate, set, kind), 0);
	return gate;
}

static void names_are_normalised(void **state)
{
	struct bloomgate *gate = open_set(NULL, BLOOMGATE_NAMES);

	(void)state;
	assert_int_equal(bloomgate_add(gate, "Stra\u00dfe", "app", 0), 1);
	assert_int_equal(bloomgate_add(gate, "strasse", "app", 60), 0);
	assert_int_equal(bloomgate_query(gate, "STRASSE"), BLOOMGATE_IS_LISTED);
	assert_int_equal(bloomgate_remove(gate, "strasse", "other"), 0);
	assert_int_equal(bloomgate_remove(gate, "strasse", "app"), 1);
	assert_int_equal(bloomgate_query(gate, "strasse"), BLOOMGATE_IS_ABSENT);
	bloomgate_close(gate);
}

static void addresses_are_parsed(void **state)
{
	struct bloomgate *gate = open_set(NULL, BLOOMGATE_ADDRESSES);
	struct bloomgate *allow = open_set("allow", BLOOMGATE_ADDRESSES);

	(void)state;
	assert_int_equal(bloomgate_add(gate, "192.0.2.0/24", "app", 0), 1);
	assert_int_equal(bloomgate_add(allow, "192.0.2.1", "app", 0), 1);
	assert_int_equal(bloomgate_query(gate, "::ffff:192.0.2.9"),
			 BLOOMGATE_IS_LISTED);
	assert_int_equal(bloomgate_query(gate, "192.0.2.1"),
			 BLOOMGATE_IS_ALLOWED);
	assert_int_equal(bloomgate_query(gate, "192.0.2"), -EINVAL);
	bloomgate_close(allow);
	bloomgate_close(gate);
}

static void mistakes_have_their_own_errors(void **state)
{
	struct bloomgate *typo = open_set("typo", BLOOMGATE_NAMES);
	struct bloomgate *block = open_set("block", BLOOMGATE_NAMES);
	struct bloomgate *taken = open_set("taken", BLOOMGATE_NAMES);
	struct bloomgate *none;

	(void)state;
	assert_int_equal(bloomgate_open(&none, keys[150], BLOOMGATE_NAMES),
			 -EINVAL);
	assert_int_equal(bloomgate_query(typo, "a"), -ENOENT);
	assert_int_equal(bloomgate_query(block, "a"), -EPROTOTYPE);
	assert_int_equal(bloomgate_query(taken, NULL), -EINVAL);
	assert_int_equal(bloomgate_add(taken, "a", keys[150], 0), -EINVAL);
	assert_int_equal(bloomgate_remove(taken, "a", NULL), -EOPNOTSUPP);
	bloomgate_close(typo);
	bloomgate_close(block);
	bloomgate_close(taken);
}

static void a_bad_key_spoils_no_batch(void **state)
{
	struct bloomgate *gate = open_set("users", BLOOMGATE_NAMES);
	static const char *mixed[KEYS];
	static int results[KEYS];

	(void)state;
	for (size_t i = 0; i < KEYS; i++)
		mixed[i] = i % 7 ? keys[i] : "\xff";
	assert_false(bloomgate_add_batch(gate, mixed, KEYS, results, "app", 0));
	for (size_t i = 0; i < KEYS; i++)
		assert_int_equal(results[i], i % 7 ? 1 : -EILSEQ);
	assert_false(bloomgate_query_batch(gate, keys, KEYS, results));
	for (size_t i = 0; i < KEYS; i++)
		assert_int_equal(results[i], i % 7 ? BLOOMGATE_IS_LISTED : 0);
	assert_false(bloomgate_remove_batch(gate, keys, KEYS, results, NULL));
	for (size_t i = 0; i < KEYS; i++)
		assert_int_equal(results[i], i % 7 != 0);
	bloomgate_close(gate);
}

static int winners[KEYS];

static void *sign_up_all(void *gate)
{
	for (size_t i = 0; i < KEYS; i++) {
		const int added = bloomgate_add(gate, keys[i], NULL, 0);

		if (added < 0 ||
		    bloomgate_query(gate, keys[i]) != BLOOMGATE_IS_MAYBE)
			return gate;
		__atomic_add_fetch(&winners[i], added, __ATOMIC_RELAXED);
	}
	return NULL;
}

static void of_racing_threads_one_wins_each_name(void **state)
{
	struct bloomgate *gate = open_set("taken", BLOOMGATE_NAMES);
	pthread_t threads[THREADS];
	void *failed;

	(void)state;
	for (size_t i = 0; i < THREADS; i++)
		assert_false(
			pthread_create(&threads[i], NULL, sign_up_all, gate));
	for (size_t i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &failed);
		assert_null(failed);
	}
	for (size_t i = 0; i < KEYS; i++)
		assert_int_equal(winners[i], 1);
	bloomgate_close(gate);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_are_normalised),
		cmocka_unit_test(addresses_are_parsed),
		cmocka_unit_test(mistakes_have_their_own_errors),
		cmocka_unit_test(a_bad_key_spoils_no_batch),
		cmocka_unit_test(of_racing_threads_one_wins_each_name),
	};

	/* Long names fill a call's room for text, short ones its room for keys. */
	for (int i = 0; i < KEYS; i++) {
		snprintf(texts[i], sizeof(texts[i]), "N%0*d",
			 i < KEYS / 2 ? i % 190 : 0, i);
		keys[i] = texts[i];
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
