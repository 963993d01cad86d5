// SPDX-License-Identifier: GPL-2.0
#include "service/refresh.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "service/download.h"
#include "service/ledger.h"
#include "service/reload.h"
#include "service/report.h"
#include "service/sources.h"
#include "service/task.h"

#define MOST_AT_ONCE 32
#define FIRST_PATIENCE_MSECS 10000
#define PROGRESS_MSECS 100

struct job {
	LIST_ENTRY(job) link;
	unsigned int references;
	struct state *state;
	const struct config_list *list;
	struct download_id id;
	bool force;
	bool done;
	int64_t started;
	json_t *diff;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, job) jobs;
static unsigned int running;

/* The functions that take a job need the lock. */
static void put_job(struct job *job)
{
	if (!job || --job->references)
		return;
	state_put(job->state);
	json_decref(job->diff);
	free(job);
}

static void *run_job(void *context)
{
	struct job *job = context;
	json_t *diff;

	pthread_mutex_lock(&lock);
	while (running == MOST_AT_ONCE)
		pthread_cond_wait(&changed, &lock);
	running++;
	pthread_mutex_unlock(&lock);

	diff = download_list(job->state->config, job->list, job->force);
	reload_changes();

	LOCKED(&lock);
	running--;
	job->diff = diff;
	job->done = true;
	LIST_REMOVE(job, link);
	put_job(job);
	pthread_cond_broadcast(&changed);
	return NULL;
}

static struct job *find_job(const struct config_list *list)
{
	const struct download_id id = sources_id(list);
	struct job *job;

	LIST_FOREACH(job, &jobs, link)
		if (!strcmp(job->id.text, id.text))
			return job;
	return NULL;
}

/* A reference to the download of @list, started if need be; or NULL. */
static struct job *join_job(struct state *state, const struct config_list *list,
			    bool force)
{
	struct job *job = find_job(list);

	if (job) {
		job->references++;
		return job;
	}
	job = malloc(sizeof(*job));
	if (!job)
		return NULL;
	*job = (struct job){
		.references = 2,
		.state = state,
		.list = list,
		.id = sources_id(list),
		.force = force,
		.started = task_now(),
	};
	if (task_start(run_job, job)) {
		free(job);
		return NULL;
	}
	state_get(state);
	LIST_INSERT_HEAD(&jobs, job, link);
	return job;
}

/* Until the job is @patience milliseconds old, or without end for 0. */
static void await_job(const struct job *job, int64_t patience,
		      struct client *client)
{
	while (job && !job->done &&
	       (!patience || task_now() - job->started < patience)) {
		client_progress(client, "download", job->list->name,
				download_bytes(job->list), 0);
		task_wait(&changed, &lock, task_now() + PROGRESS_MSECS);
	}
}

static bool is_due(const struct config_list *list)
{
	struct ledger ledger;
	time_t next;

	ledger_get(list, &ledger);
	next = ledger_next(list, &ledger);
	return next && next <= time(NULL);
}

void refresh_due(void)
{
	struct state *state = state_current();
	LOCKED(&lock);

	for (size_t i = 0; i < state->config->list_count; i++) {
		const struct config_list *list = &state->config->lists[i];

		if (list->downloaded && is_due(list))
			put_job(join_job(state, list, false));
	}
	state_put(state);
}

bool refresh_first(struct state *state, struct client *client)
{
	const struct config *config = state->config;
	struct state *current = state_current();
	bool missing = false;
	LOCKED(&lock);

	for (size_t i = 0; i < config->list_count; i++) {
		const struct config_list *list = &config->lists[i];

		if (!list->downloaded || sources_are_downloaded(list))
			continue;
		missing = true;
		/* One that is in force, and failing, keeps to its back-off. */
		if (is_due(list) ||
		    (client && !state_find_list(current, list->name)))
			put_job(join_job(state, list, false));
	}
	for (size_t i = 0; missing && i < config->list_count; i++) {
		const struct config_list *list = &config->lists[i];
		struct job *job = list->downloaded ? find_job(list) : NULL;

		if (!job || sources_are_downloaded(list))
			continue;
		job->references++;
		await_job(job, FIRST_PATIENCE_MSECS, client);
		put_job(job);
	}
	state_put(current);
	return missing;
}

static json_t *await_diff(struct job *job, struct state *state,
			  const struct config_list *list, struct client *client)
{
	json_t *diff;

	/* One that was under way already would not pass the guard. */
	while (job && client->request.force && !job->force) {
		await_job(job, 0, client);
		put_job(job);
		job = join_job(state, list, true);
	}
	await_job(job, 0, client);
	diff = job && job->diff ? json_incref(job->diff) : json_object();
	put_job(job);
	return diff;
}

static int download_now(struct state *state, const struct config_list *only,
			struct client *client, json_t *diffs)
{
	const struct config *config = state->config;
	struct job **joined = calloc(config->list_count + 1, sizeof(void *));
	int err = joined ? 0 : -ENOMEM;
	LOCKED(&lock);

	for (size_t i = 0; !err && i < config->list_count; i++) {
		const struct config_list *list = &config->lists[i];

		if (only ? list != only : !list->downloaded)
			continue;
		joined[i] = join_job(state, list, client->request.force);
		err = joined[i] ? 0 : -ENOMEM;
	}
	for (size_t i = 0; joined && i < config->list_count; i++)
		if (joined[i])
			json_object_set_new(diffs, config->lists[i].name,
					    await_diff(joined[i], state,
						       &config->lists[i],
						       client));
	free(joined);
	return err ? fail_with(&client->failure, err, "%s", strerror(-err)) : 0;
}

static int update_downloads(struct state *state, const struct config_list *only,
			    struct client *client, json_t **report)
{
	const int64_t started = task_now();
	json_auto_t *diffs = json_object();
	int err = download_now(state, only, client, diffs);

	if (err)
		return err;
	state = state_current();
	*report = report_load(state, diffs, true);
	state_put(state);
	report_times(*report, false, reload_trial_left(), started);
	return 0;
}

int refresh_update(struct client *client)
{
	const char *name = client->request.list;
	struct state *state = state_current();
	const struct config_list *list =
		name ? config_find_list(state->config, name) : NULL;
	json_t *report = NULL;
	int err;

	if (name && !list)
		err = fail_with(
			&client->failure, -ENOENT,
			"there is no list named %s: `bloomgate status` shows them, and a new one needs `bloomgate reload`",
			name);
	else if (list && !list->downloaded)
		err = reload_list(list->name, client, &report);
	else
		err = update_downloads(state, list, client, &report);
	state_put(state);
	return err ?: client_done(client, report);
}
