// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "filter/env.h"

/* Userspace picks these sizes, so a shortage is its error, not an emergency. */
#define TABLE_GFP \
	(GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

/* Up to here memory is taken even when it is short: a ban may be the cure. */
#define ASSURED_BYTES SZ_128K

void *bg_table_alloc(size_t bytes)
{
	/* vmalloc would wake the OOM killer before it failed. */
	if (bytes > ASSURED_BYTES &&
	    bytes / PAGE_SIZE > si_mem_available() / 4 * 3)
		return NULL;
	/* kvmalloc would round these up, to as much as twice their size. */
	if (bytes > 2 * PAGE_SIZE && bytes < BG_HUGE_TABLE)
		return __vmalloc(bytes, TABLE_GFP);
	return kvmalloc(bytes, TABLE_GFP);
}
