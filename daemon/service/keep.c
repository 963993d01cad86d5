// SPDX-License-Identifier: GPL-2.0
#include "service/keep.h"

#include <unistd.h>

#include "service/blooms.h"
#include "service/problems.h"
#include "service/sources.h"

#define CONFIG_FILE "config"
#define TRIAL_FILE "trial"
#define QUICK_BYTES (64 << 10)

static int save_config(const struct state *state, struct failure *failure)
{
	const struct buffer text = { state->text, strlen(state->text), 0 };
	const struct path path = files_path(CONFIG_FILE);
	int err = record_save(path.text, json_object(), &text, 1);

	return record_fail(failure, err, "write", path.text);
}

int keep_state(const struct state *state, bool everything,
	       struct failure *failure)
{
	const struct config *config = state->config;
	const size_t most = everything ? SIZE_MAX : QUICK_BYTES;
	int err = save_config(state, failure);

	/* The config on disk may still need what this one does not. */
	if (!err) {
		copy_prune(config);
		sources_prune(config);
		blooms_prune(config);
	}
	for (size_t i = 0; i < config->list_count; i++)
		if (state->lists[i].copy)
			err = copy_save(state->lists[i].copy, most, failure) ?:
				      err;
	return problem_report(PROBLEM_COPIES, err, failure);
}

struct state *keep_recall(void)
{
	const struct path path = files_path(CONFIG_FILE);
	json_auto_t *head = NULL;
	struct state *state = NULL;
	struct buffer text = {};
	struct failure failure;
	int err = record_load(path.text, &head, &text, 1) ?:
			  buffer_append(&text, "", 1);

	if (err)
		record_fail(&failure, err, "read", path.text);
	else
		state = state_new(text.data, &failure);
	if (!state && err != -ENOENT)
		log_say(LOG_WARNING, "no last good config: %s",
			failure.message);
	buffer_free(&text);
	return state;
}

int keep_mark_trial(struct failure *failure)
{
	const struct path path = files_path(TRIAL_FILE);
	int err = record_save(path.text, json_object(), NULL, 0);

	return record_fail(failure, err, "write", path.text);
}

int keep_unmark_trial(struct failure *failure)
{
	const struct path path = files_path(TRIAL_FILE);
	int err = files_remove(path.text);

	return record_fail(failure, err, "remove", path.text);
}

bool keep_has_trial(void)
{
	return !access(files_path(TRIAL_FILE).text, F_OK);
}

void keep_report_undone(void)
{
	struct failure failure;

	failure_set(
		&failure,
		"`reload --try` was not confirmed and is undone, but the files still have what was tried: correct them and reload");
	problem_report(PROBLEM_CONFIG, -ETIMEDOUT, &failure);
}
