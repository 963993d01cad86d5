// SPDX-License-Identifier: GPL-2.0
#include "service/purge.h"

#include "service/kernel.h"
#include "service/problems.h"
#include "service/reload.h"
#include "service/report.h"
#include "service/task.h"

#define RETRY_MSECS 60000
#define MOST_NEIGHBOURS 16

/* The last state whose sets were clean, and the last that was looked at. */
static struct state *clean, *tried;
static int64_t retry_at;

static bool is_protected(const struct config *config,
			 const struct config_set *set)
{
	for (size_t i = 0; i < set->list_count; i++)
		if (plan_leaves_out(set, &config->lists[set->lists[i]]))
			return true;
	return false;
}

static bool drops(const struct kernel *kernel, const char *set,
		  const struct bloomgate_key *key)
{
	return kernel_query(kernel, set, key, NULL) == BLOOMGATE_MAYBE &&
	       kernel_query(kernel, NULL, key, NULL) != BLOOMGATE_ALLOWED;
}

static json_t *find_account(const struct kernel *kernel, const char *set,
			    const struct keys *keys)
{
	const struct bloomgate_name *name = NULL;

	while ((name = keys_next_name(keys, name))) {
		const struct bloomgate_key key = device_name_key(
			(const char *)name->text, name_length(name));

		if (drops(kernel, set, &key))
			return report_key(&key);
	}
	return NULL;
}

/* A few neighbours, such as a host and its gateway, merge into one range. */
static bool is_narrow(const struct range *range)
{
	const size_t low = range->family - 1;

	return !memcmp(range->first, range->last, low * sizeof(uint32_t)) &&
	       range->last[low] - range->first[low] < MOST_NEIGHBOURS;
}

/* Sets *@wide if there is a range that is too wide to ask the set about. */
static json_t *find_address(const struct kernel *kernel, const char *set,
			    const struct keys *keys, bool *wide)
{
	struct bloomgate_key key;
	struct range rest, one;

	for (size_t i = 0; i < keys_range_count(keys); i++) {
		keys_range_at(keys, i, &rest);
		if (!is_narrow(&rest)) {
			*wide = true;
			continue;
		}
		do {
			one = rest;
			memcpy(one.last, one.first, sizeof(one.last));
			range_to_key(&one, &key);
			if (drops(kernel, set, &key))
				return report_key(&key);
		} while (rest.first[rest.family - 1]++ !=
			 rest.last[rest.family - 1]);
	}
	return NULL;
}

static int purge(const struct state *state, const struct config_set *set,
		 const struct keys *gained, struct failure *failure)
{
	const struct config_set *old =
		clean ? config_find_set(clean->config, set->name) : NULL;
	const struct keys *suspects = old && is_protected(clean->config, old) ?
					      gained :
					      &state->host.local;
	json_auto_t *dropped = NULL;
	struct failure cause;
	struct kernel kernel;
	bool wide = false;
	int err = kernel_open_device(&kernel, failure);

	if (!err && set->type == BLOOMGATE_TYPE_NAME)
		dropped = find_account(&kernel, set->name, suspects);
	else if (!err)
		dropped = find_address(&kernel, set->name, suspects, &wide);
	kernel_close(&kernel);
	/* Without an older state, every fixed range would count as a reason. */
	if (!dropped && !(wide && old && old->bloom))
		return err;
	log_say(LOG_NOTICE, "rebuilding the bloom set %s without what is local",
		set->name);
	err = reload_bloom(set->name, NULL, NULL, &cause);
	if (err && dropped)
		return fail_with(
			failure, err,
			"the bloom set %s drops %s, which is local, and is not rebuilt: %s; allow it, or run `bloomgate flush --all --set %s`",
			set->name, json_string_value(dropped), cause.message,
			set->name);
	if (err)
		log_say(LOG_WARNING, "not rebuilt: %s", cause.message);
	return 0;
}

static int purge_all(const struct state *state)
{
	const struct config *config = state->config;
	struct keys gained = {};
	struct failure failure;
	int err = 0;

	if (clean &&
	    keys_subtract(&state->host.local, &clean->host.local, &gained))
		return -ENOMEM;
	for (size_t i = 0; i < config->set_count; i++)
		if (config->sets[i].bloom &&
		    is_protected(config, &config->sets[i]))
			err = purge(state, &config->sets[i], &gained, &failure) ?:
				      err;
	keys_free(&gained);
	return problem_report(PROBLEM_PURGE, err, &failure);
}

void purge_blooms(void)
{
	struct state *state = state_current();

	if (state != clean && (state != tried || task_now() >= retry_at)) {
		retry_at = task_now() + RETRY_MSECS;
		if (!purge_all(state)) {
			state_put(clean);
			clean = state_get(state);
		}
	}
	state_put(tried);
	tried = state;
}
