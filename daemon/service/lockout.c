// SPDX-License-Identifier: GPL-2.0
#include "service/lockout.h"

#include "lib/prefix.h"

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
				    kernel_query(kernel, other->name, &peer,
						 NULL) > BLOOMGATE_ABSENT);
		}
		err = lockout_check(config, holds, &request->sessions.items[i],
				    &client->failure);
	}
	return err;
}
