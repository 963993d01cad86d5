// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <math.h>

#include "kmod/filter/bloom.h"
#include "lib/sizing.h"

static void sizes_are_near_the_classic_optimum(void **state)
{
	static const double rates[] = { 0.01, 0.001, 0.0001 };
	static const double classic[] = { 9.59, 14.38, 19.17 };
	struct bloomgate_bloom shape;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
		double bits;

		assert_int_equal(sizing_choose(10000000, rates[i], &shape), 0);
		bits = shape.blocks * 512.0 / 1e7;
		assert_float_equal(sizing_classic_bits(rates[i]), classic[i],
				   0.006);
		assert_true(bits > classic[i] && bits < classic[i] * 1.05);
		assert_true(sizing_rate(&shape, 10000000) < rates[i]);
		assert_true(sizing_rate(&shape, 10200000) > rates[i]);
	}
}

static void limits_are_refused(void **state)
{
	struct bloomgate_bloom shape;

	(void)state;
	assert_int_equal(sizing_choose(0, 0.01, &shape), -EDOM);
	assert_int_equal(sizing_choose(1, 0, &shape), -EDOM);
	assert_int_equal(sizing_choose(1, 0.6, &shape), -EDOM);
	assert_int_equal(sizing_choose(1, NAN, &shape), -EDOM);
	assert_int_equal(sizing_with_probes(1, 0.01, 33, &shape), -EDOM);
	assert_int_equal(sizing_choose(UINT64_MAX, 0.5, &shape), -E2BIG);
	assert_int_equal(sizing_choose(900000000, 0.01, &shape), -E2BIG);
	assert_int_equal(sizing_choose(870000000, 0.01, &shape), 0);
	assert_int_equal(sizing_choose(1, SIZING_MIN_RATE, &shape), 0);
	assert_true(sizing_rate_at_fill(&shape, 0) == 0);
	assert_true(sizing_rate_at_fill(&shape, shape.blocks * 512ULL) == 1);
}

#define QUERIES 1000000

/* The mean over @filters real filters, each holding @keys. */
static double measure(struct bloomgate_bloom shape, u64 keys, int filters,
		      u64 *bits_set)
{
	double hits = 0;

	for (int round = 0; round < filters; round++) {
		struct bg_bloom bloom;
		u64 key = 0;

		shape.seed[0] = get_random_u64();
		assert_int_equal(bg_bloom_init(&bloom, &shape), 0);
		for (; key < keys; key++)
			bg_bloom_add(&bloom,
				     bg_hash_words(&bloom.hasher, key, 0, 0));
		for (; key < keys + QUERIES / filters; key++)
			hits += bg_bloom_test(&bloom,
					      bg_hash_words(&bloom.hasher, key,
							    0, 0));
		*bits_set = bloom.bits_set;
		bg_bloom_destroy(&bloom);
	}
	return hits / QUERIES;
}

static double sampling_error(double rate)
{
	return 4 * sqrt(rate / QUERIES);
}

static void the_model_predicts_the_real_filter(void **state)
{
	(void)state;
	for (u32 probes = 1; probes <= BLOOMGATE_MAX_PROBES; probes += 3) {
		const struct bloomgate_bloom shape = { .blocks = 16384,
						       .probes = probes };
		const u64 keys = 700000;
		u64 bits_set;
		const double rate = measure(shape, keys, 1, &bits_set);
		const double slack = sampling_error(rate) + rate / 100;

		assert_float_equal(sizing_rate(&shape, keys), rate, slack);
		assert_float_equal(sizing_rate_at_fill(&shape, bits_set), rate,
				   slack);
	}
}

/* With a few blocks, both halves of a key often share one. */
static void small_filters_keep_their_rate(void **state)
{
	static const double rates[] = { 0.5, 0.01, 0.0001 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++)
		for (u64 keys = 1; keys < 5000; keys *= 5) {
			struct bloomgate_bloom shape;
			u64 bits_set;

			assert_int_equal(sizing_choose(keys, rates[i], &shape),
					 0);
			assert_true(measure(shape, keys, 500, &bits_set) <
				    rates[i] + sampling_error(rates[i]));
		}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sizes_are_near_the_classic_optimum),
		cmocka_unit_test(limits_are_refused),
		cmocka_unit_test(the_model_predicts_the_real_filter),
		cmocka_unit_test(small_filters_keep_their_rate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
