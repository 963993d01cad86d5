// SPDX-License-Identifier: GPL-2.0
#include "service/commands.h"

#include "service/logins.h"
#include "service/refresh.h"
#include "service/reload.h"
#include "service/report.h"
#include "service/startup.h"
#include "service/status.h"

static int command_confirm(struct client *client)
{
	return reload_confirm(&client->failure) ?:
		       client_done(client, json_object());
}

static int command_policy(struct client *client, const struct state *state)
{
	const struct config_set *set;
	int err = commands_find_set(client, state, &set);

	if (err)
		return err;
	if (!set)
		return fail_with(&client->failure, -EINVAL,
				 "policy takes a set");
	return client_done(
		client,
		report_policy(
			set,
			state->sets[set - state->config->sets].incomplete));
}

static const struct command {
	const char *name;
	int (*run)(struct client *client);
	int (*run_on_state)(struct client *client, const struct state *state);
	bool attaches; /* a new module itself, or needs none */
} commands[] = {
	{ "query", .run_on_state = command_query },
	{ "add", .run_on_state = command_add },
	{ "remove", .run_on_state = command_remove },
	{ "flush", .run_on_state = command_flush },
	{ "show", .run_on_state = command_show },
	{ "why", .run_on_state = command_why },
	{ "policy", .run_on_state = command_policy },
	{ "status", .run = status_command },
	{ "metrics", .run = status_metrics_command },
	{ "update", .run = refresh_update },
	{ "reload", .run = startup_reload, .attaches = true },
	{ "confirm", .run = command_confirm, .attaches = true },
};

int commands_find_set(struct client *client, const struct state *state,
		      const struct config_set **set)
{
	const char *name = client->request.set;

	*set = name ? config_find_set(state->config, name) : NULL;
	if (!name || *set)
		return 0;
	return fail_with(
		&client->failure, -ENOENT,
		"there is no set named %s: `bloomgate status` shows them, and a new one needs `bloomgate reload`",
		name);
}

static int run(struct client *client, const struct command *command)
{
	int err = command->attaches ? 0 : reload_attach(&client->failure);
	struct state *state;

	if (err || command->run)
		return err ?: command->run(client);
	state = state_current();
	err = command->run_on_state(client, state);
	state_put(state);
	return err;
}

static int dispatch(struct client *client)
{
	logins_remember(&client->request.sessions);
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++)
		if (!strcmp(commands[i].name, client->request.command))
			return run(client, &commands[i]);
	return fail_with(&client->failure, -EINVAL, "unknown command: %s",
			 client->request.command);
}

void commands_serve(struct client *client, FILE *stream)
{
	struct failure *failure = &client->failure;
	struct protocol_message message;
	int err = protocol_receive(stream, &message);

	client->awaited_since = 0;
	if (err)
		failure_set(failure, "malformed request: %s", strerror(-err));
	else
		err = client_parse(client, &message) ?: dispatch(client);
	if (err)
		client_fail(client);
	protocol_release(&message);
}
