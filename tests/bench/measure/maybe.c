// SPDX-License-Identifier: GPL-2.0
/* A bloom set against the BPF bloom map, at no more than the map's error. */
#include <arpa/inet.h>

#include "keys/union.h"
#include "lib/sizing.h"
#include "measure.h"

enum {
	GATE,
	BPF,
	CONTENDERS
};

static void draw_keys(size_t count, struct keys *list, struct labelled *keys)
{
	*keys = (struct labelled){ .v4 = allocate(count, sizeof(*keys->v4)),
				   .v4_count = count };
	for (size_t i = 0; i < count; i++) {
		const struct range address = random_public4(32);

		keys->v4[i].first = keys->v4[i].last = address.first[0];
		must(keys_add_range(list, &address));
	}
	must(keys_merge(list));
}

static int load_map(const struct labelled *keys, unsigned int hashes)
{
	uint32_t *addresses = allocate(keys->v4_count, sizeof(*addresses));
	const int map = bloom_map_new(keys->v4_count, hashes);

	for (size_t i = 0; i < keys->v4_count; i++)
		addresses[i] = htonl(keys->v4[i].first);
	probe_fill(map, addresses, sizeof(*addresses), keys->v4_count);
	free(addresses);
	return map;
}

void measure_maybe(char **arguments)
{
	struct bloomgate_bloom shape;
	const struct gate_set set = { "maybe", .lists = 1, .bloom = &shape };
	struct contender all[CONTENDERS];
	struct keys list = { 0 };
	struct labelled keys;
	struct stream absent;
	double rate;

	draw_keys(strtoul(arguments[0], NULL, 10), &list, &keys);
	absent = stream_unlisted(&list);
	all[BPF] = contender_new("BPF bloom map", PROBE_BLOOM);
	all[BPF].map = load_map(&keys, strtoul(arguments[1], NULL, 10));
	all[BPF].inexact = true;
	rate = verify(&all[BPF], &absent);
	record("maybe rate", all[BPF].name, 100 * rate);

	all[GATE] = contender_new("bloomgate", PROBE_HOOKS);
	all[GATE].inexact = true;
	must(sizing_choose(keys.v4_count, rate, &shape));
	gate_commit(&set, &keys);
	record("maybe rate", "bloomgate", 100 * verify(&all[GATE], &absent));

	race("maybe absent", all, CONTENDERS, absent);
	race("maybe present", all, CONTENDERS, stream_listed(&list));
}
