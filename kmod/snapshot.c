// SPDX-License-Identifier: GPL-2.0
#include <linux/percpu.h>

#include "snapshot.h"

static struct bloomgate_traffic __percpu *
traffic_of(const struct bg_snapshot *snapshot, const char *list)
{
	u32 i;

	for (i = 0; snapshot && i < snapshot->nr_lists; i++)
		if (!strcmp(snapshot->lists[i].name, list))
			return snapshot->lists[i].traffic;
	return NULL;
}

/*
 * Names the lists, which share the counters of their namesakes in @before.
 * @snapshot starts zeroed. Release it even if this fails.
 */
int bg_snapshot_init(struct bg_snapshot *snapshot,
		     const struct bg_list_name *names, u32 nr_lists,
		     const struct bg_snapshot *before)
{
	u32 i;

	/* One spare, so that even an empty array has an address of its own. */
	snapshot->lists =
		bg_table_alloc((nr_lists + 1) * sizeof(struct bg_list));
	if (!snapshot->lists)
		return -ENOMEM;
	for (i = 0; i < nr_lists; i++) {
		struct bg_list *list = &snapshot->lists[i];

		if (traffic_of(snapshot, names[i].text))
			return -EINVAL;
		strscpy(list->name, names[i].text, sizeof(list->name));
		list->traffic = traffic_of(before, list->name);
		if (!list->traffic)
			list->traffic = alloc_percpu(struct bloomgate_traffic);
		if (!list->traffic)
			return -ENOMEM;
		snapshot->nr_lists++;
	}
	return 0;
}

/* Takes the records that it keeps out of @piles. */
int bg_snapshot_build(struct bg_snapshot *snapshot, u8 set_type,
		      struct bg_pile *piles)
{
	const struct bg_pile *ipv4 = &piles[BG_PILE_IPV4];
	const struct bg_pile *ipv6 = &piles[BG_PILE_IPV6];
	struct bg_pile *names = &piles[BG_PILE_NAMES];
	int err;

	snapshot->entries = ipv4->count + ipv6->count + names->count;
	if (set_type == BLOOMGATE_TYPE_NAME) {
		err = bg_names_build(&snapshot->names, names->records,
				     names->bytes, names->count);
		names->records = NULL;
		return err;
	}
	if (bg_ranges4_build(&snapshot->ipv4, ipv4->records, ipv4->count))
		return -ENOMEM;
	return bg_ranges6_build(&snapshot->ipv6, ipv6->records, ipv6->count);
}

/* Frees all that it does not share with @keep, which may be NULL. */
void bg_snapshot_release(struct bg_snapshot *snapshot,
			 const struct bg_snapshot *keep)
{
	u32 i;

	if (keep && keep->lists == snapshot->lists)
		return;
	for (i = 0; i < snapshot->nr_lists; i++) {
		const struct bg_list *list = &snapshot->lists[i];

		if (list->traffic != traffic_of(keep, list->name))
			free_percpu(list->traffic);
	}
	kvfree(snapshot->lists);
	bg_ranges4_destroy(&snapshot->ipv4);
	bg_ranges6_destroy(&snapshot->ipv6);
	bg_names_destroy(&snapshot->names);
}
