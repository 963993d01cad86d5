// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "service/schedule.h"

#define NOW 1000000
#define HOUR 3600

static time_t wait_after(struct attempt last, uint32_t refresh)
{
	last.time = NOW;
	return schedule_next(&last, refresh, NOW) - NOW;
}

static time_t wait_after_failures(uint32_t failures, bool answered,
				  uint32_t refresh)
{
	return wait_after((struct attempt){ .failures = failures,
					    .answered = answered },
			  refresh);
}

static void a_first_download_or_one_in_the_future_is_due(void **state)
{
	(void)state;
	assert_int_equal(schedule_next(&(struct attempt){}, HOUR, NOW), NOW);
	assert_int_equal(schedule_next(&(struct attempt){ .time = NOW + 1 },
				       HOUR, NOW),
			 NOW);
}

static void without_refresh_only_a_failure_is_repeated(void **state)
{
	(void)state;
	assert_int_equal(
		schedule_next(&(struct attempt){ .time = NOW }, 0, NOW), 0);
	assert_int_equal(wait_after_failures(1, true, 0), HOUR);
}

static void jitter_only_delays_and_by_under_a_tenth(void **state)
{
	(void)state;
	assert_int_equal(wait_after((struct attempt){ .jitter = 0 }, HOUR),
			 HOUR);
	assert_int_equal(wait_after((struct attempt){ .jitter = 999 }, HOUR),
			 HOUR + 359);
}

static void a_server_that_answered_is_left_alone_for_an_hour(void **state)
{
	(void)state;
	assert_int_equal(wait_after_failures(1, true, 12 * HOUR), HOUR);
	assert_int_equal(wait_after_failures(3, true, 12 * HOUR), 4 * HOUR);
	assert_int_equal(wait_after_failures(UINT32_MAX, true, 12 * HOUR),
			 12 * HOUR);
	assert_int_equal(wait_after_failures(1, true, 60), 60);
	assert_int_equal(wait_after_failures(99, true, 60), HOUR);
}

static void a_missing_network_is_tried_again_soon(void **state)
{
	(void)state;
	assert_int_equal(wait_after_failures(1, false, 12 * HOUR), 5);
	assert_int_equal(wait_after_failures(2, false, 12 * HOUR), 10);
	assert_int_equal(wait_after_failures(99, false, 12 * HOUR), HOUR / 4);
}

static void retry_after_lengthens_the_wait_up_to_a_week(void **state)
{
	struct attempt last = { .failures = 1,
				.answered = true,
				.retry_after = 1 };

	(void)state;
	assert_int_equal(wait_after(last, 60), 60);
	last.retry_after = 24 * HOUR;
	assert_int_equal(wait_after(last, 60), 24 * HOUR);
	last.retry_after = UINT64_MAX;
	assert_int_equal(wait_after(last, 60), 7 * 24 * HOUR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_first_download_or_one_in_the_future_is_due),
		cmocka_unit_test(without_refresh_only_a_failure_is_repeated),
		cmocka_unit_test(jitter_only_delays_and_by_under_a_tenth),
		cmocka_unit_test(
			a_server_that_answered_is_left_alone_for_an_hour),
		cmocka_unit_test(a_missing_network_is_tried_again_soon),
		cmocka_unit_test(retry_after_lengthens_the_wait_up_to_a_week),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
