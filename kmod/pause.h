/* SPDX-License-Identifier: GPL-2.0 */
/* While enforcement is paused, sets still answer queries and take changes. */
#ifndef BG_PAUSE_H
#define BG_PAUSE_H

#include <linux/atomic.h>

#include "deadline.h"

extern atomic64_t bg_pause_deadline;

void bg_pause_init(void);
void bg_pause(u32 seconds);
void bg_resume(void);

static inline bool bg_is_paused(void)
{
	return !bg_deadline_passed(atomic64_read(&bg_pause_deadline));
}

#endif /* BG_PAUSE_H */
