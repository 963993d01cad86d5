// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "filter_env.h"
#include "kmod/filter/hash.h"

#define HUGE_PAGE (2U << 20)

u64 filter_seed = 1;
int filter_fail_nth;

u64 get_random_u64(void)
{
	filter_seed += 0x9e3779b97f4a7c15ULL;
	return bg_hash_mix(filter_seed);
}

/* Large tables get huge pages, as they do in the kernel. */
void *bg_table_alloc(size_t bytes)
{
	bool huge = bytes >= BG_HUGE_TABLE;
	void *table;

	if (filter_fail_nth > 0 && !--filter_fail_nth)
		return NULL;
	if (posix_memalign(&table, huge ? HUGE_PAGE : 64, bytes))
		return NULL;
	if (huge)
		madvise(table, bytes, MADV_HUGEPAGE);
	return memset(table, 0, bytes);
}
