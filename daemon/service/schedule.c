// SPDX-License-Identifier: GPL-2.0
#include "service/schedule.h"

#include <sys/param.h>

/* Publishers ask for an hour between fetches; a network comes up sooner. */
#define HOUR 3600U
#define UNANSWERED_SECONDS 5U
#define LONGEST_RETRY_AFTER (7U * 24 * HOUR)
#define MAX_DOUBLINGS 20U

static uint64_t back_off(const struct attempt *last, uint32_t refresh)
{
	uint64_t first = last->answered ? HOUR : UNANSWERED_SECONDS;
	uint64_t longest = last->answered ? MAX(refresh, HOUR) : HOUR / 4;
	uint64_t wait = MIN(first, refresh ?: HOUR)
			<< MIN(last->failures - 1, MAX_DOUBLINGS);

	return MAX(MIN(wait, longest),
		   MIN(last->retry_after, LONGEST_RETRY_AFTER));
}

time_t schedule_next(const struct attempt *last, uint32_t refresh, time_t now)
{
	uint64_t wait;

	if (!last->time || last->time > now)
		return now;
	wait = last->failures ? back_off(last, refresh) : refresh;
	if (!wait)
		return 0;
	/* Up to a tenth later, and never earlier, so that a fleet spreads out. */
	wait += wait * last->jitter / SCHEDULE_JITTER_STEPS / 10;
	return last->time + (time_t)wait;
}
