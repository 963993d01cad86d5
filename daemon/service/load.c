// SPDX-License-Identifier: GPL-2.0
#include "service/load.h"

#include <stdlib.h>

#include "config/units.h"
#include "service/bans.h"
#include "service/gather.h"
#include "service/lockout.h"
#include "service/logins.h"
#include "service/send.h"
#include "service/stream.h"

/* Returns @err, except that a dry run notes a refusal and goes on. */
static int object(struct load *load, int err)
{
	if (!err || !load->dry_run)
		return err;
	json_array_append_new(load->objections,
			      json_string(load->failure->message));
	return 0;
}

static int check_bans_stay(struct load *load)
{
	const struct config *config = load->next->config;

	for (size_t i = 0; i < load->live->count; i++) {
		const struct kernel_set *old = &load->live->items[i];
		const struct config_set *new =
			config_find_set(config, old->name);

		if (old->stats.bans &&
		    (!new || strcmp(new->name, old->name) || new->bloom ||
		     new->type != old->policy.type))
			return refuse(
				load->failure,
				"this would delete the set %s and its bans (%s)",
				old->name, units_count(old->stats.bans).text);
	}
	return load->strict ?
		       bans_check_stored(&load->kernel, config, load->failure) :
		       0;
}

/* These come first, since a list that fails while it streams starts it over. */
static int send_bloom_sets(struct load *load)
{
	const struct config *config = load->next->config;
	int err = -EAGAIN;

	while (err == -EAGAIN) {
		err = load->dry_run ? 0 : netlink_begin(load->kernel.link);
		if (err)
			return kernel_link_failed(&load->kernel, err,
						  load->failure);
		for (size_t i = 0; !err && i < config->set_count; i++)
			if (config->sets[i].bloom)
				err = stream_send(load, i);
	}
	return err;
}

/* A module that is new only gets back what was in force. */
static void choose_sessions(struct load *load)
{
	if (load->force)
		return;
	if (load->client)
		load->sessions = load->client->request.sessions;
	else if (!load->base || kernel_is_attached(&load->kernel))
		logins_find(&load->sessions);
}

static int check_sessions(struct load *load)
{
	const struct config *config = load->next->config;
	int err = 0;

	for (size_t i = 0; !err && i < load->sessions.count; i++) {
		const struct plan_session *session = &load->sessions.items[i];

		if (load->client)
			err = lockout_check(config, load->holds[i], session,
					    load->failure);
		else
			err = lockout_avert(&load->kernel, load->live, config,
					    load->holds[i], session,
					    load->failure);
	}
	return err;
}

static int commit(struct load *load)
{
	struct kernel *kernel = &load->kernel;
	struct kernel_sets *sets;
	int err;
	LOCKED(blooms_lock());

	/* Once more, for what was added while the lists were streaming. */
	err = kernel_read_sets(kernel, &sets);
	err = kernel_link_failed(kernel, err, load->failure);
	err = err ?: stream_check_adds(load, sets);
	free(sets);
	if (err)
		return err;
	err = netlink_commit(kernel->link, load->force);
	if (!err)
		stream_save(load);
	return kernel_link_failed(kernel, err, load->failure);
}

static int look_at_kernel(struct load *load)
{
	int err = kernel_inspect(&load->kernel, &load->live, load->failure);

	if (err)
		return err;
	if (load->scope == LOAD_CHANGES && !kernel_is_attached(&load->kernel))
		load->scope = LOAD_COPIES;
	return load->force ? 0 : object(load, check_bans_stay(load));
}

int load_run(struct load *load)
{
	int err;

	load->objections = json_array();
	err = look_at_kernel(load);
	err = err ?: stream_prepare(load);
	err = err ?: object(load, stream_check_adds(load, load->live));
	err = err ?: gather_lists(load);
	if (err)
		return err;
	choose_sessions(load);
	client_progress(load->client, "load", "", 0, 0);
	err = send_bloom_sets(load);
	err = err ?: send_exact_sets(load);
	err = err ?: object(load, check_sessions(load));
	return err || load->dry_run ? err : commit(load);
}

void load_release(struct load *load)
{
	stream_release(load);
	gather_release(load);
	json_decref(load->objections);
	free(load->live);
	kernel_close(&load->kernel);
}
