// SPDX-License-Identifier: GPL-2.0
/*
 * Packets, reloads, expiring bans, dumps and set deletion, all at once, for
 * DURATION seconds: half of it on one module, half on one after another.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "sets.h"
#include "wire.h"

/* Every snapshot lists every fourth address from here on, and no odd one. */
#define LISTED IP(198, 18, 0, 0)
#define SPAN 20000
#define BANNED IP(203, 0, 113, 0)
#define ROUNDS 10
/* Caches come and go by about this much. */
#define SLACK_KB 2048

static atomic_bool unloading;
static atomic_long packets, reloads, bans;
static double deadline;

static bool running(void)
{
	return seconds_now() < deadline;
}

static void send_packets(uint64_t random)
{
	while (running()) {
		const uint32_t address =
			LISTED + 4 + random_below(&random, SPAN / 4 - 1) * 4;

		require(!key_arrives(key_of_ipv4(address)));
		require(key_arrives(key_of_ipv4(address + 1)));
		require(key_arrives(key_of_ipv4(LISTED)));
		require(!arrives("2001:db8::1") && arrives("2001:db9::1"));
		packets += 5;
	}
	wire_leave();
}

/* Every other reload deletes the set "passing". */
static void reload_sets(struct client *client)
{
	while (running()) {
		const uint32_t stride = ++reloads % 2 ? 2 : 4;

		require(!begin(client));
		require(!step(client, DEFINE, ADDRESSES("block", DROP),
			      TWO_LISTS, U32(IPV4_COUNT, SPAN / stride)));
		require(!send_spaced(client, "block", LISTED, stride,
				     SPAN / stride));
		if (stride == 2)
			require(!step(client, DEFINE,
				      ADDRESSES("passing", DROP)));
		require(!step(client, COMMIT, FLAG(FORCE)));
	}
}

static void churn_bans(uint64_t random)
{
	while (running()) {
		const uint32_t brief =
			IP(100, 0, 0, 0) + random_below(&random, 1 << 24);
		const struct bloomgate_key key =
			key_of_ipv4(BANNED + random_below(&random, 256));

		add_many("block", "brief", brief, 4, 1);
		submit(BLOOMGATE_IOC_ADD, "passing", "me", key_of_ipv4(brief));
		require(submit(BLOOMGATE_IOC_ADD, "", "me", key) ==
			BLOOMGATE_ADDED);
		require(!key_arrives(key));
		require(submit(BLOOMGATE_IOC_REMOVE, "", "me", key) ==
			BLOOMGATE_REMOVED);
		require(key_arrives(key));
		bans += 6;
	}
	wire_leave();
}

static void dump_sets(struct client *client)
{
	while (running()) {
		const int result = dump(client, GET_BANS, SET("passing"));

		require(!result || result == -ENOENT);
		require(!dump(client, GET_BANS, SET("block")));
		require(!dump(client, GET_ENTRIES, SET("block")));
		require(stats_of(client, "allow").bans == 1);
	}
}

static void listen_to_events(struct client *client)
{
	require(!client_join(client, BLOOMGATE_GROUP_BANS));
	require(!client_join(client, BLOOMGATE_GROUP_DROPS));
	while (running())
		client_await(client, 100);
}

static void work(unsigned int thread)
{
	static void (*const jobs[])(struct client *) = { reload_sets, dump_sets,
							 listen_to_events };
	const uint64_t seed = env_number("SEED", 1) + thread + packets;

	if (thread < ARRAY_SIZE(jobs))
		jobs[thread](client_open());
	else if (thread == ARRAY_SIZE(jobs))
		churn_bans(seed);
	else
		send_packets(seed);
}

static void run_round(double seconds)
{
	require(!load_spaced(client_open(), LISTED, 4, SPAN / 4));
	require(add("block", "me", "2001:db8::/32", 0) > 0);
	require(add("allow", "me", "198.18.0.0", 0) > 0);
	deadline = seconds_now() + seconds;
	in_threads(6, work);
	clients_close();
	flush("passing", "");
}

static void *flood(void *unused)
{
	while (unloading)
		key_arrives(key_of_ipv4(LISTED + 4));
	wire_leave();
	return NULL;
}

static void reinsert_under_traffic(void)
{
	pthread_t thread;

	unloading = true;
	require(!pthread_create(&thread, NULL, flood, NULL));
	module_unload();
	module_load();
	unloading = false;
	pthread_join(thread, NULL);
}

static void let_bans_expire(void)
{
	struct client *client = client_open();
	const double limit = seconds_now() + 60;

	while (stats_of(client, "block").bans > 1) {
		require(seconds_now() < limit);
		sleep_ms(100);
	}
}

/* What is freed by RCU is freed a little later, so this takes the lowest. */
static long settled_memory(void)
{
	long lowest = kernel_memory();

	for (int i = 0; i < 10; i++) {
		sleep_ms(100);
		lowest = MIN(lowest, kernel_memory());
	}
	return lowest;
}

static void soak(void (*between_rounds)(void))
{
	const double seconds = env_number("DURATION", 600) / 2.0 / ROUNDS;
	long early = 0, late;

	for (int round = 1; round <= ROUNDS; round++) {
		run_round(seconds);
		between_rounds();
		if (round == 2)
			early = settled_memory();
	}
	late = settled_memory();
	printf("%ld packets, %ld reloads, %ld bans; memory from %ld to %ld kB\n",
	       packets, reloads, bans, early, late);
	assert_true(late < early + SLACK_KB);
	packets = reloads = bans = 0;
}

static void one_module_stays_right_and_does_not_grow(void **state)
{
	soak(let_bans_expire);
}

static void unloading_under_traffic_leaves_nothing(void **state)
{
	soak(reinsert_under_traffic);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(one_module_stays_right_and_does_not_grow),
		CASE(unloading_under_traffic_leaves_nothing),
	};

	return cmocka_run_group_tests(tests, wire_setup, NULL);
}
