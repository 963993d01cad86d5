// SPDX-License-Identifier: GPL-2.0
/* The command "show". */
#include "service/bans.h"
#include "service/commands.h"
#include "service/listing.h"
#include "service/status.h"

struct showing {
	const struct state *state;
	const struct config_set *only;
	struct listing listing;
};

static int list_set(struct kernel *kernel, const struct kernel_set *set,
		    struct showing *showing)
{
	struct listing *listing = &showing->listing;
	int err = listing_add_set(listing, status_set(showing->state, set));

	if (err || set->policy.bloom)
		return err;
	err = netlink_get_entries(kernel->link, set->name, listing_add_chunk,
				  listing);
	if (err)
		return err;
	return bans_each(kernel, set->name, NULL, listing_add_ban, listing);
}

static int list_sets(struct kernel *kernel, const struct kernel_sets *sets,
		     void *context)
{
	struct showing *showing = context;
	int err = 0;

	listing_free(&showing->listing);
	for (size_t i = 0; !err && i < sets->count; i++)
		if (!showing->only ||
		    !strcmp(showing->only->name, sets->items[i].name))
			err = list_set(kernel, &sets->items[i], showing);
	return err;
}

int command_show(struct client *client, const struct state *state)
{
	struct showing showing = { .state = state };
	struct kernel kernel;
	int err = commands_find_set(client, state, &showing.only);

	if (err)
		return err;
	if (showing.only && showing.only->bloom)
		return fail_with(
			&client->failure, -EOPNOTSUPP,
			"%s is a bloom set, which stores no keys and so cannot show them: `bloomgate query` asks about one",
			showing.only->name);
	err = kernel_open(&kernel, &client->failure);
	if (!err)
		err = kernel_link_failed(
			&kernel, kernel_dump(&kernel, list_sets, &showing),
			&client->failure);
	kernel_close(&kernel);
	err = err ?: listing_send(&showing.listing, client);
	listing_free(&showing.listing);
	return err;
}
