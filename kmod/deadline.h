/* SPDX-License-Identifier: GPL-2.0 */
/* Deadlines run on boot time, which counts suspend and ignores clock steps. */
#ifndef BG_DEADLINE_H
#define BG_DEADLINE_H

#include <linux/ktime.h>
#include <linux/math64.h>

#define BG_NEVER U64_MAX

/* Zero seconds mean no end, as everywhere in the ABI. */
static inline u64 bg_deadline_in(u32 seconds)
{
	if (!seconds)
		return BG_NEVER;
	return ktime_get_coarse_boottime_ns() + (u64)seconds * NSEC_PER_SEC;
}

/* A deadline of 0 has always passed. Neither it nor BG_NEVER reads a clock. */
static inline bool bg_deadline_passed(u64 deadline)
{
	return !deadline || (deadline != BG_NEVER &&
			     deadline <= ktime_get_coarse_boottime_ns());
}

/* In units of @unit_ns, rounded up; 0 only for BG_NEVER. */
static inline u64 bg_deadline_left(u64 deadline, u32 unit_ns)
{
	u64 now = ktime_get_coarse_boottime_ns();

	if (deadline == BG_NEVER)
		return 0;
	return deadline > now ? DIV_ROUND_UP_ULL(deadline - now, unit_ns) : 1;
}

#endif /* BG_DEADLINE_H */
