/* SPDX-License-Identifier: GPL-2.0 */
/* The daemon's knowledge as the JSON of protocol.h. All give new references. */
#ifndef SERVICE_REPORT_H
#define SERVICE_REPORT_H

#include "service/state.h"

/* A string for anybody's @text, escaped. */
json_t *report_text(const char *text);
json_t *report_key(const struct bloomgate_key *key);

json_t *report_policy(const struct config_set *set, bool incomplete);
/* A LIST without its traffic. */
json_t *report_list(const struct state *state, size_t list);
/* The same for a list of which nothing is known but its name. */
json_t *report_bare_list(const char *name);
/* What is wrong with the daemon, or with the sets of @state. */
json_t *report_problems(const struct state *state);

/*
 * A REPORT without its times. @diffs has "added" and "removed" by list name;
 * with @only_diffs, other lists are left out.
 */
json_t *report_load(const struct state *state, json_t *diffs, bool only_diffs);
/* @trial_left is in milliseconds, and @started by task_now(). */
void report_times(json_t *report, bool dry_run, int64_t trial_left,
		  int64_t started);
/* Adds to @report a list of @old that the new config lacks. */
void report_gone(json_t *report, const struct state *old, size_t list);

#endif
