// SPDX-License-Identifier: GPL-2.0
#include "service/startup.h"

#include <systemd/sd-daemon.h>

#include "service/keep.h"
#include "service/problems.h"
#include "service/refresh.h"
#include "service/reload.h"
#include "service/sources.h"
#include "service/task.h"

static const char *path;
static atomic_bool reloaded;

static void report_rejected(const struct failure *cause)
{
	struct failure failure;

	failure_set(&failure, "the config files are not in force: %s",
		    cause->message);
	problem_report(PROBLEM_CONFIG, -EINVAL, &failure);
}

static int reload_files(struct client *client, json_t **report,
			struct failure *failure)
{
	const bool real = !client || !client->request.dry_run;
	struct state *next = state_read(path, failure);
	int err = next ? 0 : -EINVAL;

	if (real) {
		reloaded = true;
		sd_notify(0, "RELOADING=1");
	}
	if (next) {
		refresh_first(next, client);
		err = reload_config(next, client, report, failure);
	}
	state_put(next);
	if (real)
		sd_notify(0, "READY=1");
	/* Whoever asked is told; otherwise `status` is the place to learn it. */
	if (err && !client)
		report_rejected(failure);
	else if (err && real)
		log_say(LOG_WARNING, "reload refused: %s", failure->message);
	return err;
}

int startup_reload(struct client *client)
{
	json_t *report = NULL;

	return reload_files(client, &report, &client->failure) ?:
		       client_done(client, report);
}

void *startup_hangup(void *unused)
{
	struct failure failure;

	reload_files(NULL, NULL, &failure);
	return unused;
}

/* A list that allows cannot be done without, and may never have been fetched. */
static bool awaits_download(const struct state *state)
{
	for (size_t i = 0; state && i < state->config->list_count; i++) {
		const struct config_list *list = &state->config->lists[i];

		if (list->downloaded && plan_is_strict(state->config, list) &&
		    !sources_are_downloaded(list))
			return true;
	}
	return false;
}

static void *load_when_downloaded(void *context)
{
	struct state *wanted = context;

	while (!reloaded && awaits_download(wanted)) {
		refresh_first(wanted, NULL);
		if (awaits_download(wanted))
			task_sleep(MSEC_PER_SEC);
	}
	state_put(wanted);
	return reloaded ? NULL : startup_hangup(NULL);
}

/* @files is the config that did not load, or NULL if it did not parse. */
static int fall_back(const struct state *files, struct failure *failure)
{
	struct state *next = keep_recall();
	int err;

	if (!next && files)
		next = state_new(awaits_download(files) ? "" : files->text,
				 failure);
	if (!next)
		return -EINVAL;
	err = reload_first(next, false, false, failure);
	state_put(next);
	return err;
}

static bool undo_trial(void)
{
	struct state *before = keep_has_trial() ? keep_recall() : NULL;
	struct failure failure;
	bool undone = before && !reload_first(before, false, true, &failure);

	state_put(before);
	if (undone)
		keep_report_undone();
	return undone;
}

int startup_load(const char *config_path, struct failure *failure)
{
	struct failure cause;
	struct state *files;
	int err;

	path = config_path;
	if (undo_trial())
		return 0;
	files = state_read(path, failure);
	err = files ? reload_first(files, true, false, failure) : -EINVAL;
	if (err) {
		cause = *failure;
		err = fall_back(files, failure);
		if (strcmp(cause.message, failure->message) || !err)
			report_rejected(&cause);
		if (!err && awaits_download(files) &&
		    !task_start(load_when_downloaded, files))
			return 0;
	}
	state_put(files);
	return err;
}
