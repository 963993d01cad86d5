// SPDX-License-Identifier: GPL-2.0
#include "service/reload.h"

#include <malloc.h>
#include <sys/param.h>

#include "config/units.h"
#include "service/bans.h"
#include "service/denied.h"
#include "service/gather.h"
#include "service/keep.h"
#include "service/problems.h"
#include "service/report.h"
#include "service/task.h"

#define RETRY_MSECS 5000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct state *before_trial;
static _Atomic int64_t trial_ends;
static atomic_bool unkept;
static int64_t retry_at; /* for loads that nobody waits for */

void reload_keep(void)
{
	struct failure failure;
	struct state *state;

	if (!unkept)
		return;
	LOCKED(&lock);
	state = state_current();
	if (unkept && !before_trial)
		unkept = keep_state(state, true, &failure);
	state_put(state);
	malloc_trim(0);
}

static void *keep_later(void *context)
{
	reload_keep();
	return context;
}

static void log_lists(const struct load *load)
{
	const struct state *next = load->next;

	for (size_t i = 0; i < next->config->list_count; i++) {
		const struct config_list *list = &next->config->lists[i];
		const struct list_state *new = &next->lists[i];
		const struct list_state *old =
			state_find_list(load->base, list->name);

		if (new->error[0] && !(old && !strcmp(old->error, new->error)))
			log_say(LOG_WARNING, "list %s: %s", list->name,
				new->error);
		if (new->finding[0] &&
		    !(old && !strcmp(old->finding, new->finding)))
			log_say(LOG_NOTICE, "list %s: %s", list->name,
				new->finding);
	}
}

static void take_effect(struct load *load)
{
	struct failure failure;
	int err = 0;

	state_publish(load->next);
	log_lists(load);
	if (!kernel_is_attached(&load->kernel))
		err = bans_attach(&load->kernel, &failure);
	else if (load->force)
		bans_resync(); /* a deleted set's bans go without events */
	if (!problem_report(PROBLEM_LOAD, err, &failure))
		kernel_mark_attached(&load->kernel);
	denied_touch();
	denied_sync(&failure);
}

static json_t *make_report(const struct load *load, int64_t started)
{
	const struct config *config = load->next->config;
	json_auto_t *diffs = json_object();
	json_t *report;

	for (size_t i = 0; i < config->list_count; i++)
		if (load->inputs[i].diff ||
		    (load->list && load->inputs[i].reread))
			json_object_set_new(diffs, config->lists[i].name,
					    json_incref(load->inputs[i].diff) ?:
						    json_object());
	report = report_load(load->next, diffs, load->list);
	for (size_t i = 0; load->dry_run && i < load->base->config->list_count;
	     i++)
		if (!config_find_list(config,
				      load->base->config->lists[i].name))
			report_gone(report, load->base, i);
	json_array_extend(json_object_get(report, "problems"),
			  load->objections);
	report_times(report, load->dry_run, reload_trial_left(), started);
	return report;
}

/* Large copies are written after the answer, so that nobody waits for them. */
static void keep_soon(void)
{
	struct state *state = state_current();
	struct failure failure;

	unkept = true;
	if (!before_trial)
		keep_state(state, false, &failure);
	state_put(state);
	task_start(keep_later, NULL);
}

/* With the lock held. @then runs once the load is live, before it is kept. */
static int run(struct load *load, void (*then)(const struct load *load),
	       json_t **report)
{
	const int64_t started = task_now();
	int err = load_run(load);

	if (!err && !load->dry_run) {
		take_effect(load);
		if (then)
			then(load);
		keep_soon();
	}
	if (!err && report)
		*report = make_report(load, started);
	load_release(load);
	return err;
}

/* Loads the config of @base again. */
static int run_again(struct state *base, struct load *load,
		     void (*then)(const struct load *load), json_t **report)
{
	int err;

	load->base = base;
	load->next = state_new(base->text, load->failure);
	if (!load->next)
		return -ENOMEM;
	err = run(load, then, report);
	state_put(load->next);
	return err;
}

static int run_current(struct load *load, json_t **report)
{
	struct state *current = state_current();
	int err = run_again(current, load, NULL, report);

	state_put(current);
	return err;
}

static void forget_trial(void)
{
	state_put(before_trial);
	before_trial = NULL;
	trial_ends = 0;
}

static int close_trial(struct failure *failure)
{
	forget_trial();
	return keep_unmark_trial(failure);
}

static void config_is_live(const struct load *load)
{
	uint32_t seconds = load->client ? load->client->request.trial_seconds :
					  0;
	struct failure failure;

	problem_report(PROBLEM_CONFIG, 0, NULL);
	if (!seconds) {
		close_trial(&failure);
		log_say(LOG_INFO, "loaded the config and its lists");
		return;
	}
	before_trial = before_trial ?: state_get(load->base);
	trial_ends = task_now() + seconds * MSEC_PER_SEC;
	log_say(LOG_NOTICE, "trying the config and its lists for %s",
		units_duration(seconds).text);
}

/* A crash during the try must find all that it needs to go back. */
static int prepare_trial(const struct state *current, struct failure *failure)
{
	if (before_trial)
		return 0;
	return keep_state(current, true, failure) ?: keep_mark_trial(failure);
}

int reload_config(struct state *next, struct client *client, json_t **report,
		  struct failure *failure)
{
	static const struct request plain;
	const struct request *request = client ? &client->request : &plain;
	struct failure ignored;
	int err = 0;
	LOCKED(&lock);
	const bool was_marked = keep_has_trial();
	struct load load = {
		.next = next,
		.base = state_current(),
		.strict = true,
		.force = request->force,
		.dry_run = request->dry_run,
		.client = client,
		.failure = failure,
	};

	if (request->trial_seconds && !request->dry_run)
		err = prepare_trial(load.base, failure);
	err = err ?: run(&load, config_is_live, report);
	if (err && !was_marked)
		keep_unmark_trial(&ignored);
	state_put(load.base);
	return err;
}

int reload_first(struct state *next, bool strict, bool from_copies,
		 struct failure *failure)
{
	struct load load = {
		.next = next,
		.scope = from_copies ? LOAD_COPIES : LOAD_EVERYTHING,
		.strict = strict,
		.force = from_copies,
		.failure = failure,
	};
	LOCKED(&lock);

	return run(&load, NULL, NULL);
}

int reload_list(const char *list, struct client *client, json_t **report)
{
	struct load load = {
		.scope = LOAD_CHANGES,
		.list = list,
		.client = client,
		.failure = &client->failure,
	};
	LOCKED(&lock);

	return run_current(&load, report);
}

int reload_bloom(const char *set, struct client *client, json_t **report,
		 struct failure *failure)
{
	struct load load = {
		.scope = LOAD_CHANGES,
		.rebuild = set,
		.client = client,
		.failure = failure,
	};
	LOCKED(&lock);

	return run_current(&load, report);
}

static int run_unattended(enum load_scope scope, struct failure *failure)
{
	struct load load = { .scope = scope, .failure = failure };
	int err = run_current(&load, NULL);

	retry_at = err ? task_now() + RETRY_MSECS : 0;
	return err ? problem_report(PROBLEM_LOAD, err, failure) : 0;
}

static bool has_stale_list(void)
{
	struct state *state = state_current();
	bool stale = false;

	for (size_t i = 0; !stale && i < state->config->list_count; i++)
		stale = gather_is_stale(state, i);
	state_put(state);
	return stale;
}

void reload_changes(void)
{
	struct failure failure;

	if (!has_stale_list())
		return;
	LOCKED(&lock);
	if (has_stale_list() && task_now() >= retry_at)
		run_unattended(LOAD_CHANGES, &failure);
}

void reload_host(void)
{
	struct failure failure;
	struct state *state;
	struct host host;
	LOCKED(&lock);

	if (host_read(&host))
		return;
	state = state_current();
	if (!host_equal(&host, &state->host))
		run_unattended(LOAD_CHANGES, &failure);
	state_put(state);
	host_free(&host);
}

/* 1 if the module is there and attached, 0 if it is new. */
static int look_for_module(struct failure *failure)
{
	struct kernel kernel;
	int found = kernel_open_device(&kernel, failure) ?:
			    kernel_is_attached(&kernel);

	kernel_close(&kernel);
	return found;
}

int reload_attach(struct failure *failure)
{
	int found = look_for_module(failure);

	if (found)
		return MIN(found, 0);
	LOCKED(&lock);
	found = look_for_module(failure);
	if (found)
		return MIN(found, 0);
	log_say(LOG_NOTICE, "the module is new: restoring its sets and bans");
	return run_unattended(LOAD_COPIES, failure);
}

int64_t reload_trial_left(void)
{
	const int64_t ends = trial_ends;

	return ends ? MAX(ends - task_now(), 1) : 0;
}

int reload_confirm(struct failure *failure)
{
	struct state *state;
	int err;
	LOCKED(&lock);

	if (!before_trial)
		return fail_with(
			failure, -ENOENT,
			"there is nothing to confirm: no `reload --try` is open, or its time ran out");
	log_say(LOG_NOTICE, "the try is confirmed");
	state = state_current();
	err = close_trial(failure) ?: keep_state(state, true, failure);
	state_put(state);
	return err;
}

/* The mark stays, or the next start would enforce the files that were tried. */
static void trial_is_undone(const struct load *load)
{
	(void)load;
	forget_trial();
	keep_report_undone();
}

void reload_end_trial(bool now)
{
	struct failure failure;
	struct load load = {
		.scope = LOAD_COPIES,
		.force = true,
		.failure = &failure,
	};
	struct state *before;

	if (!reload_trial_left() || (!now && reload_trial_left() > 1))
		return;
	LOCKED(&lock);
	if (!before_trial || (!now && reload_trial_left() > 1))
		return;
	before = state_get(before_trial);
	if (run_again(before, &load, trial_is_undone, NULL)) {
		problem_report(PROBLEM_LOAD, -EIO, &failure);
		trial_ends = task_now() + MSEC_PER_SEC;
	}
	state_put(before);
}
