// SPDX-License-Identifier: GPL-2.0
#include "service/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "keys/escape.h"
#include "service/task.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct state *current;

static struct state *config_failed(char *error, struct failure *failure)
{
	failure_set(failure, "%s", error ?: strerror(ENOMEM));
	free(error);
	return NULL;
}

struct state *state_new(const char *text, struct failure *failure)
{
	struct state *state = calloc(1, sizeof(*state));
	char *error = NULL;

	if (!state)
		return config_failed(NULL, failure);
	state->references = 1;
	state->text = strdup(text);
	state->config = config_parse(text, &error);
	if (state->config)
		state->lists = calloc(state->config->list_count + 1,
				      sizeof(*state->lists));
	if (state->text && state->lists)
		return state;
	state_put(state);
	return config_failed(error, failure);
}

struct state *state_read(const char *config_path, struct failure *failure)
{
	char *error = NULL, *text = config_gather(config_path, &error);
	struct state *state = text ? state_new(text, failure) :
				     config_failed(error, failure);

	free(text);
	return state;
}

struct state *state_get(struct state *state)
{
	if (state)
		state->references++;
	return state;
}

void state_put(struct state *state)
{
	if (!state || --state->references)
		return;
	for (size_t i = 0; state->lists && i < state->config->list_count; i++) {
		copy_put(state->lists[i].copy);
		json_decref(state->lists[i].reading);
	}
	free(state->lists);
	host_free(&state->host);
	config_free(state->config);
	free(state->text);
	free(state);
}

struct state *state_current(void)
{
	LOCKED(&lock);

	return state_get(current);
}

void state_publish(struct state *state)
{
	struct state *old;

	pthread_mutex_lock(&lock);
	old = current;
	current = state_get(state);
	pthread_mutex_unlock(&lock);
	state_put(old);
}

const struct list_state *state_find_list(const struct state *state,
					 const char *name)
{
	const struct config_list *list =
		state ? config_find_list(state->config, name) : NULL;

	return list ? &state->lists[list - state->config->lists] : NULL;
}

void state_list_read(struct list_state *list,
		     const struct reader_report *report)
{
	json_t *rejects = json_array();

	for (size_t i = 0; i < MIN(report->rejected, READER_MAX_REJECTS); i++)
		if (report->rejects[i][0])
			json_array_append_new(rejects,
					      json_string(report->rejects[i]));
	json_decref(list->reading);
	list->reading = json_pack("{sI sI so}", "entries",
				  (json_int_t)report->entries, "rejected",
				  (json_int_t)report->rejected, "rejects",
				  rejects);
	state_list_fresh(list);
}

void state_list_fresh(struct list_state *list)
{
	list->loaded = list->attempted = time(NULL);
	list->failing_since = 0;
	list->error[0] = '\0';
}

void state_list_failed(struct list_state *list, const char *error)
{
	list->attempted = time(NULL);
	list->failing_since = list->failing_since ?: list->attempted;
	escape_text(list->error, sizeof(list->error), error, strlen(error));
}
