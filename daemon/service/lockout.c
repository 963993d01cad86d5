// SPDX-License-Identifier: GPL-2.0
#include "service/lockout.h"

#include <stdlib.h>

#include "lib/prefix.h"
#include "service/grace.h"

bool lockout_holds(const struct kernel *kernel, const char *set,
		   const struct plan_session *session)
{
	struct bloomgate_key peer;

	range_to_key(&session->peer, &peer);
	return kernel_query(kernel, set, &peer, NULL) > BLOOMGATE_ABSENT;
}

int lockout_check(const struct config *config, const bool holds[],
		  const struct plan_session *session, struct failure *failure)
{
	const struct config_set *cut = plan_find_cut(config, holds, session);
	char peer[RANGE_TEXT_SIZE];

	if (!cut)
		return 0;
	range_format(&session->peer, peer);
	return refuse(
		failure,
		"you are logged in from %s, which the set %s would then drop",
		peer, cut->name);
}

static bool surely_covers(const struct config_set *set,
			  const struct plan_session *session)
{
	return !set->interface_count && (session->port || !set->port_count);
}

/*
 * A set that only may drop the session, on some port or interface, says nothing
 * new about it by still doing so, and must not hide one that does.
 */
static const struct config_set *find_new_cut(const struct config *before,
					     bool held[],
					     const struct config *after,
					     bool holds[],
					     const struct plan_session *session)
{
	const struct config_set *old, *new;

	while ((old = plan_find_cut(before, held, session))) {
		if (surely_covers(old, session))
			return NULL;
		held[old - before->sets] = old->unlisted;
		new = config_find_set(after, old->name);
		if (new && !surely_covers(new, session))
			holds[new - after->sets] = new->unlisted;
	}
	return plan_find_cut(after, holds, session);
}

int lockout_avert(const struct kernel *kernel, const struct kernel_sets *live,
		  const struct config *config, bool holds[],
		  const struct plan_session *session, struct failure *failure)
{
	struct config *before = calloc(1, sizeof(*before));
	bool held[BLOOMGATE_MAX_SETS];
	const struct config_set *cut;

	if (!before)
		return fail_memory(failure);
	before->set_count = live->count;
	for (size_t i = 0; i < live->count; i++) {
		const struct kernel_set *set = &live->items[i];

		before->sets[i] = set->policy;
		held[i] = (set->policy.unlisted && set->incomplete) ||
			  lockout_holds(kernel, set->name, session);
	}
	cut = find_new_cut(before, held, config, holds, session);
	free(before);
	return cut ? grace_grant(kernel, &session->peer, cut->name, failure) :
		     0;
}

static bool any_holds(const struct request *request,
		      const struct bloomgate_key *peer)
{
	for (size_t i = 0; i < request->key_count; i++)
		if (request->keys[i].type == peer->type &&
		    prefix_holds(&request->keys[i], peer))
			return true;
	return false;
}

int lockout_check_add(const struct kernel *kernel, const struct config *config,
		      const struct config_set *set, struct client *client)
{
	const struct request *request = &client->request;
	bool holds[BLOOMGATE_MAX_SETS];
	struct bloomgate_key peer;
	int err = 0;

	for (size_t i = 0; !err && i < request->sessions.count; i++) {
		range_to_key(&request->sessions.items[i].peer, &peer);
		if (!any_holds(request, &peer))
			continue;
		/* Only what this ban does counts, and what could save from it. */
		for (size_t j = 0; j < config->set_count; j++) {
			const struct config_set *other = &config->sets[j];

			holds[j] = other == set || other->unlisted ||
				   (other->action == BLOOMGATE_ACTION_ALLOW &&
				    lockout_holds(kernel, other->name,
						  &request->sessions.items[i]));
		}
		err = lockout_check(config, holds, &request->sessions.items[i],
				    &client->failure);
	}
	return err;
}

struct lifting {
	const struct request *request;
	bool stays;
};

static bool is_lifted(const struct request *request,
		      const struct netlink_ban *ban)
{
	if (request->owner && *request->owner &&
	    strcmp(request->owner, ban->owner))
		return false;
	for (size_t i = 0; i < request->key_count; i++)
		if (request->keys[i].length == ban->key.length &&
		    prefix_holds(&ban->key, &request->keys[i]))
			return true;
	return !request->key_count;
}

static int note_survivor(const struct netlink_ban *ban, void *context)
{
	struct lifting *lifting = context;

	lifting->stays |= !is_lifted(lifting->request, ban);
	return 0;
}

static int check_lift(const struct kernel *kernel, const struct config *config,
		      const struct config_set *set, struct client *client,
		      const struct plan_session *session)
{
	bool before[BLOOMGATE_MAX_SETS], after[BLOOMGATE_MAX_SETS];
	struct bloomgate_key peer;

	range_to_key(&session->peer, &peer);
	for (size_t i = 0; i < config->set_count; i++) {
		const struct config_set *other = &config->sets[i];
		struct lifting lifting = { &client->request, false };
		struct bloomgate_match match = { 0 };
		int err;

		before[i] = after[i] = kernel_query(kernel, other->name, &peer,
						    &match) > BLOOMGATE_ABSENT;
		/* A query names a list before a ban. */
		if (match.origin != BLOOMGATE_ORIGIN_BAN ||
		    (set && other != set))
			continue;
		err = netlink_get_bans(kernel->link, other->name, &peer,
				       note_survivor, &lifting);
		if (err)
			return kernel_link_failed(kernel, err,
						  &client->failure);
		after[i] = lifting.stays;
	}
	if (plan_find_cut(config, before, session))
		return 0;
	return lockout_check(config, after, session, &client->failure);
}

int lockout_check_lift(const struct config *config,
		       const struct config_set *set, struct client *client)
{
	const struct sessions *sessions = &client->request.sessions;
	struct kernel kernel;
	int err;

	if (!sessions->count || client->request.force)
		return 0;
	err = kernel_open(&kernel, &client->failure);
	for (size_t i = 0; !err && i < sessions->count; i++)
		err = check_lift(&kernel, config, set, client,
				 &sessions->items[i]);
	kernel_close(&kernel);
	return err;
}
