// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>

#include "pause.h"

atomic64_t bg_pause_deadline __read_mostly;

void bg_pause(u32 seconds)
{
	atomic64_set(&bg_pause_deadline, bg_deadline_in(seconds));
}

void bg_resume(void)
{
	atomic64_set(&bg_pause_deadline, 0);
}
