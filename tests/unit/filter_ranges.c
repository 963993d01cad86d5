// SPDX-License-Identifier: GPL-2.0
/*
 * The range tables and their fronts against a plain sorted array. The model
 * has both families as 128-bit numbers, IPv4 in the low bits.
 */
#include <setjmp.h>
#include <stdarg.h>

#include "filter_env.h"
#include "kmod/filter/ranges4.h"
#include "kmod/filter/ranges6.h"

#include <cmocka.h>

#define MAX_RANGES 2200000

struct range {
	struct bg_addr first, last;
	u8 label;
};

static struct range model[MAX_RANGES];
static u32 count;
static bool ipv6;
static struct bg_ranges4 table4;
static struct bg_ranges6 table6;

static struct bg_addr top(void)
{
	return ipv6 ? (struct bg_addr){ U64_MAX, U64_MAX } :
		      (struct bg_addr){ 0, U32_MAX };
}

/* Wraps round at the top of the family. */
static struct bg_addr add(struct bg_addr a, struct bg_addr b)
{
	u64 low = a.low + b.low;

	return (struct bg_addr){ (a.high + b.high + (low < a.low)) & top().high,
				 low & top().low };
}

static struct bg_addr next(struct bg_addr addr)
{
	return add(addr, (struct bg_addr){ 0, 1 });
}

static struct bg_addr previous(struct bg_addr addr)
{
	return add(addr, top());
}

static struct bg_addr ones(unsigned int bits)
{
	if (bits > 64)
		return (struct bg_addr){ U64_MAX >> (128 - bits), U64_MAX };
	return (struct bg_addr){ 0, bits ? U64_MAX >> (64 - bits) : 0 };
}

static struct bg_addr random_bits(unsigned int bits)
{
	u64 high = get_random_u64() & ones(bits).high;

	return (struct bg_addr){ high, get_random_u64() & ones(bits).low };
}

static unsigned int width(void)
{
	return ipv6 ? 128 : 32;
}

static u8 model_find(struct bg_addr addr)
{
	u32 low = 0, high = count;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (bg_addr_less(addr, model[middle].first))
			high = middle;
		else if (bg_addr_less(model[middle].last, addr))
			low = middle + 1;
		else
			return model[middle].label;
	}
	return BG_NO_LABEL;
}

static int build4(void)
{
	static struct bloomgate_range4 ranges[MAX_RANGES];
	u32 i;

	for (i = 0; i < count; i++)
		ranges[i] = (struct bloomgate_range4){ model[i].first.low,
						       model[i].last.low,
						       model[i].label };
	return bg_ranges4_build(&table4, ranges, count);
}

static int build6(void)
{
	static struct bloomgate_range6 ranges[MAX_RANGES];
	u32 i;

	for (i = 0; i < count; i++) {
		bg_addr_to_words(model[i].first, ranges[i].first);
		bg_addr_to_words(model[i].last, ranges[i].last);
		ranges[i].label = model[i].label;
	}
	return bg_ranges6_build(&table6, ranges, count);
}

static int build(void)
{
	return ipv6 ? build6() : build4();
}

static void destroy(void)
{
	if (ipv6)
		bg_ranges6_destroy(&table6);
	else
		bg_ranges4_destroy(&table4);
}

static bool front_passes(struct bg_addr addr)
{
	return ipv6 ? bg_front_test(&table6.front, false, addr.high) :
		      bg_front_test(&table4.front, true, bg_point4(addr.low));
}

static void check_address(struct bg_addr addr)
{
	u8 label = model_find(addr);

	assert_int_equal(ipv6 ? bg_ranges6_find(&table6, addr) :
				bg_ranges4_find(&table4, addr.low),
			 label);
	if (label != BG_NO_LABEL)
		assert_true(front_passes(addr));
}

static void check_walk4(void)
{
	struct bloomgate_range4 piece;
	struct bg_cursor cursor = { 0 };
	u64 at;
	u32 i;

	for (i = 0; i < count; i++) {
		for (at = model[i].first.low; at <= model[i].last.low;
		     at = piece.last + 1ULL) {
			assert_true(bg_ranges4_next(&table4, &cursor, &piece));
			assert_int_equal(piece.first, at);
			assert_in_range(piece.last, at, model[i].last.low);
			assert_int_equal(piece.label, model[i].label);
		}
	}
	assert_false(bg_ranges4_next(&table4, &cursor, &piece));
}

static void check_walk6(void)
{
	struct bloomgate_range6 range;
	struct bg_addr first, last;
	u64 position = 0;
	u32 i;

	for (i = 0; i < count; i++) {
		assert_true(bg_ranges6_next(&table6, &position, &range));
		first = bg_addr_from_words(range.first);
		last = bg_addr_from_words(range.last);
		assert_memory_equal(&first, &model[i].first, sizeof(first));
		assert_memory_equal(&last, &model[i].last, sizeof(last));
		assert_int_equal(range.label, model[i].label);
	}
	assert_false(bg_ranges6_next(&table6, &position, &range));
}

static void check_model(void)
{
	u32 i;

	assert_int_equal(build(), 0);
	check_address(ones(0));
	check_address(top());
	for (i = 0; i < count; i++) {
		check_address(previous(model[i].first));
		check_address(model[i].first);
		check_address(add(model[i].first,
				  random_bits(get_random_u64() % width())));
		check_address(model[i].last);
		check_address(next(model[i].last));
	}
	for (i = 0; i < 2000; i++)
		check_address(random_bits(width()));
	if (ipv6)
		check_walk6();
	else
		check_walk4();
	destroy();
}

/* Up to @wanted ranges from @at on, with gaps and lengths of up to @bits bits. */
static void generate(u32 wanted, struct bg_addr at, unsigned int bits)
{
	for (count = 0; count < wanted;) {
		struct bg_addr gap = random_bits(get_random_u64() % (bits + 1));
		struct bg_addr first = add(at, gap);
		struct bg_addr last =
			add(first, random_bits(get_random_u64() % (bits + 1)));

		/* Some end where a prefix, and so a bucket or a cell, does. */
		if (get_random_u64() % 4 == 0) {
			struct bg_addr mask =
				ones(get_random_u64() % (bits + 1));

			last.high |= mask.high;
			last.low |= mask.low;
		}
		if (bg_addr_less(first, at))
			return;
		if (bg_addr_less(last, first))
			last = top();
		model[count++] = (struct range){
			first, last, get_random_u64() % BLOOMGATE_MAX_LISTS
		};
		if (!bg_addr_less(last, top()))
			return;
		at = next(last);
	}
}

static void check_one(struct bg_addr first, struct bg_addr last)
{
	model[0] = (struct range){ first, last, BLOOMGATE_MAX_LISTS - 1 };
	count = 1;
	check_model();
}

static void the_ends_of_the_address_space(void **state)
{
	(void)state;
	count = 0;
	check_model();
	check_one(ones(0), top());
	check_one(ones(0), ones(0));
	check_one(top(), top());
	check_one(next(ones(0)), previous(top()));
}

static void random_sets_of_every_density(void **state)
{
	unsigned int round;

	(void)state;
	for (round = 0; round < 400; round++) {
		unsigned int bits = get_random_u64() % width();
		struct bg_addr start = random_bits(width());

		if (round % 4 == 0)
			start = ones(0);
		if (round % 4 == 1) {
			start = random_bits(bits);
			start = (struct bg_addr){ ~start.high & top().high,
						  ~start.low & top().low };
		}
		generate(get_random_u64() % (2U << round % 13), start, bits);
		check_model();
	}
}

static void large_sets(void **state)
{
	(void)state;
	generate(600000, ones(0), width() - 17);
	check_model();
	/* So many that the IPv4 front has a cell for each address. */
	generate(ipv6 ? 0 : MAX_RANGES, ones(0), 4);
	check_model();
	generate(150000, random_bits(width() - 1), 3);
	check_model();
}

static void the_front_settles_most_misses(void **state)
{
	unsigned int i, passed = 0;

	(void)state;
	/* Scattered hosts, behind one range that is a 256th of everything. */
	model[0] = (struct range){ ones(0), ones(width() - 8), 0 };
	for (count = 1; count < 100000; count++) {
		model[count].first = add(next(model[count - 1].last),
					 random_bits(width() - 16));
		model[count].last = model[count].first;
		model[count].label = 0;
	}
	assert_int_equal(build(), 0);
	for (i = 0; i < 100000; i++)
		passed += front_passes(random_bits(width()));
	assert_in_range(passed, 100000 / 256, 5000);
	assert_in_range(ipv6 ? bg_ranges6_bytes(&table6) :
			       bg_ranges4_bytes(&table4),
			count * width() / 8, count * (ipv6 ? 24 : 10));
	destroy();
}

static void a_failed_allocation_is_reported(void **state)
{
	int nth, err;

	(void)state;
	generate(100, ones(0), 20);
	for (nth = 1;; nth++) {
		filter_fail_nth = nth;
		err = build();
		destroy();
		if (filter_fail_nth)
			break;
		assert_int_equal(err, -ENOMEM);
	}
	filter_fail_nth = 0;
	assert_int_equal(err, 0);
	assert_true(nth > 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_ends_of_the_address_space),
		cmocka_unit_test(random_sets_of_every_density),
		cmocka_unit_test(large_sets),
		cmocka_unit_test(the_front_settles_most_misses),
		cmocka_unit_test(a_failed_allocation_is_reported),
	};
	int failed = cmocka_run_group_tests_name("IPv4", tests, NULL, NULL);

	ipv6 = true;
	return failed + cmocka_run_group_tests_name("IPv6", tests, NULL, NULL);
}
