// SPDX-License-Identifier: GPL-2.0
/* Bans, verdicts, pauses, and the packets that follow from them. */
#include "sets.h"
#include "wire.h"

static void assert_match(const char *key, int verdict, const char *set,
			 const char *source, uint32_t origin)
{
	struct bloomgate_match match;

	assert_int_equal(query_match("", key, 0, &match), verdict);
	assert_true(is_padded(match.set, sizeof(match.set)));
	assert_true(is_padded(match.source, sizeof(match.source)));
	assert_string_equal(match.set, set);
	assert_string_equal(match.source, source);
	assert_int_equal(match.origin, origin);
}

static uint32_t seconds_left(const char *key)
{
	struct bloomgate_match match;

	assert_int_equal(query_match("", key, 0, &match), BLOOMGATE_LISTED);
	return match.seconds;
}

static void each_kind_of_key_is_added_and_lifted(void **state)
{
	const char *const keys[][2] = { { "192.0.2.1", "block" },
					{ "2001:db8::1", "block" },
					{ "alice", "users" } };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *key = keys[i][0], *set = keys[i][1];

		assert_match(key, BLOOMGATE_ABSENT, "", "",
			     BLOOMGATE_ORIGIN_NONE);
		assert_int_equal(add("", "me", key, 0), BLOOMGATE_ADDED);
		assert_int_equal(add(set, "me", key, 0), BLOOMGATE_REFRESHED);
		assert_match(key, BLOOMGATE_LISTED, set, "me",
			     BLOOMGATE_ORIGIN_BAN);
		assert_int_equal(lift("", "me", key), BLOOMGATE_REMOVED);
		assert_int_equal(lift("", "me", key), BLOOMGATE_UNCHANGED);
		assert_int_equal(query(set, key), BLOOMGATE_ABSENT);
	}
}

/* Sets the first @length bits of an address, and then flips bit @flipped. */
static struct bloomgate_key ones(uint8_t type, int length, int flipped)
{
	struct bloomgate_key key = { .type = type, .length = length };

	for (int bit = 0; bit < length; bit++)
		key.addr[bit / 8] |= (bit != flipped) << (7 - bit % 8);
	return key;
}

static void check_prefix(uint8_t type, int width, int length)
{
	const struct bloomgate_key prefix = ones(type, length, -1);

	assert_int_equal(submit(BLOOMGATE_IOC_ADD, "", "me", prefix),
			 BLOOMGATE_ADDED);
	/* An address is outside just if it differs within the prefix. */
	for (int bit = length - 1; bit <= length; bit++)
		assert_int_equal(submit(BLOOMGATE_IOC_QUERY, "", "",
					ones(type, width, bit)),
				 bit >= 0 && bit < length ? BLOOMGATE_ABSENT :
							    BLOOMGATE_LISTED);
	assert_int_equal(query("", width == 32 ? "ffff::" : "255.255.255.255"),
			 BLOOMGATE_ABSENT);
	assert_int_equal(submit(BLOOMGATE_IOC_REMOVE, "", "me", prefix),
			 BLOOMGATE_REMOVED);
}

static void every_prefix_length_holds_just_its_addresses(void **state)
{
	for (int length = 0; length <= 32; length++)
		check_prefix(BLOOMGATE_KEY_IPV4, 32, length);
	for (int length = 0; length <= 128; length++)
		check_prefix(BLOOMGATE_KEY_IPV6, 128, length);
}

static void names_compare_byte_for_byte(void **state)
{
	struct bloomgate_key with_nul = key_of("alice");

	with_nul.length++;
	add("", "me", "alice", 0);
	assert_int_equal(query("", "Alice"), BLOOMGATE_ABSENT);
	assert_int_equal(query("", "alic"), BLOOMGATE_ABSENT);
	assert_int_equal(submit(BLOOMGATE_IOC_QUERY, "", "", with_nul),
			 BLOOMGATE_ABSENT);
}

static void each_owner_holds_its_own_claim(void **state)
{
	assert_int_equal(add("", "one", "192.0.2.1", 0), BLOOMGATE_ADDED);
	assert_int_equal(add("", "two", "192.0.2.1", 0), BLOOMGATE_ADDED);
	assert_int_equal(lift("", "three", "192.0.2.1"), BLOOMGATE_UNCHANGED);
	assert_int_equal(lift("", "one", "192.0.2.1"), BLOOMGATE_REMOVED);
	assert_match("192.0.2.1", BLOOMGATE_LISTED, "block", "two",
		     BLOOMGATE_ORIGIN_BAN);
}

static void remove_without_an_owner_lifts_just_that_key(void **state)
{
	add("", "one", "192.0.2.0/24", 0);
	add("", "one", "192.0.2.0", 0);
	add("", "two", "192.0.2.0", 0);
	assert_int_equal(lift("", "", "192.0.2.0/25"), BLOOMGATE_UNCHANGED);
	assert_int_equal(lift("", "", "192.0.2.0"), BLOOMGATE_REMOVED);
	assert_ok(dump(*state, GET_BANS, SET("block")));
	assert_string_equal(collected_bans(*state), "one 192.0.2.0/24");
}

static void flush_picks_by_set_and_owner(void **state)
{
	add_many("block", "one", IP(198, 18, 0, 0), 3000, 0);
	add("block", "two", "192.0.2.1", 0);
	add("allow", "one", "192.0.2.2", 0);
	add("users", "one", "alice", 0);
	add("users", "two", "bob", 0);
	assert_int_equal(flush("", "on"), 0);
	assert_int_equal(flush("block", "one"), 3000);
	assert_int_equal(query("", "198.18.0.1"), BLOOMGATE_ABSENT);
	assert_int_equal(flush("", "one"), 2);
	assert_int_equal(flush("users", ""), 1);
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_LISTED);
	assert_int_equal(flush("", ""), 1);
	assert_int_equal(stats_of(*state, "block").bans, 0);
}

static void a_second_add_sets_the_duration_anew(void **state)
{
	add("", "me", "192.0.2.1", 1000);
	assert_in_range(seconds_left("192.0.2.1"), 990, 1000);
	add("", "me", "192.0.2.1", 0);
	assert_int_equal(seconds_left("192.0.2.1"), 0);
	add("", "me", "192.0.2.1", 100);
	assert_in_range(seconds_left("192.0.2.1"), 90, 100);
}

static void bans_and_pauses_end_on_time(void **state)
{
	const double start = seconds_now();

	assert_ok(device_call(BLOOMGATE_IOC_PAUSE,
			      &(struct bloomgate_pause){ .seconds = 1 }));
	add("", "short", "192.0.2.2", 1);
	add("", "long", "192.0.2.2", 1000);
	add("", "me", "192.0.2.3", 1);
	add("", "me", "192.0.2.3", 0);
	add("", "me", "alice", 1);
	add("", "me", "192.0.2.1", 1);
	while (query("", "192.0.2.1") == BLOOMGATE_LISTED)
		sleep_ms(10);
	/* The kernel's coarse clock may lag, much so on a busy host. */
	assert_true(seconds_now() - start > 0.5);
	assert_true(arrives("192.0.2.1"));
	assert_false(arrives("192.0.2.2"));
	assert_int_equal(query("", "alice"), BLOOMGATE_ABSENT);
	assert_int_equal(device_info().flags, 0);
	assert_ok(dump(*state, GET_BANS, SET("block")));
	assert_string_equal(collected_bans(*state),
			    "long 192.0.2.2/32,me 192.0.2.3/32");
	assert_int_equal(lift("", "me", "alice"), BLOOMGATE_UNCHANGED);
	assert_int_equal(add("", "me", "192.0.2.1", 0), BLOOMGATE_ADDED);
}

static void a_list_answers_before_a_ban(void **state)
{
	struct bloomgate_match match;

	add("", "me", "192.0.2.0/24", 0);
	assert_ok(load_spaced(*state, IP(192, 0, 2, 0), 2, 2));
	assert_match("192.0.2.2", BLOOMGATE_LISTED, "block", "second",
		     BLOOMGATE_ORIGIN_LIST);
	assert_match("192.0.2.1", BLOOMGATE_LISTED, "block", "me",
		     BLOOMGATE_ORIGIN_BAN);
	assert_int_equal(query_match("", "192.0.2.2", BLOOMGATE_F_BANS, &match),
			 BLOOMGATE_LISTED);
	assert_string_equal(match.source, "me");
	flush("", "");
	assert_int_equal(query_match("", "192.0.2.2", BLOOMGATE_F_BANS, &match),
			 BLOOMGATE_ABSENT);
}

/* The kernel reuses one buffer for the matches of a batch. */
static void a_match_never_shows_the_one_before(void **state)
{
	const struct bloomgate_key keys[] = {
		key_of("alice"), key_of("bob"), key_of("alice"), { 0 }
	};
	struct bloomgate_match matches[ARRAY_SIZE(keys)];
	int32_t results[ARRAY_SIZE(keys)];
	struct bloomgate_request request =
		request_for("", "", keys, results, ARRAY_SIZE(keys));

	add("", "me", "alice", 1000);
	memset(matches, 0xff, sizeof(matches));
	request.matches = (uintptr_t)matches;
	assert_ok(device_call(BLOOMGATE_IOC_QUERY, &request));
	assert_string_equal(matches[2].source, "me");
	assert_int_equal(results[3], -EINVAL);
	assert_true(all_zero(&matches[1], sizeof(*matches)));
	assert_true(all_zero(&matches[3], sizeof(*matches)));
}

static void sets_answer_in_order_of_action(void **state)
{
	struct client *client = *state;

	assert_ok(begin(client));
	assert_ok(step(client, DEFINE, ADDRESSES("asked", NONE)));
	assert_ok(step(client, DEFINE, ADDRESSES("dropped", DROP)));
	assert_ok(step(client, DEFINE, ADDRESSES("spared", ALLOW)));
	assert_ok(step(client, COMMIT));
	add("asked", "me", "192.0.2.1", 0);
	assert_match("192.0.2.1", BLOOMGATE_LISTED, "asked", "me",
		     BLOOMGATE_ORIGIN_BAN);
	assert_true(arrives("192.0.2.1"));
	add("dropped", "me", "192.0.2.1", 0);
	assert_match("192.0.2.1", BLOOMGATE_LISTED, "dropped", "me",
		     BLOOMGATE_ORIGIN_BAN);
	assert_false(arrives("192.0.2.1"));
	add("spared", "me", "192.0.2.1", 0);
	assert_match("192.0.2.1", BLOOMGATE_ALLOWED, "spared", "me",
		     BLOOMGATE_ORIGIN_BAN);
	assert_true(arrives("192.0.2.1"));
	assert_int_equal(query("dropped", "192.0.2.1"), BLOOMGATE_LISTED);
}

static void allowing_the_way_out_is_no_verdict(void **state)
{
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("outward", ALLOW),
			 U8(DIRECTIONS, BLOOMGATE_OUT)));
	add("outward", "me", "192.0.2.1", 0);
	add("block", "me", "192.0.2.1", 0);
	assert_false(arrives("192.0.2.1"));
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_LISTED);
}

static int enforced(const char *key)
{
	struct bloomgate_match match;

	return query_match("", key, BLOOMGATE_F_ENFORCED, &match);
}

static void enforced_queries_skip_idle_sets(void **state)
{
	assert_ok(reload(*state, NO_CHUNK, NAMES("taken", NONE)));
	add("taken", "me", "alice", 0);
	add("users", "me", "bob", 0);
	assert_int_equal(query("", "alice"), BLOOMGATE_LISTED);
	assert_int_equal(enforced("alice"), BLOOMGATE_ABSENT);
	assert_int_equal(enforced("bob"), BLOOMGATE_LISTED);
}

static void a_pause_stops_enforcement_alone(void **state)
{
	struct bloomgate_pause pause = { .seconds = 1000 };

	add("", "me", "192.0.2.1", 0);
	assert_ok(device_call(BLOOMGATE_IOC_PAUSE, &pause));
	assert_in_range(device_info().pause_seconds, 990, 1000);
	pause.seconds = 0;
	assert_ok(device_call(BLOOMGATE_IOC_PAUSE, &pause));
	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 1, 1));
	assert_int_equal(device_info().flags, BLOOMGATE_INFO_PAUSED);
	assert_int_equal(device_info().pause_seconds, 0);
	assert_true(arrives("192.0.2.1"));
	assert_true(arrives("198.18.0.0"));
	assert_int_equal(enforced("192.0.2.1"), BLOOMGATE_ABSENT);
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_LISTED);
	assert_ok(device_call(BLOOMGATE_IOC_RESUME, &pause));
	assert_false(arrives("192.0.2.1"));
	assert_int_equal(enforced("192.0.2.1"), BLOOMGATE_LISTED);
}

static void the_module_can_start_paused(void **state)
{
	module_unload();
	module_load_with("paused=1");
	add("", "me", "192.0.2.1", 0);
	assert_int_equal(device_info().flags, BLOOMGATE_INFO_PAUSED);
	assert_int_equal(device_info().pause_seconds, 0);
	assert_true(arrives("192.0.2.1"));
}

static void a_spared_user_escapes_lists_but_not_bans(void **state)
{
	struct bloomgate_spare spare = { .uid = getuid() + 1, .seconds = 1000 };

	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 1, 1));
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("block", DROP),
			 U8(DIRECTIONS, BLOOMGATE_IN | BLOOMGATE_OUT)));
	add("", "me", "192.0.2.1", 0);
	assert_ok(device_call(BLOOMGATE_IOC_SPARE, &spare));
	assert_false(departs("198.18.0.0"));
	spare.uid = getuid();
	assert_ok(device_call(BLOOMGATE_IOC_SPARE, &spare));
	assert_true(departs("198.18.0.0"));
	assert_false(departs("192.0.2.1"));
	spare.seconds = 0;
	assert_ok(device_call(BLOOMGATE_IOC_SPARE, &spare));
	assert_false(departs("198.18.0.0"));
}

static void spared_flows_do_not_push_each_other_out(void **state)
{
	struct bloomgate_spare spare = { .uid = getuid(), .seconds = 1000 };
	char servers[100][sizeof("198.18.0.255")];

	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 1, 101));
	assert_ok(device_call(BLOOMGATE_IOC_SPARE, &spare));
	for (size_t i = 0; i < ARRAY_SIZE(servers); i++) {
		snprintf(servers[i], sizeof(*servers), "198.18.0.%zu", i);
		assert_true(departs(servers[i]));
	}
	for (size_t i = 0; i < ARRAY_SIZE(servers); i++)
		assert_true(arrives(servers[i]));
	assert_false(arrives("198.18.0.100"));
}

static void counters_equal_the_packets_sent(void **state)
{
	struct bloomgate_stats stats;

	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 2, 2));
	add("", "me", "2001:db8::/32", 0);
	for (int i = 0; i < 3; i++)
		assert_false(arrives("198.18.0.2"));
	assert_false(arrives("2001:db8::1"));
	assert_true(arrives("2001:db9::1"));
	assert_int_equal(traffic_of(*state, "block", "first").packets, 0);
	assert_int_equal(traffic_of(*state, "block", "second").packets, 3);
	assert_int_equal(traffic_of(*state, "block", "second").bytes,
			 3 * WIRE_PACKET4_SIZE);
	stats = stats_of(*state, "block");
	assert_int_equal(stats.banned.packets, 1);
	assert_int_equal(stats.banned.bytes, WIRE_PACKET6_SIZE);
	assert_int_equal(stats.other.packets, 0);
	assert_true(stats.lookups >= 5);
	assert_in_range(stats.searches, 4, stats.lookups);
}

static void counters_follow_the_names_of_lists(void **state)
{
	const char lists[2][BLOOMGATE_LIST_SIZE] = { "second", "third" };

	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 2, 2));
	assert_false(arrives("198.18.0.2"));
	assert_ok(reload(*state, RANGE4(IP(192, 0, 2, 1), IP(192, 0, 2, 1), 0),
			 ADDRESSES("block", DROP), OBJECT(LISTS, lists),
			 U32(IPV4_COUNT, 1)));
	assert_false(arrives("192.0.2.1"));
	assert_int_equal(traffic_of(*state, "block", "second").packets, 2);
	assert_int_equal(traffic_of(*state, "block", "third").packets, 0);
}

#define CROWD 600

/* Names of every length in one call, so that it takes them in uneven bites. */
static void submit_crowd(unsigned long command, const char *owner,
			 int32_t wanted)
{
	static char names[CROWD][BLOOMGATE_MAX_NAME + 1];
	static struct bloomgate_match matches[CROWD];
	static struct bloomgate_key keys[CROWD];
	int32_t results[CROWD];
	struct bloomgate_request request =
		request_for("", command == BLOOMGATE_IOC_QUERY ? "" : owner,
			    keys, results, CROWD);

	for (int i = 0; i < CROWD; i++) {
		sprintf(names[i], "n%0*d", i * 37 % BLOOMGATE_MAX_NAME, i);
		keys[i] = i % 3 ? key_of(names[i]) :
				  key_of_ipv4(IP(10, 0, 0, 0) + i);
	}
	if (command == BLOOMGATE_IOC_QUERY && *owner)
		request.matches = (uintptr_t)matches;
	assert_ok(device_call(command, &request));
	for (int i = 0; i < CROWD; i++) {
		assert_int_equal(results[i], wanted);
		if (request.matches)
			assert_string_equal(matches[i].source, owner);
	}
}

static void bans_survive_their_table_growing_and_shrinking(void **state)
{
	char owner[BLOOMGATE_OWNER_SIZE];

	submit_crowd(BLOOMGATE_IOC_ADD, "first", BLOOMGATE_ADDED);
	/* Each of these needs room for its owner, and all share one hash. */
	for (int i = 0; i < 3 * CROWD; i++) {
		sprintf(owner, "%063d", i);
		assert_int_equal(add("", owner, "192.0.2.0/25", 0),
				 BLOOMGATE_ADDED);
	}
	submit_crowd(BLOOMGATE_IOC_ADD, "second", BLOOMGATE_ADDED);
	submit_crowd(BLOOMGATE_IOC_REMOVE, "first", BLOOMGATE_REMOVED);
	assert_match("192.0.2.128", BLOOMGATE_ABSENT, "", "",
		     BLOOMGATE_ORIGIN_NONE);
	assert_int_equal(lift("", "", "192.0.2.0/25"), BLOOMGATE_REMOVED);
	submit_crowd(BLOOMGATE_IOC_QUERY, "second", BLOOMGATE_LISTED);
	submit_crowd(BLOOMGATE_IOC_QUERY, "", BLOOMGATE_LISTED);
	assert_in_range(stats_of(*state, "block").memory, 1, 64 * 1024);
	assert_int_equal(flush("", ""), CROWD);
	submit_crowd(BLOOMGATE_IOC_QUERY, "", BLOOMGATE_ABSENT);
}

static long allocated_bytes(void)
{
	return (read_figure("/proc/vmstat", "pgalloc_dma32 ") +
		read_figure("/proc/vmstat", "pgalloc_normal ")) *
	       getpagesize();
}

static void passing_wide_prefixes_seldom_cost_a_copy(void **state)
{
	char prefix[sizeof("2001:ffff::/32")];
	long before, table;

	add_many("block", "me", IP(10, 0, 0, 0), 10000, 0);
	table = (long)stats_of(*state, "block").memory;
	before = allocated_bytes();
	for (int i = 0; i < 500; i++) {
		sprintf(prefix, "2001:%x::/32", i);
		assert_int_equal(add("", "me", prefix, 0), BLOOMGATE_ADDED);
		assert_int_equal(lift("", "me", prefix), BLOOMGATE_REMOVED);
	}
	assert_in_range((allocated_bytes() - before) / table, 1, 40);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(each_kind_of_key_is_added_and_lifted),
		CASE(every_prefix_length_holds_just_its_addresses),
		CASE(names_compare_byte_for_byte),
		CASE(each_owner_holds_its_own_claim),
		CASE(remove_without_an_owner_lifts_just_that_key),
		CASE(flush_picks_by_set_and_owner),
		CASE(bans_survive_their_table_growing_and_shrinking),
		CASE(passing_wide_prefixes_seldom_cost_a_copy),
		CASE(a_second_add_sets_the_duration_anew),
		CASE(bans_and_pauses_end_on_time),
		CASE(a_list_answers_before_a_ban),
		CASE(a_match_never_shows_the_one_before),
		CASE(sets_answer_in_order_of_action),
		CASE(allowing_the_way_out_is_no_verdict),
		CASE(enforced_queries_skip_idle_sets),
		CASE(a_pause_stops_enforcement_alone),
		CASE(the_module_can_start_paused),
		CASE(a_spared_user_escapes_lists_but_not_bans),
		CASE(spared_flows_do_not_push_each_other_out),
		CASE(counters_equal_the_packets_sent),
		CASE(counters_follow_the_names_of_lists),
	};

	return cmocka_run_group_tests(tests, wire_setup, NULL);
}
