// SPDX-License-Identifier: GPL-2.0
#include "service/send.h"

#include <sys/param.h>

#include "service/gather.h"
#include "service/lockout.h"

struct netlink_policy send_policy(const struct config_set *set, bool incomplete)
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

void send_chunks(const struct plan_set *plan,
		 struct netlink_chunk chunks[SEND_CHUNKS])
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

void send_note_kept(struct load *load, size_t index, bool kept)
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
	const struct netlink_policy policy = send_policy(set, plan->incomplete);
	const struct labelled *all = &plan->snapshot;
	const struct netlink_contents contents = {
		.lists = plan->labels,
		.list_count = plan->label_count,
		.ipv4_count = MIN(all->v4_count, UINT32_MAX),
		.ipv6_count = MIN(all->v6_count, UINT32_MAX),
		.name_count = MIN(all->name_count, UINT32_MAX),
		.name_bytes = MIN(all->name_bytes, UINT32_MAX),
	};
	struct netlink_chunk chunks[SEND_CHUNKS];
	int err = netlink_define(link, &policy, &contents);

	send_chunks(plan, chunks);
	for (size_t i = 0; !err && i < SEND_CHUNKS; i++)
		err = netlink_send(link, set->name, &chunks[i]);
	return err;
}

int send_failed(struct load *load, const struct config_set *set, int err)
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
	return send_failed(load, set, err ?: note_sessions(load, index, plan));
}

static int send_unchanged(struct load *load, size_t index)
{
	const struct config_set *set = &load->next->config->sets[index];
	const struct netlink_policy policy =
		send_policy(set, load->base->sets[index].incomplete);

	load->next->sets[index] = load->base->sets[index];
	send_note_kept(load, index, true);
	return send_failed(load, set,
			   netlink_define(load->kernel.link, &policy, NULL));
}

int send_exact_sets(struct load *load)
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
