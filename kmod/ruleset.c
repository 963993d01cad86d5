// SPDX-License-Identifier: GPL-2.0
#include <linux/moduleparam.h>

#include "ruleset.h"

struct bg_ruleset __rcu *bg_ruleset __read_mostly;
atomic64_t bg_pause_deadline __read_mostly;

static bool paused;
module_param(paused, bool, 0);
MODULE_PARM_DESC(paused, "Enforce nothing until resumed");

/* In the order of their places. */
static const struct {
	const char *name;
	u8 type, action;
} builtins[] = {
	{ "block", BLOOMGATE_TYPE_ADDRESS, BLOOMGATE_ACTION_DROP },
	{ "allow", BLOOMGATE_TYPE_ADDRESS, BLOOMGATE_ACTION_ALLOW },
	{ "users", BLOOMGATE_TYPE_NAME, BLOOMGATE_ACTION_DROP },
};

/* Drops come last, so that a dry run counts the same wherever it is defined. */
enum place {
	COUNTING,
	MARKING,
	DROPPING,
	ALLOWING,
	IDLE,
	PLACES
};

enum precedence {
	ALLOWS,
	DROPS,
	INFORMS,
	PRECEDENCES
};

static bool is_unlisted(const struct bg_set *set)
{
	return set->flags & BLOOMGATE_SET_UNLISTED;
}

static enum place place_of(const struct bg_set *set)
{
	static const enum place by_action[] = {
		[BLOOMGATE_ACTION_COUNT] = COUNTING,
		[BLOOMGATE_ACTION_MARK] = MARKING,
		[BLOOMGATE_ACTION_DROP] = DROPPING,
		[BLOOMGATE_ACTION_ALLOW] = ALLOWING,
		[BLOOMGATE_ACTION_NONE] = IDLE,
	};

	if (set->type == BLOOMGATE_TYPE_NAME ||
	    (is_unlisted(set) && set->flags & BLOOMGATE_SET_INCOMPLETE))
		return IDLE;
	return by_action[set->action];
}

static enum precedence precedence_of(const struct bg_set *set)
{
	if (set->action == BLOOMGATE_ACTION_ALLOW &&
	    set->directions & BLOOMGATE_IN && !bg_scope_is_limited(&set->scope))
		return ALLOWS;
	if (set->action == BLOOMGATE_ACTION_DROP && !is_unlisted(set))
		return DROPS;
	return INFORMS;
}

/* Of a ruleset whose sets are in their places. */
static void index_sets(struct bg_ruleset *ruleset)
{
	const struct bg_set *set, **next = ruleset->by_precedence;
	enum precedence precedence;

	ruleset->allowing = ruleset->sets;
	ruleset->idle = ruleset->sets;
	for (set = ruleset->sets; set < ruleset->end; set++) {
		ruleset->allowing += place_of(set) < ALLOWING;
		ruleset->idle += place_of(set) < IDLE;
	}
	for (precedence = 0; precedence < PRECEDENCES; precedence++)
		for (set = ruleset->sets; set < ruleset->end; set++)
			if (precedence_of(set) == precedence)
				*next++ = set;
	ruleset->block = bg_ruleset_find(ruleset, "block");
	ruleset->users = bg_ruleset_find(ruleset, "users");
}

/* Copies @sets, which goes on to own what they point to once it is published. */
struct bg_ruleset *bg_ruleset_new(const struct bg_set *const *sets,
				  unsigned int count)
{
	struct bg_ruleset *ruleset;
	struct bg_set *next;
	enum place place;
	unsigned int i;

	ruleset = bg_table_alloc(struct_size(ruleset, sets, count));
	if (!ruleset)
		return NULL;
	next = ruleset->sets;
	for (place = 0; place < PLACES; place++) {
		for (i = 0; i < count; i++) {
			if (place_of(sets[i]) != place)
				continue;
			*next = *sets[i];
			next->unscreened = next->bloom || is_unlisted(next);
			next++;
		}
	}
	ruleset->end = next;
	index_sets(ruleset);
	return ruleset;
}

/* Frees all that it does not share with @keep, which may be NULL. */
void bg_ruleset_free(struct bg_ruleset *ruleset, const struct bg_ruleset *keep)
{
	struct bg_set *set;

	for (set = ruleset->sets; set < ruleset->end; set++)
		bg_set_release(set,
			       keep ? bg_ruleset_find(keep, set->name) : NULL);
	kvfree(ruleset);
}

bool bg_ruleset_is_builtin(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(builtins); i++)
		if (!strcmp(builtins[i].name, name))
			return true;
	return false;
}

const struct bg_set *bg_ruleset_find(const struct bg_ruleset *ruleset,
				     const char *name)
{
	const struct bg_set *set;

	for (set = ruleset->sets; set < ruleset->end; set++)
		if (!strcmp(set->name, name))
			return set;
	return NULL;
}

/* Does a query with BLOOMGATE_F_ENFORCED ask this set? */
bool bg_ruleset_enforces(const struct bg_set *set)
{
	return precedence_of(set) != INFORMS && !bg_is_paused();
}

int __init bg_ruleset_init(void)
{
	struct bg_ruleset *ruleset;
	struct bg_pile nothing[BG_PILES] = {};
	unsigned int i;

	ruleset = bg_table_alloc(
		struct_size(ruleset, sets, ARRAY_SIZE(builtins)));
	if (!ruleset)
		return -ENOMEM;
	ruleset->end = &ruleset->sets[ARRAY_SIZE(builtins)];
	ruleset->generation = 1;
	for (i = 0; i < ARRAY_SIZE(builtins); i++) {
		struct bg_set *set = &ruleset->sets[i];

		if (bg_set_init(set, builtins[i].name, builtins[i].type,
				builtins[i].action, true, NULL) ||
		    bg_snapshot_init(&set->snapshot, NULL, 0, NULL) ||
		    bg_snapshot_build(&set->snapshot, set->type, nothing)) {
			bg_ruleset_free(ruleset, NULL);
			return -ENOMEM;
		}
	}
	index_sets(ruleset);
	atomic64_set(&bg_pause_deadline, paused ? BG_NEVER : 0);
	RCU_INIT_POINTER(bg_ruleset, ruleset);
	return 0;
}

void bg_ruleset_exit(void)
{
	bg_ruleset_free(rcu_dereference_raw(bg_ruleset), NULL);
	/* Retired ban tables call back into this module. */
	rcu_barrier();
}
