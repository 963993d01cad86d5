// SPDX-License-Identifier: GPL-2.0
/* Ranges to and from text, prefixes and kernel keys; and escaping. */
#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <cmocka.h>

#include "keys/escape.h"
#include "keys/number.h"
#include "keys/text.h"

#define ROUNDS 20000

static struct range parsed(const char *text)
{
	struct range range;

	assert_null(range_parse(text, strlen(text), &range));
	return range;
}

static void assert_formats_as(struct range range, const char *expected)
{
	char text[RANGE_TEXT_SIZE];

	assert_int_equal(range_format(&range, text), strlen(expected));
	assert_string_equal(text, expected);
}

/* Words of all zeros and all ones are where carries go wrong. */
static uint32_t random_word(void)
{
	const uint32_t words[] = { 0, UINT32_MAX, mrand48(),
				   (uint32_t)mrand48() << lrand48() % 32 };

	return words[lrand48() % 4];
}

static struct range random_range(void)
{
	const enum family family = lrand48() % 2 ? FAMILY_IPV4 : FAMILY_IPV6;
	uint32_t words[2 * FAMILY_IPV6];
	struct range range;
	struct span span;

	for (unsigned int i = 0; i < 2 * FAMILY_IPV6; i++)
		words[i] = random_word();
	span = span_load(words, family);
	range_set(&range, family,
		  (struct span){ number_min(span.first, span.last),
				 number_max(span.first, span.last) });
	range_unmap(&range);
	return range;
}

static void typed_keys_have_one_spelling(void **state)
{
	(void)state;
	assert_formats_as(parsed("192.0.2.1/32"), "192.0.2.1");
	assert_formats_as(parsed("192.0.2.77/24"), "192.0.2.0/24");
	assert_formats_as(parsed("10.*"), "10.0.0.0/8");
	assert_formats_as(parsed("0.0.0.0-255.255.255.255"), "0.0.0.0/0");
	assert_formats_as(parsed("192.0.2.1 - 192.0.2.2"),
			  "192.0.2.1-192.0.2.2");
	assert_formats_as(parsed("::ffff:192.0.2.1"), "192.0.2.1");
	assert_formats_as(parsed("2001:DB8:0::/ffff:ffff::"), "2001:db8::/32");
	assert_formats_as(parsed("::/0"), "::/0");
}

static void typed_keys_are_strict(void **state)
{
	struct range range;

	(void)state;
	for (const char *const *text =
		     WORDS("", "root", "1234", "192.0.2", "192.0.2.1:22",
			   "192.0.2.1 x", "192.0.2.1/0", "192.0.2.1/-1",
			   "0x7f.0.0.1", ":", "[]", "-");
	     *text; text++)
		assert_non_null(range_parse(*text, strlen(*text), &range));
}

static void text_comes_back_as_the_same_range(void **state)
{
	char text[RANGE_TEXT_SIZE];

	(void)state;
	for (unsigned int i = 0; i < ROUNDS; i++) {
		const struct range range = random_range();
		struct range again;

		range_format(&range, text);
		again = parsed(text);
		assert_memory_equal(&again, &range, sizeof(range));
	}
}

static void ipv4_is_written_as_libc_does(void **state)
{
	(void)state;
	for (unsigned int i = 0; i < ROUNDS; i++) {
		const struct in_addr address = { (in_addr_t)mrand48() };
		struct range range;

		range_from_prefix(&range, FAMILY_IPV4, &address, 32);
		assert_formats_as(range, inet_ntoa(address));
	}
}

/* They are the fewest if no two neighbours make a prefix together. */
static void assert_fewest_prefixes(struct range range)
{
	struct range rest = range, prefix, pair;
	struct span last = { .first = span_of(&range).first };

	for (bool more = true, first = true; more; first = false) {
		more = range_take_prefix(&rest, &prefix);
		assert_true(range_prefix_length(&prefix) >= 0);
		assert_true(number_equal(span_of(&prefix).first,
					 first ? last.first :
						 number_next(last.last)));
		range_set(&pair, range.family,
			  (struct span){ last.first, span_of(&prefix).last });
		assert_true(first || range_prefix_length(&pair) < 0);
		last = span_of(&prefix);
	}
	assert_true(number_equal(last.last, span_of(&range).last));
}

static void a_range_is_cut_into_the_fewest_prefixes(void **state)
{
	(void)state;
	for (unsigned int i = 0; i < ROUNDS / 10; i++)
		assert_fewest_prefixes(random_range());
}

static void a_prefix_becomes_a_key_and_back(void **state)
{
	const uint8_t address[16] = { 0x20, 0x01, 0x0d, 0xb8 };
	struct range range = parsed("2001:db8::/32");
	struct bloomgate_key key;

	(void)state;
	range_to_key(&range, &key);
	assert_int_equal(key.type, BLOOMGATE_KEY_IPV6);
	assert_int_equal(key.length, 32);
	assert_memory_equal(key.addr, address, sizeof(address));
	key.type = BLOOMGATE_KEY_IPV4;
	range_from_key(&range, &key);
	assert_formats_as(range, "32.1.13.184");
}

static void only_visible_text_stays(void **state)
{
	char small[8];

	(void)state;
	assert_string_equal(escaped("j\xc3\xbc\\x"), "j\xc3\xbc\\x");
	assert_string_equal(escaped("\033[2J\n\t\xff"),
			    "\\x1b[2J\\x0a\\x09\\xff");
	assert_string_equal(escaped("\xc2\x9b"), "\\xc2\\x9b");
	/* NOLINTNEXTLINE(misc-misleading-bidirectional) */
	assert_string_equal(escaped("\xe2\x80\xae"), "\\xe2\\x80\\xae");
	assert_string_equal(escape_text(small, 8, "1234567", 7), "1234567");
	assert_string_equal(escape_text(small, 8, "123\xc3\xbcxyz", 8),
			    "123...");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(typed_keys_have_one_spelling),
		cmocka_unit_test(typed_keys_are_strict),
		cmocka_unit_test(text_comes_back_as_the_same_range),
		cmocka_unit_test(ipv4_is_written_as_libc_does),
		cmocka_unit_test(a_range_is_cut_into_the_fewest_prefixes),
		cmocka_unit_test(a_prefix_becomes_a_key_and_back),
		cmocka_unit_test(only_visible_text_stays),
	};

	srand48(1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
