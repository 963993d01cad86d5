// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "lib/name.h"

static void spellings_meet(void **state)
{
	static const char *const pairs[][2] = {
		{ "Root", "root" },
		{ "CORP\\John Smith", "corp\\john smith" },
		{ "1234", "1234" },
		{ "Stra\u00dfe", "strasse" },
		{ "JOSE\u0301", "jos\u00e9" },
		{ "\uff21\uff24min", "admin" },
		{ "ro\u200bot\u00ad", "root" },
		{ "\u039f\u0394\u039f\u03a3", "\u03bf\u03b4\u03bf\u03c3" },
		{ "\u212aelvin", "kelvin" },
		{ "\u0430dmin", "\u0430dmin" },
	};
	char name[NAME_SIZE];

	(void)state;
	for (size_t i = 0; i < sizeof(pairs) / sizeof(*pairs); i++) {
		assert_int_equal(name_normalise(pairs[i][0],
						strlen(pairs[i][0]), name),
				 strlen(pairs[i][1]));
		assert_string_equal(name, pairs[i][1]);
	}
}

static void each_byte_folds_at_each_place(void **state)
{
	char text[24], name[NAME_SIZE];

	(void)state;
	for (size_t length = 1; length < sizeof(text); length++)
		for (size_t i = 0; i < length * 256; i++) {
			const int byte = i % 256;
			int result;

			memset(text, 'x', sizeof(text));
			text[i / 256] = (char)byte;
			result = name_normalise(text, length, name);
			if (!byte || byte > 127) {
				assert_int_equal(result, -EILSEQ);
				continue;
			}
			assert_int_equal(result, length);
			text[i / 256] = (char)tolower(byte);
			text[length] = '\0';
			assert_string_equal(name, text);
		}
}

static void the_limit_is_on_the_result(void **state)
{
	char text[4096], name[NAME_SIZE];

	(void)state;
	memset(text, 'A', sizeof(text));
	assert_int_equal(name_normalise(text, 256, name), 256);
	assert_int_equal(name_normalise(text, 257, name), -ENAMETOOLONG);
	assert_int_equal(name_normalise(text, 4096, name), -ENAMETOOLONG);
	for (size_t i = 0; i < 1024; i++)
		text[i] = "\U0001d400"[i % 4];
	assert_int_equal(name_normalise(text, 1024, name), 256);
	/* This one character stands for eighteen. */
	for (size_t i = 0; i < 900; i++)
		text[i] = "\ufdfa"[i % 3];
	assert_int_equal(name_normalise(text, 30, name), -ENAMETOOLONG);
	assert_int_equal(name_normalise(text, 900, name), -ENAMETOOLONG);
	assert_int_equal(name_normalise("", 0, name), -EINVAL);
	assert_int_equal(name_normalise("\u200b", 3, name), -EINVAL);
}

static void assert_settles(const int32_t *points, size_t count)
{
	char text[32], once[NAME_SIZE], twice[NAME_SIZE];
	size_t size = 0;
	int length;

	for (size_t i = 0; i < count; i++)
		size += utf8proc_encode_char(points[i], (uint8_t *)text + size);
	length = name_normalise(text, size, once);
	if (length == -EINVAL)
		return;
	assert_in_range(length, 1, BLOOMGATE_MAX_NAME);
	assert_int_equal(strlen(once), length);
	assert_int_equal(name_normalise(once, length, twice), length);
	assert_string_equal(once, twice);
}

static void each_character_settles_at_once(void **state)
{
	(void)state;
	for (int32_t point = 1; point <= 0x10ffff; point++)
		if (utf8proc_codepoint_valid(point))
			assert_settles(&point, 1);
}

/* Letters, marks, jamo and invisible characters, which act on each other. */
static void mixtures_settle_at_once(void **state)
{
	static const int32_t blocks[] = { 0x40,	  0xc0,	  0x100,  0x300,
					  0x340,  0x380,  0x3c0,  0xb40,
					  0xf40,  0x1100, 0x1140, 0x1180,
					  0x1e80, 0x1f80, 0x1fc0, 0x2000,
					  0x3080, 0xac00, 0xff80 };
	unsigned int seed = 1;
	int32_t points[5];

	(void)state;
	for (int round = 0; round < 1000000; round++) {
		for (size_t i = 0; i < 5; i++)
			points[i] = blocks[rand_r(&seed) %
					   (sizeof(blocks) / sizeof(*blocks))] +
				    rand_r(&seed) % 64;
		assert_settles(points, 5);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spellings_meet),
		cmocka_unit_test(each_byte_folds_at_each_place),
		cmocka_unit_test(the_limit_is_on_the_result),
		cmocka_unit_test(each_character_settles_at_once),
		cmocka_unit_test(mixtures_settle_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
