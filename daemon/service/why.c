// SPDX-License-Identifier: GPL-2.0
/*
 * The command "why". The copies say which lists hold the key, and only those
 * are read again to find the lines.
 */
#include <stdlib.h>

#include "service/bans.h"
#include "service/commands.h"
#include "service/report.h"
#include "service/sources.h"
#include "service/task.h"

struct inquiry {
	const struct state *state;
	const struct config_set *only;
	const struct bloomgate_key *key;
	enum bloomgate_set_type type;
	struct range address;
	char name[BLOOMGATE_MAX_NAME + 1];
	struct keys alone; /* the key */
	atomic_size_t taken;
	json_t **lists; /* as in the config; NULL if it does not hold the key */
	json_t *sets;
};

static bool concerns(const struct inquiry *inquiry, const char *set,
		     enum bloomgate_set_type type)
{
	return type == inquiry->type &&
	       (!inquiry->only || !strcmp(inquiry->only->name, set));
}

static bool holds(const struct inquiry *inquiry, const struct keys *keys)
{
	return inquiry->type == BLOOMGATE_TYPE_NAME ?
		       keys_hold_name(keys, inquiry->name,
				      inquiry->key->length) :
		       keys_overlap(keys, &inquiry->address);
}

static bool copy_holds(const struct inquiry *inquiry, struct copy *copy)
{
	const struct keys *keys = copy ? copy_use(copy) : NULL;
	bool held = keys && holds(inquiry, keys);

	if (keys)
		copy_done(copy);
	return held;
}

static bool is_left_out(const struct inquiry *inquiry,
			const struct config_list *list)
{
	const struct state *state = inquiry->state;
	struct plan_findings findings = {};
	struct keys scratch = {};
	const struct keys *kept = plan_protect(&state->config->sets[list->set],
					       list, &state->host,
					       &inquiry->alone, &scratch,
					       &findings);
	bool left_out = kept && !holds(inquiry, kept);

	keys_free(&scratch);
	plan_findings_free(&findings);
	return left_out;
}

static void add_places(json_t *places, const struct reader_request *request,
		       const struct reader_result *result)
{
	for (size_t i = 0; i < result->hit_count; i++) {
		const struct reader_hit *hit = &result->hits[i];
		const struct reader_source *source =
			&request->sources[hit->source];

		if (!hit->is_exception)
			json_array_append_new(
				places,
				json_pack("{so sI ss ss}", "file",
					  report_text(source->name ?:
							      source->path),
					  "line", (json_int_t)hit->line,
					  "entry", hit->entry, "comment",
					  hit->comment));
	}
}

static json_t *find_places(const struct inquiry *inquiry,
			   const struct config_list *list,
			   struct reader **reader)
{
	struct reader_result result = {};
	json_t *places = json_array();
	struct sources sources;

	if (!sources_open(inquiry->state->config, list, &sources)) {
		if (inquiry->type == BLOOMGATE_TYPE_NAME)
			sources.plan.reader.find_name = inquiry->name;
		else
			sources.plan.reader.find_range = &inquiry->address;
		if (!sources_read(reader, &sources.plan.reader, &result))
			add_places(places, &sources.plan.reader, &result);
	}
	reader_result_free(&result);
	sources_close(&sources);
	return places;
}

static void *search_lists(void *context)
{
	struct inquiry *inquiry = context;
	const struct config *config = inquiry->state->config;
	struct reader *reader = NULL;
	size_t index;

	while ((index = inquiry->taken++) < config->list_count) {
		const struct config_list *list = &config->lists[index];
		const struct config_set *set = &config->sets[list->set];

		if (concerns(inquiry, set->name, set->type) &&
		    copy_holds(inquiry, inquiry->state->lists[index].copy))
			inquiry->lists[index] = json_pack(
				"{ss sb so}", "name", list->name, "left_out",
				is_left_out(inquiry, list), "places",
				find_places(inquiry, list, &reader));
	}
	reader_stop(reader);
	return NULL;
}

static json_t *lists_of(const struct inquiry *inquiry, const char *name)
{
	const struct config_set *set =
		config_find_set(inquiry->state->config, name);
	json_t *lists = json_array();

	for (size_t i = 0; set && i < set->list_count; i++)
		if (inquiry->lists[set->lists[i]])
			json_array_append(lists, inquiry->lists[set->lists[i]]);
	return lists;
}

static int add_ban(const struct netlink_ban *ban, const char *reason,
		   void *bans)
{
	json_array_append_new(bans, json_pack("{so ss so sI}", "key",
					      report_key(&ban->key), "owner",
					      ban->owner, "reason",
					      report_text(reason), "seconds",
					      (json_int_t)ban->key.seconds));
	return 0;
}

static int add_bits(struct kernel *kernel, const char *set,
		    const struct bloomgate_key *key, json_t *answer)
{
	struct bloomgate_position positions[BLOOMGATE_MAX_PROBES];
	int count = netlink_get_bits(kernel->link, set, key, positions);
	json_t *bits = json_array();

	for (int i = 0; i < count; i++)
		json_array_append_new(bits,
				      json_pack("{sI sb}", "bit",
						(json_int_t)positions[i].bit,
						"set", positions[i].is_set));
	json_object_set_new(answer, "bits", bits);
	return count < 0 ? count : 0;
}

static int ask_set(struct kernel *kernel, const struct kernel_set *set,
		   const struct inquiry *inquiry)
{
	json_auto_t *answer = report_policy(&set->policy, set->incomplete);
	json_auto_t *bans = json_array();

	json_object_update_new(
		answer,
		json_pack("{si so sO}", "verdict",
			  kernel_query(kernel, set->name, inquiry->key, NULL),
			  "lists", lists_of(inquiry, set->name), "bans", bans));
	json_array_append(inquiry->sets, answer);
	if (set->policy.bloom)
		return add_bits(kernel, set->name, inquiry->key, answer);
	return bans_each(kernel, set->name, inquiry->key, add_ban, bans);
}

static int ask_sets(struct kernel *kernel, const struct kernel_sets *sets,
		    void *context)
{
	const struct inquiry *inquiry = context;
	int err = 0;

	json_array_clear(inquiry->sets);
	for (size_t i = 0; !err && i < sets->count; i++)
		if (concerns(inquiry, sets->items[i].name,
			     sets->items[i].policy.type))
			err = ask_set(kernel, &sets->items[i], inquiry);
	return err;
}

static int ask_kernel(struct kernel *kernel, struct inquiry *inquiry,
		      struct failure *failure, json_t **answer)
{
	struct bloomgate_match match = {};
	int verdict = kernel_query(kernel,
				   inquiry->only ? inquiry->only->name : NULL,
				   inquiry->key, &match);
	int err = kernel_device_failed(verdict, failure) ?:
			  kernel_link_failed(kernel,
					     kernel_dump(kernel, ask_sets,
							 inquiry),
					     failure);

	if (!err)
		*answer = json_pack(
			"{si ss ss sb sO}", "verdict", verdict, "set",
			match.set, "source", match.source, "paused",
			!!(kernel->info.flags & BLOOMGATE_INFO_PAUSED), "sets",
			inquiry->sets);
	return err;
}

static int take_key(struct inquiry *inquiry)
{
	const struct bloomgate_key *key = inquiry->key;

	if (key->type != BLOOMGATE_KEY_NAME) {
		range_from_key(&inquiry->address, key);
		return keys_add_range(&inquiry->alone, &inquiry->address);
	}
	inquiry->type = BLOOMGATE_TYPE_NAME;
	memcpy(inquiry->name, (void *)(uintptr_t)key->name, key->length);
	return keys_add_name(&inquiry->alone, inquiry->name, key->length);
}

static int inquire(struct client *client, struct inquiry *inquiry)
{
	json_t *answer = NULL;
	struct kernel kernel;
	int err;

	if (!inquiry->lists || take_key(inquiry))
		return fail_memory(&client->failure);
	task_spread(search_lists, inquiry, inquiry->state->config->list_count);
	err = kernel_open(&kernel, &client->failure) ?:
		      ask_kernel(&kernel, inquiry, &client->failure, &answer);
	kernel_close(&kernel);
	return err ?: client_done(client, answer);
}

int command_why(struct client *client, const struct state *state)
{
	const size_t list_count = state->config->list_count;
	struct inquiry inquiry = { .state = state,
				   .key = client->request.keys };
	int err = commands_find_set(client, state, &inquiry.only);

	if (err)
		return err;
	if (client->request.key_count != 1)
		return fail_with(&client->failure, -EINVAL,
				 "why takes one key");
	inquiry.lists = calloc(list_count + 1, sizeof(void *));
	inquiry.sets = json_array();
	err = inquire(client, &inquiry);
	for (size_t i = 0; inquiry.lists && i < list_count; i++)
		json_decref(inquiry.lists[i]);
	free(inquiry.lists);
	json_decref(inquiry.sets);
	keys_free(&inquiry.alone);
	return err;
}
