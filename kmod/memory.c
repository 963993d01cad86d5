// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "filter/env.h"
#include "memory.h"

/* Userspace picks these sizes, so a shortage is its error, not an emergency. */
#define TABLE_GFP \
	(GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

/* Neither vmalloc nor a run of small allocations leaves the OOM killer asleep. */
bool bg_memory_is_short(size_t bytes)
{
	return bytes > PAGE_SIZE &&
	       bytes / PAGE_SIZE > si_mem_available() / 4 * 3;
}

void *bg_table_alloc(size_t bytes)
{
	if (bg_memory_is_short(bytes))
		return NULL;
	/* kvmalloc would round these up, to as much as twice their size. */
	if (bytes > 2 * PAGE_SIZE && bytes < BG_HUGE_TABLE)
		return __vmalloc(bytes, TABLE_GFP);
	return kvmalloc(bytes, TABLE_GFP);
}
