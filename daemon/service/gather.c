// SPDX-License-Identifier: GPL-2.0
#include "service/gather.h"

#include <stdlib.h>

#include "service/diff.h"
#include "service/ledger.h"
#include "service/sources.h"
#include "service/task.h"

struct gathering {
	struct load *load;
	atomic_size_t taken;
	atomic_size_t done;
	pthread_mutex_t lock;
	int err;
};

bool gather_is_stale(const struct state *state, size_t index)
{
	const struct config_list *list = &state->config->lists[index];
	const struct list_state *known = &state->lists[index];
	const time_t now = time(NULL);
	struct ledger ledger;

	if (!list->downloaded)
		return list->refresh &&
		       (known->attempted > now ||
			now - known->attempted >= list->refresh);
	ledger_get(list, &ledger);
	return ledger.serial != known->download;
}

/* Starts a list from what is in force, or else from its saved copy. */
static void inherit(struct load *load, size_t index)
{
	const struct config *config = load->next->config;
	const struct config_list *list = &config->lists[index];
	const struct list_state *old = state_find_list(load->base, list->name);
	struct list_state *new = &load->next->lists[index];
	bool bloom = config->sets[list->set].bloom;

	if (old &&
	    (!old->copy || (!bloom && copy_suits(old->copy, config, list)))) {
		*new = *old;
		copy_get(new->copy);
		json_incref(new->reading);
	} else if (!bloom) {
		new->copy =
			copy_find(config, list, &new->reading, &new->loaded);
		new->attempted = new->loaded;
	}
}

static void choose(struct load *load, size_t index)
{
	const struct config_list *list = &load->next->config->lists[index];
	struct input *input = &load->inputs[index];
	struct ledger ledger;

	inherit(load, index);
	input->reread = load->scope == LOAD_EVERYTHING ||
			(load->list && !strcmp(load->list, list->name)) ||
			(load->rebuild &&
			 !strcmp(load->rebuild,
				 load->next->config->sets[list->set].name)) ||
			gather_is_stale(load->next, index);
	if (input->reread && list->downloaded) {
		ledger_get(list, &ledger);
		load->next->lists[index].download = ledger.serial;
	}
	load->resend[list->set] |= input->reread;
}

static int keep_result(struct load *load, size_t index,
		       struct reader_result *result)
{
	const struct config *config = load->next->config;
	struct list_state *list = &load->next->lists[index];
	const struct keys *old = NULL;

	if (load->dry_run || load->list) {
		old = list->copy ? copy_use(list->copy) : NULL;
		load->inputs[index].diff = diff_describe(old, &result->keys);
	}
	if (old)
		copy_done(list->copy);
	copy_put(list->copy);
	state_list_read(list, &result->report);
	list->copy = copy_new(config, &config->lists[index], &result->keys,
			      list->reading);
	return list->copy ? 0 : -ENOMEM;
}

/* A list that fails is noted as such; only -EINVAL and -ENOMEM fail the load. */
static int read_list(struct load *load, size_t index, struct reader **reader)
{
	const struct config *config = load->next->config;
	const struct config_list *list = &config->lists[index];
	struct list_state *state = &load->next->lists[index];
	struct reader_result result = {};
	struct sources sources;
	int err = 0;

	if (sources_open(config, list, &sources)) {
		state_list_failed(state, sources.plan.error);
	} else if (sources_read(reader, &sources.plan.reader, &result)) {
		state_list_failed(state, result.report.error);
	} else if (result.report.rejected && !list->downloaded &&
		   plan_is_strict(config, list)) {
		state_list_failed(state, result.report.rejects[0]);
		err = load->strict ? -EINVAL : 0;
	} else {
		err = keep_result(load, index, &result);
	}
	reader_result_free(&result);
	sources_close(&sources);
	return err;
}

static int protect(struct load *load, size_t index)
{
	const struct config *config = load->next->config;
	const struct config_list *list = &config->lists[index];
	struct list_state *state = &load->next->lists[index];
	struct input *input = &load->inputs[index];
	struct plan_findings findings = {};

	input->keys = plan_protect(&config->sets[list->set], list,
				   &load->next->host, input->copied,
				   &input->scratch, &findings);
	if (!plan_describe(&findings, state->finding))
		state->finding[0] = '\0';
	plan_findings_free(&findings);
	return input->keys ? 0 : -ENOMEM;
}

static bool use_copy(struct list_state *list, struct input *input)
{
	input->copied = list->copy ? copy_use(list->copy) : NULL;
	if (input->copied)
		return true;
	copy_put(list->copy);
	json_decref(list->reading);
	list->copy = NULL;
	list->reading = NULL;
	list->loaded = 0;
	list->finding[0] = '\0';
	return false;
}

static int gather_list(struct load *load, size_t index, struct reader **reader)
{
	const struct config *config = load->next->config;
	struct list_state *list = &load->next->lists[index];
	struct input *input = &load->inputs[index];
	int err;

	if (input->reread || !use_copy(list, input)) {
		err = read_list(load, index, reader);
		if (err)
			return err;
		if (!use_copy(list, input))
			return plan_is_strict(config, &config->lists[index]) ?
				       -EINVAL :
				       0;
	}
	return protect(load, index);
}

static void give_up(struct gathering *gathering, size_t index, int err)
{
	const struct state *next = gathering->load->next;
	const struct config_list *list = &next->config->lists[index];
	struct ledger ledger = {};
	LOCKED(&gathering->lock);

	if (list->downloaded)
		ledger_get(list, &ledger);
	gathering->err = err;
	if (err == -EINVAL)
		failure_set(
			gathering->load->failure,
			"list %s allows, so nothing is loaded without all of it: %s",
			list->name,
			ledger.error[0] ? ledger.error :
					  next->lists[index].error);
	else
		failure_set(gathering->load->failure, "list %s: %s", list->name,
			    strerror(-err));
}

static void *work(void *context)
{
	struct gathering *gathering = context;
	struct load *load = gathering->load;
	const struct config *config = load->next->config;
	struct reader *reader = NULL;
	size_t index;

	while ((index = gathering->taken++) < config->list_count) {
		const struct config_list *list = &config->lists[index];
		int err = 0;

		if (load->resend[list->set] && !config->sets[list->set].bloom)
			err = gather_list(load, index, &reader);
		if (err)
			give_up(gathering, index, err);
		client_progress(load->client, "read", list->name,
				++gathering->done, config->list_count);
	}
	reader_stop(reader);
	return NULL;
}

/* With another host, every set has other protections. */
static bool keeps_snapshots(const struct load *load)
{
	return load->scope == LOAD_CHANGES &&
	       host_equal(&load->next->host, &load->base->host);
}

int gather_lists(struct load *load)
{
	struct gathering gathering = { load,
				       .lock = PTHREAD_MUTEX_INITIALIZER };
	const struct config *config = load->next->config;
	int err = host_read(&load->next->host);

	if (err)
		return fail_with(
			load->failure, err,
			"cannot find this host's addresses and accounts: %s",
			strerror(-err));
	load->inputs = calloc(config->list_count + 1, sizeof(*load->inputs));
	if (!load->inputs)
		return fail_memory(load->failure);
	for (size_t i = 0; i < config->set_count; i++)
		load->resend[i] = !keeps_snapshots(load);
	for (size_t i = 0; i < config->list_count; i++)
		choose(load, i);
	task_spread(work, &gathering, config->list_count);
	return gathering.err;
}

int gather_plan(struct load *load, size_t index, struct plan_set *plan)
{
	const struct config *config = load->next->config;
	const struct config_set *set = &config->sets[index];
	const struct keys *lists[BLOOMGATE_MAX_LISTS];
	int err;

	for (size_t i = 0; i < set->list_count; i++)
		lists[i] = load->inputs[set->lists[i]].keys;
	err = plan_set(config, set, lists, &load->next->host, plan);
	for (size_t i = 0; i < set->list_count; i++)
		keys_free(&load->inputs[set->lists[i]].scratch);
	return err ? fail_with(load->failure, err, "set %s: %s", set->name,
			       strerror(-err)) :
		     0;
}

void gather_release(struct load *load)
{
	if (!load->inputs)
		return;
	for (size_t i = 0; i < load->next->config->list_count; i++) {
		if (load->inputs[i].copied)
			copy_done(load->next->lists[i].copy);
		keys_free(&load->inputs[i].scratch);
		json_decref(load->inputs[i].diff);
	}
	free(load->inputs);
	load->inputs = NULL;
}
