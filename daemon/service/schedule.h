/* SPDX-License-Identifier: GPL-2.0 */
/* When a list is next downloaded. No clock and no disk: just the arithmetic. */
#ifndef SERVICE_SCHEDULE_H
#define SERVICE_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SCHEDULE_JITTER_STEPS 1000

/**
 * struct attempt - the last attempt to download a list
 * @time: when it ended, or 0 if there was none
 * @failures: in a row, this one included; 0 after a success
 * @answered: a server was reached, so trying again costs the publisher
 * @retry_after: seconds, as the server asked
 * @jitter: random, below SCHEDULE_JITTER_STEPS
 */
struct attempt {
	time_t time;
	uint32_t failures;
	bool answered;
	uint64_t retry_after;
	uint32_t jitter;
};

/* At most @now if the list is due, and 0 for never. */
time_t schedule_next(const struct attempt *last, uint32_t refresh, time_t now);

#endif
