/* SPDX-License-Identifier: GPL-2.0 OR LGPL-2.1-or-later */
/*
 * All that the filter takes from its surroundings. It keeps no kernel state,
 * so programs compile it too: the tests, and PAM while the module is absent.
 */
#ifndef BG_FILTER_ENV_H
#define BG_FILTER_ENV_H

#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../compat.h"
#else
#include "user.h"
#endif

#include "../../uapi/bloomgate_netlink.h"

/* What a table answers for a key that it does not hold. */
#define BG_NO_LABEL 0xff

/* From this size on, rounding up to huge pages wastes little. */
#define BG_HUGE_TABLE (8U << 20)

/* Zeroed memory or NULL; release it with kvfree(). */
void *bg_table_alloc(size_t bytes);

/* Called with a loop's counter, so that millions of rounds hog no CPU. */
static inline void bg_yield(size_t round)
{
	if (round % 4096 == 4095)
		cond_resched();
}

#endif /* BG_FILTER_ENV_H */
