// SPDX-License-Identifier: GPL-2.0
#include "service/load.h"

#include <stdlib.h>
#include <sys/param.h>

#include "config/units.h"
#include "service/bans.h"
#include "service/lockout.h"
#include "service/logins.h"
#include "service/stream.h"

int load_object(struct load *load, int err)
{
	if (!err || !load->dry_run)
		return err;
	json_array_append_new(load->objections,
			      json_string(load->failure->message));
	return 0;
}

struct netlink_policy load_policy(const struct config_set *set, bool incomplete)
{
	return (struct netlink_policy){
		.set = set->name,
		.type = set->type,
		.action = set->action,
		.flags = (set->drop_replies ? BLOOMGATE_SET_DROP_REPLIES : 0) |
			 (set->unlisted ? BLOOMGATE_SET_UNLISTED : 0) |
			 (incomplete ? BLOOMGATE_SET_INCOMPLETE : 0),
		.mark = set->mark,
		.directions = set->directions,
		.interfaces = set->interfaces,
		.interface_count = set->interface_count,
		.ports = set->ports,
		.port_count = set->port_count,
	};
}

void load_chunks(const struct plan_set *plan,
		 struct netlink_chunk chunks[LOAD_CHUNKS])
{
	const struct labelled *all = &plan->snapshot;

	chunks[0] = (struct netlink_chunk){ BLOOMGATE_A_IPV4, all->v4,
					    all->v4_count * sizeof(*all->v4),
					    0 };
	chunks[1] = (struct netlink_chunk){ BLOOMGATE_A_IPV6, all->v6,
					    all->v6_count * sizeof(*all->v6),
					    0 };
	chunks[2] = (struct netlink_chunk){ BLOOMGATE_A_NAMES, all->names,
					    all->name_bytes, 0 };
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

static int note_ban(const struct netlink_ban *ban, void *context)
{
	(void)ban;
	*(bool *)context = true;
	return 0;
}

static int note_sessions(struct load *load, size_t index,
			 const struct plan_set *plan)
{
	const struct config_set *set = &load->next->config->sets[index];
	const struct kernel_set *old = kernel_find_set(load->live, set->name);
	const struct sessions *sessions = &load->sessions;
	struct bloomgate_key peer;
	int err = 0;

	if (set->type != BLOOMGATE_TYPE_ADDRESS)
		return 0;
	for (size_t i = 0; !err && i < sessions->count; i++) {
		load->holds[i][index] =
			(set->unlisted && plan->incomplete) ||
			plan_set_holds(plan, &sessions->items[i].peer);
		range_to_key(&sessions->items[i].peer, &peer);
		if (old && old->stats.bans && old->policy.type == set->type)
			err = netlink_get_bans(load->kernel.link, set->name,
					       &peer, note_ban,
					       &load->holds[i][index]);
	}
	return err;
}

void load_note_kept(struct load *load, size_t index, bool kept)
{
	const struct config_set *set = &load->next->config->sets[index];

	for (size_t i = 0; i < load->sessions.count; i++)
		load->holds[i][index] =
			(set->unlisted && load->next->sets[index].incomplete) ||
			(kept && lockout_holds(&load->kernel, set->name,
					       &load->sessions.items[i]));
}

static int send_snapshot(struct netlink *link, const struct config_set *set,
			 const struct plan_set *plan)
{
	const struct netlink_policy policy = load_policy(set, plan->incomplete);
	const struct labelled *all = &plan->snapshot;
	const struct netlink_contents contents = {
		.lists = plan->labels,
		.list_count = plan->label_count,
		.ipv4_count = MIN(all->v4_count, UINT32_MAX),
		.ipv6_count = MIN(all->v6_count, UINT32_MAX),
		.name_count = MIN(all->name_count, UINT32_MAX),
		.name_bytes = MIN(all->name_bytes, UINT32_MAX),
	};
	struct netlink_chunk chunks[LOAD_CHUNKS];
	int err = netlink_define(link, &policy, &contents);

	load_chunks(plan, chunks);
	for (size_t i = 0; !err && i < LOAD_CHUNKS; i++)
		err = netlink_send(link, set->name, &chunks[i]);
	return err;
}

int load_set_failed(struct load *load, const struct config_set *set, int err)
{
	return err ? fail_with(load->failure, err,
			       "the kernel refused the set %s: %s", set->name,
			       netlink_error(load->kernel.link, err)) :
		     0;
}

static int send_exact(struct load *load, size_t index,
		      const struct plan_set *plan)
{
	const struct config_set *set = &load->next->config->sets[index];
	struct set_state *state = &load->next->sets[index];
	const struct labelled *all = &plan->snapshot;
	int err = 0;

	state->entries = all->v4_count + all->v6_count + all->name_count;
	state->incomplete = plan->incomplete;
	memcpy(state->problem, plan->refusal, sizeof(state->problem));
	if (plan->refusal[0] && load->strict && !load->dry_run)
		return fail_with(load->failure, -EINVAL, "%s", plan->refusal);
	if (!load->dry_run)
		err = send_snapshot(load->kernel.link, set, plan);
	return load_set_failed(load, set,
			       err ?: note_sessions(load, index, plan));
}

static int send_unchanged(struct load *load, size_t index)
{
	const struct config_set *set = &load->next->config->sets[index];
	const struct netlink_policy policy =
		load_policy(set, load->base->sets[index].incomplete);

	load->next->sets[index] = load->base->sets[index];
	load_note_kept(load, index, true);
	return load_set_failed(
		load, set, netlink_define(load->kernel.link, &policy, NULL));
}

static int send_exact_sets(struct load *load)
{
	const struct config *config = load->next->config;
	struct plan_set plan;
	int err = 0;

	for (size_t i = 0; !err && i < config->set_count; i++) {
		if (config->sets[i].bloom)
			continue;
		if (!load->resend[i]) {
			err = send_unchanged(load, i);
			continue;
		}
		err = gather_plan(load, i, &plan);
		if (err)
			break;
		err = send_exact(load, i, &plan);
		plan_set_free(&plan);
	}
	return err;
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
	return load->force ? 0 : load_object(load, check_bans_stay(load));
}

int load_run(struct load *load)
{
	int err;

	load->objections = json_array();
	err = look_at_kernel(load);
	err = err ?: stream_prepare(load);
	err = err ?: load_object(load, stream_check_adds(load, load->live));
	err = err ?: gather_lists(load);
	if (err)
		return err;
	choose_sessions(load);
	client_progress(load->client, "load", "", 0, 0);
	err = send_bloom_sets(load);
	err = err ?: send_exact_sets(load);
	err = err ?: load_object(load, check_sessions(load));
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
