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

static void fill(int map, const struct bloomgate_bloom *shape,
		 const struct labelled *keys)
{
	uint32_t *addresses = allocate(keys->v4_count, sizeof(*addresses));

	for (size_t i = 0; i < keys->v4_count; i++)
		addresses[i] = htonl(keys->v4[i].first);
	probe_fill(map, shape, addresses, sizeof(*addresses), keys->v4_count);
	free(addresses);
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
	all[BPF].map =
		bloom_map_new(keys.v4_count, strtoul(arguments[1], NULL, 10));
	fill(all[BPF].map, NULL, &keys);
	all[BPF].inexact = true;
	rate = verify(&all[BPF], &absent);
	record("maybe rate", all[BPF].name, 100 * rate);

	all[GATE] = contender_new("bloomgate", PROBE_FILTER);
	all[GATE].inexact = true;
	must(sizing_choose(keys.v4_count, rate, &shape));
	fill(-1, &shape, &keys);
	record("maybe rate", "bloomgate", 100 * verify(&all[GATE], &absent));
	race("maybe absent", all, CONTENDERS, absent);
	race("maybe present", all, CONTENDERS, stream_listed(&list));

	all[GATE].path = PROBE_HOOKS;
	contender_enter(&all[GATE]);
	gate_commit(&set, &keys);
	race("maybe hook", all, CONTENDERS, stream_unlisted(&list));
}
