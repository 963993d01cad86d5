// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <errno.h>

#include "lib/prefix.h"

static struct bloomgate_key parse(const char *text)
{
	struct bloomgate_key prefix;

	assert_int_equal(prefix_parse(text, &prefix), 0);
	return prefix;
}

static void spellings_give_one_key(void **state)
{
	const struct bloomgate_key expected = { .type = BLOOMGATE_KEY_IPV4,
						.length = 25,
						.addr = { 192, 0, 2, 128 } };
	const struct bloomgate_key keys[] = { parse("192.0.2.128/25"),
					      parse("192.0.2.255/25"),
					      parse("::FFFF:192.0.2.130/121") };

	(void)state;
	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
		assert_memory_equal(&keys[i], &expected, sizeof(expected));
	assert_int_equal(parse("2001:db8::1").length, 128);
	assert_int_equal(parse("::ffff:0:0/95").type, BLOOMGATE_KEY_IPV6);
}

static void anything_else_is_refused(void **state)
{
	static const char *const texts[] = {
		"",
		"example.org",
		"1.2.3",
		"1.2.3.256",
		"1.2.3.4/",
		"1.2.3.4/33",
		"1.2.3.4/-0",
		"1.2.3.4/8x",
		"::/129",
		"fe80::1%eth0",
		"1.2.3.4/18446744073709551624",
		"0000:0000:0000:0000:0000:0000:0000:0000:0000:0000",
	};
	struct bloomgate_key prefix;

	(void)state;
	for (size_t i = 0; i < sizeof(texts) / sizeof(*texts); i++)
		assert_int_equal(prefix_parse(texts[i], &prefix), -EINVAL);
}

static bool holds(const char *outer, const char *inner)
{
	const struct bloomgate_key a = parse(outer), b = parse(inner);

	return prefix_holds(&a, &b);
}

static void a_prefix_holds_what_lies_inside(void **state)
{
	(void)state;
	assert_true(holds("172.16.0.0/12", "172.31.255.255"));
	assert_false(holds("172.16.0.0/12", "172.32.0.0"));
	assert_false(holds("172.16.0.0/12", "172.16.0.0/11"));
	assert_true(holds("::/0", "2001:db8::1"));
	assert_false(holds("::/0", "192.0.2.1"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spellings_give_one_key),
		cmocka_unit_test(anything_else_is_refused),
		cmocka_unit_test(a_prefix_holds_what_lies_inside),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
