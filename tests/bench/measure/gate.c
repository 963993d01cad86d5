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

void gate_commit(const char *set, const struct labelled *entries, size_t lists,
		 const struct bloomgate_bloom *bloom)
{
	char names[BLOOMGATE_MAX_LISTS][BLOOMGATE_LIST_SIZE] = { 0 };
	const struct netlink_policy policy = {
		.set = set,
		.action = strcmp(set, "allow") ? BLOOMGATE_ACTION_DROP :
						 BLOOMGATE_ACTION_ALLOW,
	};
	const struct netlink_contents contents = {
		.lists = names,
		.list_count = lists,
		.ipv4_count = bloom ? 0 : entries->v4_count,
		.ipv6_count = bloom ? 0 : entries->v6_count,
		.bloom = bloom,
	};
	const struct netlink_chunk chunks[] = {
		{ BLOOMGATE_A_IPV4, entries->v4,
		  entries->v4_count * sizeof(*entries->v4), 0 },
		{ BLOOMGATE_A_IPV6, entries->v6,
		  entries->v6_count * sizeof(*entries->v6), 0 },
	};
	struct netlink *link;
	int err;

	for (size_t i = 0; i < lists; i++)
		snprintf(names[i], sizeof(names[i]), "list%zu", i);
	must(netlink_open(&link));
	err = netlink_begin(link);
	err = err ?: netlink_define(link, &policy, &contents);
	err = err ?: netlink_send(link, set, &chunks[!entries->v4_count]);
	err = err ?: netlink_commit(link, true);
	if (err)
		die("loading %s: %s", set, netlink_error(link, err));
	netlink_close(link);
}

void gate_load(const char *set, const struct keys *list, size_t lists)
{
	struct labelled entries;

	gate_label(list, lists, &entries);
	gate_commit(set, &entries, lists, NULL);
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
