/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set that a reload has defined and is filling. Nothing that userspace sent
 * gets past here unchecked, and nothing here is seen before the commit.
 */
#ifndef BG_DRAFT_H
#define BG_DRAFT_H

#include "ruleset.h"

struct bg_draft {
	struct bg_set set;
	const struct bg_set *before; /* its namesake in force, if of its kind */
	bool has_new_snapshot;
	struct bg_pile piles[BG_PILES];

	/* A bloom set that keeps its bits gathers more in a copy of them. */
	struct bloomgate_bloom shape;
	struct bg_bloom *copy;
	u64 keys_when_copied;
};

struct bg_draft *bg_draft_new(const struct bg_ruleset *in_force,
			      struct genl_info *info);
int bg_draft_build(struct bg_draft *draft, struct netlink_ext_ack *extack);
void bg_draft_merge_bloom(struct bg_draft *draft);
struct bg_bloom *bg_draft_bloom(struct bg_draft *draft);
void bg_draft_free(struct bg_draft *draft, bool published);

#endif /* BG_DRAFT_H */
