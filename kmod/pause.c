// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/moduleparam.h>

#include "pause.h"

atomic64_t bg_pause_deadline __read_mostly;

static bool paused;
module_param(paused, bool, 0);
MODULE_PARM_DESC(paused, "Enforce nothing until resumed");

void __init bg_pause_init(void)
{
	if (paused)
		bg_pause(0);
}

void bg_pause(u32 seconds)
{
	atomic64_set(&bg_pause_deadline, bg_deadline_in(seconds));
}

void bg_resume(void)
{
	atomic64_set(&bg_pause_deadline, 0);
}
