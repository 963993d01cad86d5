// SPDX-License-Identifier: GPL-2.0
/* The commands on keys and bans: "query", "add", "remove" and "flush". */
#include <stdlib.h>

#include "service/bans.h"
#include "service/blooms.h"
#include "service/commands.h"
#include "service/denied.h"
#include "service/lockout.h"
#include "service/reload.h"

/* A batch, whose results and matches lie as the answer's payload has them. */
struct edit {
	struct client *client;
	const struct config *config;
	const struct config_set *set;
	struct kernel kernel;
	struct device_batch batch;
	size_t answer_size;
};

static int with_batch(struct client *client, const struct state *state,
		      bool matches, int (*act)(struct edit *edit))
{
	const struct request *request = &client->request;
	const size_t count = request->key_count;
	struct edit edit = { client, state->config, .kernel.device = -1 };
	int err = commands_find_set(client, state, &edit.set);

	edit.answer_size = count * (sizeof(*edit.batch.results) +
				    matches * sizeof(*edit.batch.matches));
	edit.batch = (struct device_batch){
		.set = edit.set ? edit.set->name : NULL,
		.owner = request->owner,
		.count = count,
		.keys = request->keys,
		.results = calloc(1, edit.answer_size + 1),
	};
	if (!edit.batch.results)
		return fail_memory(&client->failure);
	if (matches)
		edit.batch.matches = (void *)(edit.batch.results + count);
	err = err ?: kernel_open_device(&edit.kernel, &client->failure);
	err = err ?: act(&edit);
	kernel_close(&edit.kernel);
	err = err   ?:
		      client_send(client, "done", json_object(),
				  edit.batch.results, edit.answer_size);
	free(edit.batch.results);
	return err;
}

static int query(struct edit *edit)
{
	edit->batch.owner = NULL;
	return kernel_device_failed(device_query(edit->kernel.device,
						 &edit->batch),
				    &edit->client->failure);
}

int command_query(struct client *client, const struct state *state)
{
	return with_batch(client, state, true, query);
}

/* Ends an edit whose change gave @result. @caveat says what a failure means. */
static int commit(int result, const char *caveat, struct failure *failure)
{
	struct failure cause;
	int err = bans_commit(&cause);

	if (result < 0)
		return kernel_device_failed(result, failure);
	return err ? fail_with(failure, err, "%s, since %s", caveat,
			       cause.message) :
		     0;
}

/* A failure there is a problem of its own, and does not undo the change. */
static void update_denied_names(void)
{
	struct failure ignored;

	denied_sync(&ignored);
}

static int add(struct edit *edit)
{
	const struct request *request = &edit->client->request;
	const struct config_set *set =
		edit->set ?: &edit->config->sets[CONFIG_BLOCK];
	const char *reason =
		request->reason && *request->reason ? request->reason : NULL;
	struct failure *failure = &edit->client->failure;
	int err = request->force ?
			  0 :
			  lockout_check_add(&edit->kernel, edit->config, set,
					    edit->client);

	if (err)
		return err;
	if (set->bloom) {
		err = blooms_add(&edit->kernel, &edit->batch, failure);
	} else {
		bans_begin(&edit->kernel);
		err = commit(bans_add(&edit->batch, reason),
			     "the ban is in force, but a reboot would lose it",
			     failure);
	}
	update_denied_names();
	return err;
}

int command_add(struct client *client, const struct state *state)
{
	return with_batch(client, state, false, add);
}

static int lift(int result, struct failure *failure)
{
	int err = commit(result,
			 "the ban is lifted, but a reboot would bring it back",
			 failure);

	update_denied_names();
	return err;
}

/* What holds each key's first address, now that its ban is gone. */
static int find_holders(struct edit *edit)
{
	struct device_batch batch = edit->batch;
	struct bloomgate_key *keys = calloc(batch.count + 1, sizeof(*keys));
	int err = -ENOMEM;

	batch.results = calloc(batch.count + 1, sizeof(*batch.results));
	for (size_t i = 0; keys && i < batch.count; i++) {
		keys[i] = batch.keys[i];
		if (keys[i].type != BLOOMGATE_KEY_NAME)
			keys[i].length =
				keys[i].type == BLOOMGATE_KEY_IPV4 ? 32 : 128;
	}
	batch.keys = keys;
	batch.owner = NULL;
	if (keys && batch.results)
		err = device_query(edit->kernel.device, &batch);
	free(keys);
	free(batch.results);
	return kernel_device_failed(err, &edit->client->failure);
}

static int remove_bans(struct edit *edit)
{
	struct device_batch batch = edit->batch;
	int err = lockout_check_lift(
		edit->config, edit->set ?: &edit->config->sets[CONFIG_BLOCK],
		edit->client);

	if (err)
		return err;
	batch.matches = NULL;
	bans_begin(&edit->kernel);
	return lift(bans_remove(&batch), &edit->client->failure) ?:
		       find_holders(edit);
}

int command_remove(struct client *client, const struct state *state)
{
	return with_batch(client, state, true, remove_bans);
}

static int flush_bans(struct client *client, const struct config *config,
		      const struct config_set *set)
{
	struct kernel kernel;
	int lifted = 0, err = kernel_open_device(&kernel, &client->failure);

	err = err ?: lockout_check_lift(config, set, client);
	if (!err) {
		bans_begin(&kernel);
		lifted = bans_flush(set ? set->name : NULL,
				    client->request.owner);
		err = lift(lifted, &client->failure);
	}
	kernel_close(&kernel);
	return err ?: client_done(client, json_pack("{si}", "lifted", lifted));
}

int command_flush(struct client *client, const struct state *state)
{
	const struct config_set *set;
	json_t *report = NULL;
	int err = commands_find_set(client, state, &set);

	if (err || !set || !set->bloom)
		return err ?: flush_bans(client, state->config, set);
	if (client->request.owner)
		return fail_with(
			&client->failure, -EINVAL,
			"the bloom set %s knows no owners: `bloomgate flush --all --set %s` rebuilds it from its lists",
			set->name, set->name);
	return reload_bloom(set->name, client, &report, &client->failure) ?:
		       client_done(client, report);
}
