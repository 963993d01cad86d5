// SPDX-License-Identifier: GPL-2.0
/* Each limit, just below and just past it. The costly ones are in large_test.c. */
#include "sets.h"

static void names_have_up_to_256_bytes(void **state)
{
	char name[BLOOMGATE_MAX_NAME + 2] = { 0 };

	memset(name, 'x', BLOOMGATE_MAX_NAME + 1);
	assert_int_equal(add("", "me", name, 0), -ENAMETOOLONG);
	assert_int_equal(query("", name), -ENAMETOOLONG);
	assert_int_equal(add("", "me", name + 1, 0), BLOOMGATE_ADDED);
	assert_int_equal(query("", name + 1), BLOOMGATE_LISTED);
	assert_ok(dump(*state, GET_BANS, SET("users")));
	assert_string_equal(collected_bans(*state) + strlen("me "), name + 1);
}

static void set_names_have_up_to_31_bytes(void **state)
{
	const char *name = "0123456789abcdef0123456789abcdef";
	struct client *client = *state;

	assert_refused(client, reload(client, NO_CHUNK, NAMES(name, DROP)),
		       EINVAL);
	assert_ok(reload(client, NO_CHUNK, NAMES(name + 1, DROP)));
	assert_int_equal(query(name + 1, "alice"), BLOOMGATE_ABSENT);
}

static void durations_reach_100_years(void **state)
{
	struct bloomgate_pause pause = { .seconds = BLOOMGATE_MAX_SECONDS + 1 };
	struct bloomgate_spare spare = { .seconds = BLOOMGATE_MAX_SECONDS + 1 };
	struct bloomgate_match match;

	assert_int_equal(add("", "me", "alice", pause.seconds), -ERANGE);
	assert_int_equal(device_call(BLOOMGATE_IOC_PAUSE, &pause), -ERANGE);
	assert_int_equal(device_call(BLOOMGATE_IOC_SPARE, &spare), -ERANGE);
	spare.seconds = --pause.seconds;
	assert_int_equal(add("", "me", "alice", pause.seconds),
			 BLOOMGATE_ADDED);
	assert_int_equal(query_match("", "alice", 0, &match), BLOOMGATE_LISTED);
	assert_in_range(match.seconds, pause.seconds - 10, pause.seconds);
	assert_ok(device_call(BLOOMGATE_IOC_SPARE, &spare));
	assert_ok(device_call(BLOOMGATE_IOC_PAUSE, &pause));
	assert_in_range(device_info().pause_seconds, pause.seconds - 10,
			pause.seconds);
}

static void batches_have_up_to_65536_keys(void **state)
{
	static struct bloomgate_key keys[BLOOMGATE_MAX_BATCH + 1];
	static struct bloomgate_match matches[ARRAY_SIZE(keys)];
	static int32_t results[ARRAY_SIZE(keys)];
	struct bloomgate_request request =
		request_for("", "", keys, results, ARRAY_SIZE(keys));

	for (uint32_t i = 0; i < ARRAY_SIZE(keys); i++)
		keys[i] = key_of_ipv4(i);
	add("", "me", "0.0.255.255", 0);
	request.matches = (uintptr_t)matches;
	assert_int_equal(device_call(BLOOMGATE_IOC_QUERY, &request), -E2BIG);
	request.count--;
	assert_ok(device_call(BLOOMGATE_IOC_QUERY, &request));
	assert_true(all_zero(results, 0xffff * sizeof(*results)));
	assert_true(all_zero(matches, 0xffff * sizeof(*matches)));
	assert_int_equal(results[0xffff], BLOOMGATE_LISTED);
	assert_string_equal(matches[0xffff].source, "me");
}

/* The three built-in sets count, though they are not defined here. */
static int load_sets(struct client *client, int count)
{
	int error = begin(client);
	char name[16];

	for (int i = 4; i <= count && !error; i++) {
		sprintf(name, "set%d", i);
		error = step(client, DEFINE, ADDRESSES(name, DROP));
	}
	return error ? error : step(client, COMMIT);
}

static void there_are_up_to_64_sets(void **state)
{
	struct client *client = *state;

	assert_refused(client, load_sets(client, BLOOMGATE_MAX_SETS + 1),
		       E2BIG);
	assert_ok(load_sets(client, BLOOMGATE_MAX_SETS));
	add("set64", "me", "192.0.2.1", 0);
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_LISTED);
	assert_int_equal(stats_of(client, "set64").bans, 1);
}

static void a_set_has_up_to_250_lists(void **state)
{
	char lists[BLOOMGATE_MAX_LISTS + 1][BLOOMGATE_LIST_SIZE] = { 0 };
	const uint32_t last = BLOOMGATE_MAX_LISTS - 1;
	struct client *client = *state;
	struct bloomgate_match match;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		sprintf(lists[i], "%063zu", i);
	assert_refused(client,
		       reload(client, NO_CHUNK, ADDRESSES("block", DROP),
			      OBJECT(LISTS, lists)),
		       E2BIG);
	assert_ok(reload(client, RANGE4(1, 1, last), ADDRESSES("block", DROP),
			 BYTES(LISTS, lists, sizeof(lists) - sizeof(*lists)),
			 U32(IPV4_COUNT, 1)));
	assert_int_equal(query_match("", "0.0.0.1", 0, &match),
			 BLOOMGATE_LISTED);
	assert_string_equal(match.source, lists[last]);
	/* A new socket has the smallest buffer that a dump can get. */
	assert_int_equal(traffic_of(client_open(), "block", lists[last]).bytes,
			 0);
}

/* An array that is one item too long is refused, and accepted without it. */
static void check_array(struct client *client, struct attr array, size_t item)
{
	assert_true(reload(client, NO_CHUNK, ADDRESSES("x", DROP), array) < 0);
	assert_true(client->error[0]);
	array.size -= item;
	assert_ok(reload(client, NO_CHUNK, ADDRESSES("x", DROP), array));
}

static void a_set_has_up_to_32_interfaces_and_64_ports(void **state)
{
	struct bloomgate_interface interfaces[BLOOMGATE_MAX_INTERFACES + 1] = {
		0
	};
	struct bloomgate_ports ports[BLOOMGATE_MAX_PORTS + 1] = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(interfaces); i++)
		sprintf(interfaces[i].name, "%015zu", i);
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		ports[i].first = ports[i].last = i + 1;
	check_array(*state, OBJECT(INTERFACES, interfaces),
		    sizeof(*interfaces));
	check_array(*state, OBJECT(PORTS, ports), sizeof(*ports));
}

static int load_bloom(struct client *client, uint32_t blocks, uint32_t probes)
{
	const struct bloomgate_bloom shape = { .capacity = 1,
					       .blocks = blocks,
					       .probes = probes };

	return reload(client, PACKED(NAMES, "\0\2bob"), NAMES("taken", NONE),
		      OBJECT(BLOOM, shape));
}

static void a_bloom_set_has_1_to_32_probes(void **state)
{
	struct client *client = *state;

	assert_refused(client, load_bloom(client, 0, 1), EINVAL);
	assert_refused(client, load_bloom(client, 1, 0), EINVAL);
	assert_refused(client, load_bloom(client, 1, BLOOMGATE_MAX_PROBES + 1),
		       EINVAL);
	for (uint32_t probes = 1; probes <= BLOOMGATE_MAX_PROBES; probes++) {
		assert_ok(load_bloom(client, 1, probes));
		assert_int_equal(query("taken", "bob"), BLOOMGATE_MAYBE);
	}
}

static void a_set_past_a_gigabyte_is_refused_at_once(void **state)
{
	const uint32_t blocks = BLOOMGATE_MAX_SET_BYTES / BLOOMGATE_BLOCK_BYTES;
	const struct attr *const definitions[] = {
		ATTRS(ADDRESSES("x", DROP), TWO_LISTS,
		      U32(IPV4_COUNT, UINT32_MAX)),
		ATTRS(ADDRESSES("x", DROP), TWO_LISTS,
		      U32(IPV6_COUNT, UINT32_MAX)),
		ATTRS(NAMES("x", DROP), TWO_LISTS, U32(NAME_COUNT, 1 << 26),
		      U32(NAME_BYTES, BLOOMGATE_MAX_SET_BYTES + 1)),
		ATTRS(NAMES("x", DROP), TWO_LISTS, U32(NAME_COUNT, 1 << 30),
		      U32(NAME_BYTES, UINT32_MAX)),
	};
	struct client *client = *state;

	assert_refused(client, load_bloom(client, blocks + 1, 4), E2BIG);
	assert_refused(client, load_bloom(client, UINT32_MAX, 4), E2BIG);
	for (size_t i = 0; i < ARRAY_SIZE(definitions); i++)
		assert_refused(client,
			       reload_set(client, definitions[i], NO_CHUNK),
			       E2BIG);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(names_have_up_to_256_bytes),
		CASE(set_names_have_up_to_31_bytes),
		CASE(durations_reach_100_years),
		CASE(batches_have_up_to_65536_keys),
		CASE(there_are_up_to_64_sets),
		CASE(a_set_has_up_to_250_lists),
		CASE(a_set_has_up_to_32_interfaces_and_64_ports),
		CASE(a_bloom_set_has_1_to_32_probes),
		CASE(a_set_past_a_gigabyte_is_refused_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
