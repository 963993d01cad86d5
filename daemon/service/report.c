// SPDX-License-Identifier: GPL-2.0
#include "service/report.h"

#include <sys/param.h>

#include "config/describe.h"
#include "keys/escape.h"
#include "service/diff.h"
#include "service/ledger.h"
#include "service/problems.h"
#include "service/protocol.h"
#include "service/task.h"

json_t *report_text(const char *text)
{
	return json_string(escaped(text));
}

json_t *report_key(const struct bloomgate_key *key)
{
	char text[ESCAPED_MAX];
	struct range range;

	if (key->type == BLOOMGATE_KEY_NAME)
		return json_string(escape_text(
			text, sizeof(text), (const char *)(uintptr_t)key->name,
			key->length));
	range_from_key(&range, key);
	range_format(&range, text);
	return json_string(text);
}

json_t *report_policy(const struct config_set *set, bool incomplete)
{
	json_t *policy = config_describe_set(set);

	json_object_set_new(policy, "incomplete", json_boolean(incomplete));
	return policy;
}

static json_t *report_notes(const struct list_state *list)
{
	json_t *notes = json_array();

	json_array_extend(notes, json_object_get(list->reading, "rejects"));
	if (list->finding[0])
		json_array_append_new(notes, report_text(list->finding));
	return notes;
}

static void add_error(json_t *report, const char *error, time_t since)
{
	if (!error[0])
		return;
	json_object_set_new(report, "error", json_string(error));
	json_object_set_new(report, "failing_since", json_integer(since));
}

json_t *report_list(const struct state *state, size_t index)
{
	const struct config_list *config = &state->config->lists[index];
	const struct list_state *list = &state->lists[index];
	time_t next = config->refresh ? list->attempted + config->refresh : 0;
	time_t loaded = list->loaded;
	struct ledger ledger = {};
	json_t *report;

	if (config->downloaded) {
		ledger_get(config, &ledger);
		next = ledger_next(config, &ledger);
		if (!list->error[0])
			loaded = ledger.succeeded ?: loaded;
	}
	report = json_pack("{ss sb sI sI sI sI so}", "name", config->name,
			   "downloaded", config->downloaded, "entries",
			   protocol_number(list->reading, "entries"),
			   "rejected",
			   protocol_number(list->reading, "rejected"), "loaded",
			   (json_int_t)loaded, "next_refresh", (json_int_t)next,
			   "notes", report_notes(list));
	add_error(report, list->error, list->failing_since);
	add_error(report, ledger.error, ledger.failing_since);
	return report;
}

json_t *report_bare_list(const char *name)
{
	return json_pack("{ss sb si si si si s[]}", "name", name, "downloaded",
			 false, "entries", 0, "rejected", 0, "loaded", 0,
			 "next_refresh", 0, "notes");
}

json_t *report_problems(const struct state *state)
{
	json_t *problems = json_array();

	problems_append(problems);
	for (size_t i = 0; i < state->config->set_count; i++)
		if (state->sets[i].problem[0])
			json_array_append_new(
				problems, report_text(state->sets[i].problem));
	return problems;
}

static json_t *report_set(const char *name, uint64_t entries, json_t *lists)
{
	return json_pack("{ss sI so}", "name", name, "entries",
			 (json_int_t)entries, "lists", lists);
}

json_t *report_load(const struct state *state, json_t *diffs, bool only_diffs)
{
	const struct config *config = state->config;
	json_t *sets = json_array();

	for (size_t i = 0; i < config->set_count; i++) {
		const struct config_set *set = &config->sets[i];
		json_t *lists = json_array();

		for (size_t j = 0; j < set->list_count; j++) {
			const size_t index = set->lists[j];
			json_t *diff = json_object_get(
				diffs, config->lists[index].name);
			json_t *list;

			if (only_diffs && !diff)
				continue;
			list = report_list(state, index);
			json_object_update(list, diff);
			json_array_append_new(lists, list);
		}
		if (only_diffs && !json_array_size(lists))
			json_decref(lists);
		else
			json_array_append_new(sets,
					      report_set(set->name,
							 state->sets[i].entries,
							 lists));
	}
	return json_pack("{so so}", "sets", sets, "problems",
			 report_problems(state));
}

void report_times(json_t *report, bool dry_run, int64_t trial_left,
		  int64_t started)
{
	json_object_update_new(
		report,
		json_pack("{sb sI sI}", "dry_run", dry_run, "trial_seconds",
			  (json_int_t)howmany(trial_left, MSEC_PER_SEC),
			  "milliseconds", (json_int_t)(task_now() - started)));
}

static json_t *find_lists(json_t *report, const char *name)
{
	json_t *sets = json_object_get(report, "sets"), *set;
	json_auto_t *wanted = json_string(name);
	size_t index;

	json_array_foreach(sets, index, set)
		if (json_equal(json_object_get(set, "name"), wanted))
			return json_object_get(set, "lists");
	json_array_append_new(sets, report_set(name, 0, json_array()));
	return json_object_get(json_array_get(sets, index), "lists");
}

void report_gone(json_t *report, const struct state *old, size_t index)
{
	const struct config_list *list = &old->config->lists[index];
	struct copy *copy = old->lists[index].copy;
	const struct keys *keys = copy ? copy_use(copy) : NULL;
	json_t *gone = report_bare_list(list->name);

	json_object_set_new(gone, "gone", json_true());
	json_object_update_new(gone, diff_describe(keys, NULL));
	if (keys)
		copy_done(copy);
	json_array_append_new(
		find_lists(report, old->config->sets[list->set].name), gone);
}
