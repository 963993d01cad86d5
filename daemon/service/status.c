// SPDX-License-Identifier: GPL-2.0
#include "service/status.h"

#include <stdlib.h>
#include <sys/param.h>

#include "config/units.h"
#include "lib/sizing.h"
#include "service/crowdsec.h"
#include "service/grace.h"
#include "service/metrics.h"
#include "service/record.h"
#include "service/reload.h"
#include "service/report.h"
#include "service/task.h"

static time_t started;

void status_started(void)
{
	started = time(NULL);
}

static json_t *traffic_of(const struct bloomgate_traffic *traffic)
{
	return json_pack("{sI sI}", "packets", (json_int_t)traffic->packets,
			 "bytes", (json_int_t)traffic->bytes);
}

/* By label, so that `show` can name them. */
static json_t *lists_of(const struct state *state, const struct kernel_set *set,
			struct bloomgate_traffic *total)
{
	json_t *lists = json_array();

	for (size_t i = 0; i < set->list_count; i++) {
		const struct bloomgate_list_stats *stats = &set->lists[i];
		const struct config_list *known =
			config_find_list(state->config, stats->name);
		json_t *list =
			known ? report_list(state,
					    known - state->config->lists) :
				report_bare_list(stats->name);

		json_object_update_new(list, traffic_of(&stats->traffic));
		json_array_append_new(lists, list);
		total->packets += stats->traffic.packets;
		total->bytes += stats->traffic.bytes;
	}
	return lists;
}

static json_t *bloom_of(const struct state *state, const struct kernel_set *set)
{
	const struct config_set *config =
		config_find_set(state->config, set->name);
	const uint64_t bits = (uint64_t)set->bloom.blocks * SIZING_BLOCK_BITS;

	return json_pack("{sI sI sI si sf sf sf}", "capacity",
			 (json_int_t)set->bloom.capacity, "keys",
			 (json_int_t)set->bloom.keys, "bits", (json_int_t)bits,
			 "probes", set->bloom.probes, "fill",
			 (double)set->stats.bits_set / (double)bits, "rate",
			 config ? config->rate : 0.0, "current_rate",
			 sizing_rate_at_fill(&set->bloom, set->stats.bits_set));
}

json_t *status_set(const struct state *state, const struct kernel_set *set)
{
	const struct bloomgate_stats *stats = &set->stats;
	struct bloomgate_traffic total = {
		stats->banned.packets + stats->other.packets,
		stats->banned.bytes + stats->other.bytes,
	};
	json_t *result = report_policy(&set->policy, set->incomplete);

	json_object_update_new(
		result,
		json_pack("{sI sI sI sI sI sI sI so so*}", "entries",
			  (json_int_t)(set->policy.bloom ? set->bloom.keys :
							   stats->entries),
			  "bans", (json_int_t)stats->bans, "memory",
			  (json_int_t)stats->memory, "lookups",
			  (json_int_t)stats->lookups, "searches",
			  (json_int_t)stats->searches, "ban_packets",
			  (json_int_t)stats->banned.packets, "ban_bytes",
			  (json_int_t)stats->banned.bytes, "lists",
			  lists_of(state, set, &total), "bloom",
			  set->policy.bloom ? bloom_of(state, set) : NULL));
	json_object_update_new(result, traffic_of(&total));
	return result;
}

static void check_capacity(const struct kernel_set *set, json_t *problems)
{
	if (!set->policy.bloom || set->bloom.keys <= set->bloom.capacity)
		return;
	json_array_append_new(
		problems,
		json_sprintf(
			"the bloom set %s holds %s keys, past its capacity of %s, and its false-positive rate is now %s: raise 'capacity'",
			set->name, units_count(set->bloom.keys).text,
			units_count(set->bloom.capacity).text,
			units_percent(sizing_rate_at_fill(&set->bloom,
							  set->stats.bits_set))
				.text));
}

static bool has_failing_list(const json_t *sets)
{
	json_t *set, *list;
	size_t i, j;

	json_array_foreach(sets, i, set)
		json_array_foreach(json_object_get(set, "lists"), j, list)
			if (json_object_get(list, "error"))
				return true;
	return false;
}

static json_t *describe(const struct kernel *kernel,
			const struct kernel_sets *live)
{
	const struct bloomgate_info *info = &kernel->info;
	json_t *warnings = crowdsec_warnings();
	struct state *state = state_current();
	json_t *sets = json_array(), *problems = report_problems(state);

	for (size_t i = 0; i < live->count; i++) {
		json_array_append_new(sets, status_set(state, &live->items[i]));
		check_capacity(&live->items[i], problems);
	}
	state_put(state);
	grace_describe(kernel, warnings);
	return json_pack("{ss sI sI sb sI sI sb so so so}", "version",
			 BLOOMGATE_VERSION, "started", (json_int_t)started,
			 "now", (json_int_t)time(NULL), "paused",
			 !!(info->flags & BLOOMGATE_INFO_PAUSED),
			 "pause_seconds", (json_int_t)info->pause_seconds,
			 "trial_seconds",
			 (json_int_t)howmany(reload_trial_left(), MSEC_PER_SEC),
			 "healthy",
			 !json_array_size(problems) && !has_failing_list(sets),
			 "problems", problems, "warnings", warnings, "sets",
			 sets);
}

static int read_status(json_t **status, struct failure *failure)
{
	struct kernel_sets *live;
	struct kernel kernel;
	int err = kernel_inspect(&kernel, &live, failure);

	*status = err ? NULL : describe(&kernel, live);
	free(live);
	kernel_close(&kernel);
	return err;
}

int status_command(struct client *client)
{
	json_t *status;

	return read_status(&status, &client->failure) ?:
		       client_done(client, status);
}

int status_metrics_command(struct client *client)
{
	json_auto_t *status = NULL;
	char *text = NULL;
	size_t size;
	FILE *out;
	int err = read_status(&status, &client->failure);

	if (err)
		return err;
	out = open_memstream(&text, &size);
	if (out)
		metrics_write(out, status);
	if (!out || fclose(out))
		err = fail_memory(&client->failure);
	else
		err = client_send(client, "done", json_object(), text, size);
	free(text);
	return err;
}

int status_write_metrics(const char *path, struct failure *failure)
{
	FILE *draft = files_begin(path, 0644);
	json_auto_t *status = NULL;
	int err;

	if (!draft)
		return record_fail(failure, -errno, "write", path);
	/* Without the module there is no status, which is what the file says. */
	read_status(&status, failure);
	metrics_write(draft, status);
	err = files_finish(draft, path, 0);
	return record_fail(failure, err, "write", path);
}
