// SPDX-License-Identifier: GPL-2.0
#include "config/nearest.h"
#include "config/units.h"
#include "tests/unit/config_text.h"

struct example {
	const char *text;
	uint64_t value; /* 0: refused */
};

static void durations_are_read(void **state)
{
	static const struct example examples[] = {
		{ "90s", 90 },	    { "90", 90 },
		{ "10m", 600 },	    { "12H", 43200 },
		{ "1h30m", 5400 },  { "1h 30m", 5400 },
		{ "1.5h", 5400 },   { "2 weeks", 1209600 },
		{ "5 mins", 300 },  { "30d", 2592000 },
		{ "1y", 31536000 }, { "100y", 3153600000 },
		{ "101y", 0 },	    { "", 0 },
		{ "0", 0 },	    { "0.5s", 0 },
		{ "-5s", 0 },	    { "1h30", 0 },
		{ "1month", 0 },    { "6M", 0 },
		{ "500ms", 0 },	    { "0x10s", 0 },
		{ "1e999s", 0 },    { "h", 0 },
		{ "1,5h", 0 },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(examples); i++) {
		uint32_t seconds = 0;
		const char *reason =
			units_parse_duration(examples[i].text, &seconds);

		if (seconds != examples[i].value || !reason != !!seconds)
			fail_msg("'%s' gave %u", examples[i].text, seconds);
	}
}

static void counts_are_read(void **state)
{
	static const struct example examples[] = {
		{ "1", 1 },
		{ "50M", 50000000 },
		{ "50 m", 50000000 },
		{ "1.1k", 1100 },
		{ "2G", 2000000000 },
		{ "1e6", 1000000 },
		{ "1,000,000", 1000000 },
		{ "10_000", 10000 },
		{ "10 000", 10000 },
		{ "1,5M", 0 },
		{ "50.000", 0 },
		{ "0", 0 },
		{ "-1", 0 },
		{ "", 0 },
		{ "5MB", 0 },
		{ "1e30", 0 },
		{ "nan", 0 },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(examples); i++) {
		uint64_t count = 0;
		const char *reason =
			units_parse_count(examples[i].text, &count);

		if (count != examples[i].value || !reason != !!count)
			fail_msg("'%s' gave %g", examples[i].text,
				 (double)count);
	}
}

static void rates_are_read(void **state)
{
	static const char *const thousandth[] = { "0.1%", "0.1 %", ".001",
						  "1e-3" };
	static const char *const refused[] = { "0", "1",   "100%", "0,1%",
					       "",  "-1%", "1%%" };
	double rate;

	(void)state;
	for (size_t i = 0; i < COUNT(thousandth); i++) {
		assert_null(units_parse_rate(thousandth[i], &rate));
		assert_float_equal(rate * 1000, 1, 1e-6);
	}
	for (size_t i = 0; i < COUNT(refused); i++)
		assert_non_null(units_parse_rate(refused[i], &rate));
}

static void amounts_are_written(void **state)
{
	(void)state;
	assert_string_equal(units_duration(0).text, "0s");
	assert_string_equal(units_duration(90).text, "1m 30s");
	assert_string_equal(units_duration(3659).text, "1h");
	assert_string_equal(units_duration(400 * 86400ULL).text, "1y 35d");
	assert_string_equal(units_count(999).text, "999");
	assert_string_equal(units_count(UINT64_MAX).text,
			    "18,446,744,073,709,551,615");
	assert_string_equal(units_bytes(1023).text, "1023 B");
	assert_string_equal(units_bytes(7549747).text, "7.2 MiB");
	assert_string_equal(units_percent(0).text, "0%");
	assert_string_equal(units_percent(1).text, "100%");
	assert_string_equal(units_percent(0.99234).text, "99.2%");
	assert_string_equal(units_percent(1e-9).text, "0.0000001%");
}

static void the_nearest_word_is_found(void **state)
{
	struct nearest nearest = { .typed = "FORM" };

	(void)state;
	nearest_offer(&nearest, "for");
	nearest_offer(&nearest, "format");
	assert_string_equal(nearest.word, "for");
	nearest = (struct nearest){ .typed = "form" };
	nearest_offer(&nearest, "ports");
	nearest_offer(&nearest, "from");
	assert_string_equal(nearest.word, "from");
	assert_int_equal(nearest.distance, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_are_read),
		cmocka_unit_test(counts_are_read),
		cmocka_unit_test(rates_are_read),
		cmocka_unit_test(amounts_are_written),
		cmocka_unit_test(the_nearest_word_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
