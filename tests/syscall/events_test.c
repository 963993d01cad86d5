// SPDX-License-Identifier: GPL-2.0
/* The multicast groups "bans" and "drops". */
#include <netinet/in.h>
#include <time.h>

#include "sets.h"
#include "wire.h"

#define PATIENCE_MS 20000

static struct client *listen_to(const char *group)
{
	struct client *listener = client_open();

	assert_ok(client_join(listener, group));
	return listener;
}

static void assert_silent(struct client *listener)
{
	assert_int_equal(client_await(listener, 0), -EAGAIN);
}

/* The next event is about just this ban; returns its time left. */
static uint64_t assert_ban_event(struct client *listener, const char *set,
				 const char *key, enum bloomgate_change change)
{
	struct reply event;
	struct ban ban;

	assert_ok(client_await(listener, PATIENCE_MS));
	assert_true(next_reply(listener, &event));
	assert_int_equal(event.command, BLOOMGATE_CMD_BAN_EVENT);
	assert_string_equal(GOT(event, SET).data, set);
	assert_int_equal(attr_number(GOT(event, PID)),
			 change == BLOOMGATE_EXPIRED ? 0 : getpid());
	assert_true(next_ban(&GOT(event, BANS), &ban));
	assert_int_equal(GOT(event, BANS).size, 0);
	assert_string_equal(ban.owner, "me");
	assert_string_equal(ban.text, key);
	assert_int_equal(ban.change, change);
	return ban.msecs;
}

static void each_change_of_a_ban_is_an_event(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_BANS);

	add("", "me", "192.0.2.0/24", 0);
	add("", "me", "192.0.2.0/24", 1000);
	lift("", "me", "192.0.2.0/24");
	add("", "me", "alice", 0);
	flush("", "");
	assert_int_equal(assert_ban_event(listener, "block", "192.0.2.0/24",
					  BLOOMGATE_ADDED),
			 0);
	assert_in_range(assert_ban_event(listener, "block", "192.0.2.0/24",
					 BLOOMGATE_REFRESHED),
			990000, 1000000);
	assert_int_equal(assert_ban_event(listener, "block", "192.0.2.0/24",
					  BLOOMGATE_REMOVED),
			 0);
	assert_ban_event(listener, "users", "alice", BLOOMGATE_ADDED);
	assert_ban_event(listener, "users", "alice", BLOOMGATE_REMOVED);
	assert_silent(listener);
}

static void expiry_is_an_event(void **state)
{
	struct client *listener;

	add("allow", "me", "192.0.2.1", 1000);
	listener = listen_to(BLOOMGATE_GROUP_BANS);
	add("allow", "me", "2001:db8::1", 1);
	assert_ban_event(listener, "allow", "2001:db8::1/128", BLOOMGATE_ADDED);
	assert_ban_event(listener, "allow", "2001:db8::1/128",
			 BLOOMGATE_EXPIRED);
	assert_int_equal(stats_of(*state, "allow").bans, 1);
}

static void a_batch_gives_its_events_in_order(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_BANS);
	uint32_t next = 1;
	struct reply event;
	struct ban ban;

	add_many("block", "me", next, 1000, 0);
	while (!client_await(listener, 0))
		while (next_reply(listener, &event))
			while (next_ban(&GOT(event, BANS), &ban))
				assert_int_equal(ipv4_of(ban.key), next++);
	assert_int_equal(next, 1001);
}

static void what_changes_no_ban_sends_nothing(void **state)
{
	struct client *listener;

	assert_ok(reload(*state, NO_CHUNK, NAMES("mine", DROP)));
	add("mine", "me", "alice", 0);
	listener = listen_to(BLOOMGATE_GROUP_BANS);
	assert_ok(begin(*state));
	assert_ok(step(*state, DEFINE, NAMES("taken", NONE), SHAPE(100)));
	assert_ok(step(*state, COMMIT, FLAG(FORCE)));
	assert_int_equal(add("taken", "", "alice", 0), BLOOMGATE_ADDED);
	lift("", "me", "192.0.2.1");
	add("", "me", "192.0.2.1/8", 0);
	assert_silent(listener);
}

static void a_slow_listener_learns_of_its_loss(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_BANS);

	assert_int_equal(add_many("block", "me", 1, 20000, 0), 20000);
	assert_int_equal(client_await(listener, 0), -ENOBUFS);
}

static struct bloomgate_drop next_drop(struct client *listener, const char *set,
				       const char *source)
{
	struct bloomgate_drop drop;
	struct reply event;

	assert_ok(client_await(listener, PATIENCE_MS));
	assert_true(next_reply(listener, &event));
	assert_int_equal(event.command, BLOOMGATE_CMD_DROP_EVENT);
	assert_string_equal(GOT(event, SET).data, set);
	assert_string_equal(GOT(event, SOURCE).data, source);
	copy_attr(&drop, sizeof(drop), GOT(event, DROP));
	assert_in_range(drop.time_ns / 1000000000, time(NULL) - 60,
			time(NULL) + 1);
	return drop;
}

/* Compares every byte, so none can be left uninitialised. */
static void assert_drop(struct bloomgate_drop drop, const char *from,
			const char *to, uint8_t action, uint8_t origin)
{
	const struct bloomgate_key source = key_of(from), host = key_of(to);
	struct bloomgate_drop expected = {
		.time_ns = drop.time_ns,
		.interface = WIRE_INTERFACE,
		.source_port = WIRE_SOURCE_PORT,
		.destination_port = wire_port(),
		.type = source.type,
		.protocol = IPPROTO_UDP,
		.direction = BLOOMGATE_IN,
		.action = action,
		.origin = origin,
	};

	memcpy(expected.source, source.addr, sizeof(source.addr));
	memcpy(expected.destination, host.addr, sizeof(host.addr));
	assert_memory_equal(&drop, &expected, sizeof(drop));
}

static void a_drop_is_an_event(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_DROPS);

	assert_ok(load_spaced(*state, IP(192, 0, 2, 1), 1, 1));
	add("", "me", "2001:db8::1", 0);
	assert_true(arrives("192.0.2.2"));
	assert_false(arrives("192.0.2.1"));
	assert_false(arrives("2001:db8::1"));
	assert_drop(next_drop(listener, "block", "first"), "192.0.2.1",
		    WIRE_HOST4, BLOOMGATE_ACTION_DROP, BLOOMGATE_ORIGIN_LIST);
	assert_drop(next_drop(listener, "block", "me"), "2001:db8::1",
		    WIRE_HOST6, BLOOMGATE_ACTION_DROP, BLOOMGATE_ORIGIN_BAN);
	assert_silent(listener);
}

static void a_dry_run_is_an_event(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_DROPS);

	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("trial", COUNT)));
	add("trial", "me", "192.0.2.1", 0);
	assert_true(arrives("192.0.2.1"));
	assert_drop(next_drop(listener, "trial", "me"), "192.0.2.1", WIRE_HOST4,
		    BLOOMGATE_ACTION_COUNT, BLOOMGATE_ORIGIN_BAN);
}

static void drop_events_are_limited_and_count_the_rest(void **state)
{
	struct client *listener = listen_to(BLOOMGATE_GROUP_DROPS);
	const double start = seconds_now();
	uint64_t events = 0, skipped = 0;
	const uint64_t sent = 2000;

	add("", "me", "192.0.2.1", 0);
	/* The last count comes without a further packet. */
	for (uint64_t i = 0; events + skipped < sent; i++) {
		struct bloomgate_drop drop;
		struct reply event;

		if (i >= sent)
			assert_ok(client_await(listener, PATIENCE_MS));
		else if (arrives("192.0.2.1") || client_await(listener, 0))
			continue;
		assert_true(next_reply(listener, &event));
		copy_attr(&drop, sizeof(drop), GOT(event, DROP));
		skipped += drop.skipped;
		events++;
	}
	assert_true(events <=
		    (seconds_now() - start + 1) * BLOOMGATE_DROPS_PER_SECOND);
	assert_int_equal(events + skipped, sent);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(each_change_of_a_ban_is_an_event),
		CASE(expiry_is_an_event),
		CASE(a_batch_gives_its_events_in_order),
		CASE(what_changes_no_ban_sends_nothing),
		CASE(a_slow_listener_learns_of_its_loss),
		CASE(a_drop_is_an_event),
		CASE(a_dry_run_is_an_event),
		CASE(drop_events_are_limited_and_count_the_rest),
	};

	return cmocka_run_group_tests(tests, wire_setup, NULL);
}
