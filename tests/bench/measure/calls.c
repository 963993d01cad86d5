// SPDX-License-Identifier: GPL-2.0
/* Queries and adds from C: our ioctl against ipset's netlink. */
#include <linux/netfilter/ipset/ip_set.h>

#include "lib/device.h"
#include "measure.h"

#define ROUNDS 8
#define BATCH MESSAGE_KEYS
#define KEYS (10 * BATCH) /* a round */

static struct range addresses[KEYS];
static struct bloomgate_key keys[KEYS];
static bool listed[KEYS];
static int device, netfilter;

/* For queries every other one is listed; for adds none is. */
static void draw(const struct keys *list, bool adding)
{
	const unsigned int bits = 32 * list_family(list);

	for (size_t i = 0; i < KEYS; i++) {
		listed[i] = !adding && i % 2;
		do
			addresses[i] = listed[i] ? random_listed(list, bits) :
						   random_public(list, bits);
		while (keys_overlap(list, &addresses[i]) != listed[i]);
		range_to_key(&addresses[i], &keys[i]);
	}
}

static void call_gate(bool adding, size_t first, size_t count)
{
	static int32_t results[BATCH];
	const struct device_batch batch = { .owner = adding ? "bench" : NULL,
					    .count = count,
					    .keys = keys + first,
					    .results = results };

	must((adding ? device_add : device_query)(device, &batch));
	for (size_t i = 0; i < count; i++)
		if (adding ? results[i] <= 0 : results[i] != listed[first + i])
			die("bloomgate answered %d", results[i]);
}

static void call_ipset(bool adding, size_t first, size_t count)
{
	const bool absent = !adding && !listed[first];
	const int result = ipset_call(netfilter,
				      adding ? IPSET_CMD_ADD : IPSET_CMD_TEST,
				      "lists", addresses + first, count);

	if (result != (absent ? -IPSET_ERR_EXIST : 0))
		die("ipset answered %d", result);
}

/* Nanoseconds a key. */
static double time_calls(void (*call)(bool, size_t, size_t),
			 const struct keys *list, bool adding, size_t batch)
{
	double start;

	draw(list, adding);
	/* So that each round pays for growing the table of bans. */
	must(device_flush(device, NULL, NULL));
	start = seconds_now();
	for (size_t i = 0; i < KEYS; i += batch)
		call(adding, i, batch);
	return (seconds_now() - start) * 1e9 / KEYS;
}

static void run_round(const struct keys *list, bool adding)
{
	const char *one = adding ? "add call" : "query call";
	const char *many = adding ? "add batch" : "query batch";
	const double theirs = time_calls(call_ipset, list, adding, 1);
	const double ours = time_calls(call_gate, list, adding, BATCH);

	record(one, "bloomgate", time_calls(call_gate, list, adding, 1));
	record(one, "ipset", theirs);
	record(many, "bloomgate", ours);
	record(many, "ipset", theirs);
	if (!adding)
		return;
	record("add batches", "bloomgate", ours);
	record("add batches", "ipset",
	       time_calls(call_ipset, list, true, BATCH));
}

void measure_calls(char **arguments)
{
	struct keys list;

	list_read(arguments[0], &list);
	gate_load("block", &list);
	ipset_load("lists", &list, true);
	device = must(device_open(NULL));
	netfilter = netfilter_open();
	for (int i = 0; i < 2 * ROUNDS; i++)
		run_round(&list, i >= ROUNDS);
}
