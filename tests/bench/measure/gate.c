// SPDX-License-Identifier: GPL-2.0
/* Loads bloomgate as the daemon does, without the daemon. */
#include <unistd.h>

#include "keys/union.h"
#include "lib/device.h"
#include "measure.h"
#include "netlink/client.h"

void gate_label(const struct keys *list, size_t lists, struct labelled *out)
{
	must(union_label(&list, 1, out));
	for (size_t i = 0; lists > 1 && i < out->v4_count; i++)
		out->v4[i].label = random_below(lists);
	for (size_t i = 0; lists > 1 && i < out->v6_count; i++)
		out->v6[i].label = random_below(lists);
}

static int send_set(struct netlink *link, const char *name,
		    const struct gate_set *set, const struct labelled *entries)
{
	char lists[BLOOMGATE_MAX_LISTS][BLOOMGATE_LIST_SIZE] = { 0 };
	const struct netlink_policy policy = {
		.set = name,
		.action = strcmp(name, "allow") ? BLOOMGATE_ACTION_DROP :
						  BLOOMGATE_ACTION_ALLOW,
	};
	const struct netlink_contents contents = {
		.lists = lists,
		.list_count = set->lists,
		.ipv4_count = set->bloom ? 0 : entries->v4_count,
		.ipv6_count = set->bloom ? 0 : entries->v6_count,
		.bloom = set->bloom,
	};
	const struct netlink_chunk chunks[] = {
		{ BLOOMGATE_A_IPV4, entries->v4,
		  entries->v4_count * sizeof(*entries->v4), 0 },
		{ BLOOMGATE_A_IPV6, entries->v6,
		  entries->v6_count * sizeof(*entries->v6), 0 },
	};

	for (size_t i = 0; i < set->lists; i++)
		snprintf(lists[i], sizeof(lists[i]), "list%zu", i);
	return netlink_define(link, &policy, &contents) ?:
		       netlink_send(link, name, &chunks[!entries->v4_count]);
}

void gate_commit(const struct gate_set *set, const struct labelled *entries)
{
	char name[BLOOMGATE_SET_SIZE];
	struct netlink *link;
	int err;

	must(netlink_open(&link));
	err = netlink_begin(link);
	for (size_t i = 0; !err && i <= set->twins; i++) {
		snprintf(name, sizeof(name), "%s%.0zu", set->name, i);
		err = send_set(link, name, set, entries);
	}
	err = err ?: netlink_commit(link, true);
	if (err)
		die("loading %s: %s", set->name, netlink_error(link, err));
	netlink_close(link);
}

void gate_load(const char *set, const struct keys *list)
{
	struct labelled entries;

	gate_label(list, 1, &entries);
	gate_commit(&(struct gate_set){ .name = set, .lists = 1 }, &entries);
	labelled_free(&entries);
}

void gate_ban(const struct bloomgate_key *keys, size_t count)
{
	const int device = must(device_open(NULL));
	const struct device_batch batch = {
		.owner = "bench",
		.count = count,
		.keys = keys,
		.results = allocate(count, sizeof(int32_t)),
	};

	must(device_add(device, &batch));
	for (size_t i = 0; i < count; i++)
		must(batch.results[i]);
	free(batch.results);
	close(device);
}
