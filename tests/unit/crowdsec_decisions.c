// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>

#include "service/decisions.h"

#include <cmocka.h>

#define NOW 1000000

static struct decisions decisions;
static struct decisions_change change;

static int forget(void **state)
{
	(void)state;
	decisions_free(&decisions);
	return 0;
}

static json_t *decision(int id, const char *type, const char *scope,
			const char *value, const char *duration)
{
	return json_pack("{si ss ss ss ss ss ss}", "id", id, "type", type,
			 "scope", scope, "value", value, "duration", duration,
			 "origin", "CAPI", "scenario", "ssh-bf\033[2J");
}

static json_t *ban(int id, const char *scope, const char *value)
{
	return decision(id, "ban", scope, value, "1h");
}

/* Takes over @answer. */
static int apply(json_t *answer)
{
	const int err = decisions_apply(&decisions, answer, NOW, &change);

	json_decref(answer);
	return err;
}

static void assert_range(size_t index, const char *expected)
{
	char text[RANGE_TEXT_SIZE];

	range_format(&decisions_at(&decisions, index)->range, text);
	assert_string_equal(text, expected);
}

static void durations_are_read_as_go_prints_them(void **state)
{
	static const struct {
		const char *text;
		int64_t msecs;
	} good[] = {
		{ "3h59m51.2s", 14391200 },
		{ "-22m26s", -1346000 },
		{ "0s", 0 },
		{ "1.5ms", 1 },
		{ "2500\xc2\xb5s", 2 },
		{ "7000000ns", 7 },
		{ "1m", 60000 },
		{ "2562047h47m16s", BLOOMGATE_MAX_SECONDS * 1000LL },
	};
	static const char *const bad[] = { "",	  "-",	  "4",	  "h",
					   "1d",  "1e3s", "0x1s", "1..2s",
					   "1h ", "infs" };
	int64_t msecs;

	(void)state;
	for (size_t i = 0; i < sizeof(good) / sizeof(*good); i++) {
		assert_true(decisions_parse_duration(good[i].text, &msecs));
		assert_int_equal(msecs, good[i].msecs);
	}
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++)
		assert_false(decisions_parse_duration(bad[i], &msecs));
}

static void addresses_ranges_and_names_are_kept(void **state)
{
	(void)state;
	assert_int_equal(apply(json_pack("{sn s[oooo]}", "deleted", "new",
					 ban(4, "UserName", "Mallory"),
					 ban(3, "Range", "2001:db8::/32"),
					 ban(2, "Ip", "198.51.100.0/24"),
					 ban(1, "ip", "::ffff:203.0.113.7"))),
			 0);
	assert_int_equal(decisions_count(&decisions), 4);
	assert_range(0, "203.0.113.7");
	assert_range(1, "198.51.100.0/24");
	assert_range(2, "2001:db8::/32");
	assert_string_equal(decisions_at(&decisions, 3)->name, "mallory");
	assert_int_equal(decisions_at(&decisions, 0)->ends, NOW + 3600000);
	assert_string_equal(
		json_string_value(decisions_at(&decisions, 0)->reason),
		"CAPI: ssh-bf\\x1b[2J");
}

static void only_live_bans_on_keys_count(void **state)
{
	(void)state;
	assert_int_equal(
		apply(json_pack("{s[] s[oooooi]}", "deleted", "new",
				decision(1, "captcha", "Ip", "203.0.113.1",
					 "1h"),
				decision(2, "ban", "Ip", "203.0.113.2", "-2s"),
				decision(3, "ban", "Ip", "203.0.113.3", "soon"),
				ban(4, "Country", "FR"),
				ban(5, "Ip", "203.0.113.256"), 6)),
		0);
	assert_int_equal(decisions_count(&decisions), 0);
	assert_int_equal(change.unreadable, 2);
}

static void a_deletion_ends_its_own_id_alone(void **state)
{
	(void)state;
	assert_int_equal(apply(json_pack("{sn s[oo]}", "deleted", "new",
					 ban(1, "Ip", "203.0.113.7"),
					 ban(2, "Ip", "203.0.113.7"))),
			 0);
	assert_int_equal(apply(json_pack("{s[{si}{si}{si}] s[oo]}", "deleted",
					 "id", 1, "id", 3, "id", 99, "new",
					 ban(2, "Ip", "203.0.113.7"),
					 ban(3, "Ip", "203.0.113.8"))),
			 0);
	assert_int_equal(decisions_count(&decisions), 1);
	assert_int_equal(decisions_at(&decisions, 0)->id, 2);
}

static void other_json_is_no_empty_list(void **state)
{
	(void)state;
	assert_int_equal(apply(json_pack("{ss}", "message", "oops")), -EBADMSG);
	assert_int_equal(apply(json_pack("[]")), -EBADMSG);
	assert_int_equal(apply(json_pack("{sn si}", "new", "deleted", 1)),
			 -EBADMSG);
	assert_int_equal(apply(json_pack("{sn sn}", "new", "deleted")), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_are_read_as_go_prints_them),
		cmocka_unit_test_teardown(addresses_ranges_and_names_are_kept,
					  forget),
		cmocka_unit_test_teardown(only_live_bans_on_keys_count, forget),
		cmocka_unit_test_teardown(a_deletion_ends_its_own_id_alone,
					  forget),
		cmocka_unit_test_teardown(other_json_is_no_empty_list, forget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
