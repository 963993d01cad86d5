// SPDX-License-Identifier: GPL-2.0
#include "service/export.h"

#include <unistd.h>

#include "service/gather.h"
#include "service/keep.h"
#include "service/listing.h"
#include "service/report.h"
#include "service/send.h"
#include "service/store.h"

struct selection {
	const char *set;
	struct listing *listing;
};

static int add_ban_of_set(const struct netlink_ban *ban, const char *reason,
			  void *context)
{
	const struct selection *selection = context;

	return strcmp(ban->set, selection->set) ?
		       0 :
		       listing_add_ban(ban, reason, selection->listing);
}

static int add_plan(struct listing *listing, const struct config_set *set,
		    const struct plan_set *plan)
{
	json_t *head = report_policy(set, plan->incomplete),
	       *lists = json_array();
	struct netlink_chunk chunks[SEND_CHUNKS];
	int err;

	for (size_t i = 0; i < plan->label_count; i++)
		json_array_append_new(lists, report_bare_list(plan->labels[i]));
	json_object_set_new(head, "lists", lists);
	err = listing_add_set(listing, head);
	send_chunks(plan, chunks);
	for (size_t i = 0; !err && i < SEND_CHUNKS; i++)
		err = listing_add_chunk(&chunks[i], listing);
	return err;
}

static int add_set(struct load *load, size_t index, struct listing *listing)
{
	const struct config_set *set = &load->next->config->sets[index];
	struct selection selection = { set->name, listing };
	struct plan_set plan;
	int err = gather_plan(load, index, &plan);

	if (err)
		return err;
	err = add_plan(listing, set, &plan) ?:
		      store_each(add_ban_of_set, &selection);
	plan_set_free(&plan);
	return err ? fail_with(load->failure, err, "%s", strerror(-err)) : 0;
}

static int add_sets(struct load *load, struct listing *listing)
{
	const struct config *config = load->next->config;
	struct failure failure;
	int err = 0;

	for (size_t i = 0; i < config->list_count; i++)
		if (load->next->lists[i].error[0])
			log_say(LOG_WARNING, "list %s: %s",
				config->lists[i].name,
				load->next->lists[i].error);
	store_read_only();
	store_begin();
	for (size_t i = 0; !err && i < config->set_count; i++)
		err = add_set(load, i, listing);
	if (store_end(true, &failure))
		log_say(LOG_WARNING, "bans are left out: %s", failure.message);
	return err;
}

/* As at a start, the last good config stands in for one bad or unconfirmed. */
static struct state *choose_config(const char *path, struct failure *failure)
{
	struct state *state = NULL;

	if (keep_has_trial())
		failure_set(failure, "`reload --try` was not confirmed");
	else
		state = state_read(path, failure);
	if (state)
		return state;
	state = keep_recall();
	if (state)
		log_say(LOG_WARNING, "using the last good config: %s",
			failure->message);
	return state;
}

int export_run(const char *config_path)
{
	struct client output = { .fd = STDOUT_FILENO };
	struct load load = {
		.next = choose_config(config_path, &output.failure),
		.scope = keep_has_trial() ? LOAD_COPIES : LOAD_EVERYTHING,
		.failure = &output.failure,
	};
	struct listing listing = {};
	int err = load.next ? gather_lists(&load) : -EINVAL;

	err = err ?: add_sets(&load, &listing);
	err = err ?: listing_send(&listing, &output);
	if (err)
		client_fail(&output);
	listing_free(&listing);
	gather_release(&load);
	state_put(load.next);
	return err;
}
