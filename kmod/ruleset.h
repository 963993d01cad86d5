/* SPDX-License-Identifier: GPL-2.0 */
/* All the sets in force. A reload replaces them by swapping one pointer. */
#ifndef BG_RULESET_H
#define BG_RULESET_H

#include "main.h"
#include "set.h"

/*
 * The sets lie in the order in which a packet meets them: those that count,
 * mark and drop, then those that allow, then those that packets never see.
 * Queries go by precedence instead.
 */
struct bg_ruleset {
	const struct bg_set *allowing, *idle, *end;
	const struct bg_set *block, *users; /* where keys go by default */
	u32 generation;
	const struct bg_set *by_precedence[BLOOMGATE_MAX_SETS];
	struct bg_set sets[];
};

extern struct bg_ruleset __rcu *bg_ruleset;
extern atomic64_t bg_pause_deadline;

int bg_ruleset_init(void);
void bg_ruleset_exit(void);

struct bg_ruleset *bg_ruleset_new(const struct bg_set *const *sets,
				  unsigned int count);
void bg_ruleset_free(struct bg_ruleset *ruleset, const struct bg_ruleset *keep);
bool bg_ruleset_is_builtin(const char *name);
const struct bg_set *bg_ruleset_find(const struct bg_ruleset *ruleset,
				     const char *name);
bool bg_ruleset_enforces(const struct bg_set *set);

/* Under RCU or bg_lock. */
static inline const struct bg_ruleset *bg_ruleset_get(void)
{
	return rcu_dereference_check(bg_ruleset, lockdep_is_held(&bg_lock));
}

/* While enforcement is paused, sets still answer queries and take changes. */
static inline bool bg_is_paused(void)
{
	return !bg_deadline_passed(atomic64_read(&bg_pause_deadline));
}

#endif /* BG_RULESET_H */
