// SPDX-License-Identifier: GPL-2.0
/*
 * Fails each allocation and user copy of an operation in turn, by the debug
 * kernel's fail-nth. What the module then holds must be what it held before,
 * or what an undisturbed run gives. kmemleak looks for leaks afterwards.
 */
#include <fcntl.h>
#include <sys/mman.h>

#include "sets.h"

#define BASE IP(198, 18, 0, 0)
#define BATCH 300

struct scenario {
	/* Returns a negated errno if it did not get through. */
	int (*run)(struct client *client);
};

static int fail_nth;

static int allow_faults(void **state)
{
	static const char *const settings[] = {
		"failslab/verbose",
		"failslab/ignore-gfp-wait",
		"fail_page_alloc/verbose",
		"fail_page_alloc/ignore-gfp-wait",
		"fail_page_alloc/ignore-gfp-highmem",
		"fail_page_alloc/min-order",
		"fail_usercopy/verbose",
	};

	require(!chdir("/sys/kernel/debug"));
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		write_file(settings[i], "0");
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	/* A page fault of our own must not take the blow. */
	return mlockall(MCL_CURRENT | MCL_FUTURE);
}

static void arm(int nth)
{
	char text[16];
	const int length = sprintf(text, "%d", nth);

	require(write(fail_nth, text, length) == length);
}

/* Returns whether the fault has struck; it may strike these calls instead. */
static bool disarm(void)
{
	char text[16];
	const bool struck = pread(fail_nth, text, sizeof(text), 0) > 0 &&
			    text[0] == '0';

	while (write(fail_nth, "0", 1) != 1)
		continue;
	return struck;
}

static void prepare(struct client *client)
{
	require(flush("", "") >= 0);
	require(!device_call(BLOOMGATE_IOC_RESUME,
			     &(struct bloomgate_pause){ 0 }));
	require(!begin(client));
	require(!step(client, DEFINE, ADDRESSES("old", DROP)));
	require(!step(client, DEFINE, NAMES("users", DROP), TWO_LISTS,
		      U32(NAME_COUNT, 1), U32(NAME_BYTES, 5)));
	require(!step(client, CHUNK, SET("users"), PACKED(NAMES, "\0\2bob")));
	require(!step(client, DEFINE, ADDRESSES("block", DROP), TWO_LISTS,
		      U32(IPV4_COUNT, 1)));
	require(!step(client, CHUNK, SET("block"), RANGE4(1, 9, 0)));
	require(!step(client, DEFINE, NAMES("taken", NONE), SHAPE(10000),
		      U32(SET_FLAGS, BLOOMGATE_SET_RESET)));
	require(!step(client, COMMIT));
	require(add("", "one", "192.0.2.1", 0) == BLOOMGATE_ADDED);
	require(add("", "two", "192.0.2.1", 1000) == BLOOMGATE_ADDED);
}

struct picture {
	int verdicts[10];
	uint32_t flags;
	char bans[200];
};

static void take_picture(struct client *client, struct picture *picture)
{
	*picture = (struct picture){
		.verdicts = { query("old", "192.0.2.1"), query("new", "::"),
			      query("", "192.0.2.1"), query("", "2001:db8::1"),
			      query("", "0.0.0.1"), query("", "198.18.0.0"),
			      query("", "bob"), query("", "eve"),
			      query("users", "alice"),
			      query("taken", "alice") },
		.flags = device_info().flags,
	};
	require(!dump(client, GET_BANS, SET("block")));
	snprintf(picture->bans, sizeof(picture->bans), "%s",
		 collected_bans(client));
}

static bool same(const struct picture *a, const struct picture *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* After a fault a socket may hold half an answer. */
static void drain(struct client *client)
{
	while (client_await(client, 0) != -EAGAIN)
		continue;
}

static void fail_each_in_turn(void **state)
{
	const struct scenario *scenario = *state;
	struct client *client, *listener;
	struct picture before, after, now;
	int nth = 0, result;
	bool struck;

	module_load();
	client = client_open();
	listener = client_open();
	assert_ok(client_join(listener, BLOOMGATE_GROUP_BANS));
	prepare(client);
	take_picture(client, &before);
	assert_true(scenario->run(client) >= 0);
	take_picture(client, &after);
	do {
		prepare(client);
		drain(listener);
		arm(++nth);
		result = scenario->run(client);
		struck = disarm();
		drain(client);
		take_picture(client, &now);
		if (!same(&now, &after) &&
		    (result >= 0 || !same(&now, &before)))
			fail_msg("fault %d gave %d and half a change", nth,
				 result);
		/* A refusal by the module itself must have changed nothing. */
		if (result == -ENOMEM && !same(&now, &before))
			fail_msg("fault %d was refused, yet took effect", nth);
	} while (struck);
	assert_true(result >= 0 && nth > 1);
	printf("%d faults\n", nth - 1);
}

static int ban_a_prefix(struct client *client)
{
	return add("", "new", "2001:db8::/48", 1000);
}

static int ban_for_another_owner(struct client *client)
{
	return add("", "three", "192.0.2.1", 0);
}

static int ban_a_name(struct client *client)
{
	return add("", "new", "alice", 0);
}

static int add_to_a_bloom_set(struct client *client)
{
	return add("taken", "", "alice", 0);
}

static int lift_for_all_owners(struct client *client)
{
	return lift("", "", "192.0.2.1");
}

static int flush_all(struct client *client)
{
	return flush("", "");
}

static int ask(struct client *client)
{
	struct bloomgate_match match;

	return query_match("", "bob", 0, &match);
}

static int ask_for_info(struct client *client)
{
	return device_call(BLOOMGATE_IOC_INFO, &(struct bloomgate_info){ 0 });
}

static int pause_enforcing(struct client *client)
{
	return device_call(BLOOMGATE_IOC_PAUSE, &(struct bloomgate_pause){ 0 });
}

static int resume_enforcing(struct client *client)
{
	return device_call(BLOOMGATE_IOC_RESUME,
			   &(struct bloomgate_pause){ 0 });
}

static int spare_a_user(struct client *client)
{
	return device_call(BLOOMGATE_IOC_SPARE, &(struct bloomgate_spare){ 0 });
}

static int stage_everything(struct client *client)
{
	const struct bloomgate_range6 range = { { 0x20010db8 },
						{ 0x20010db9 },
						1 };

	return begin(client) ?:
		       step(client, DEFINE, ADDRESSES("block", DROP), TWO_LISTS, U32(IPV4_COUNT, 5000), U32(IPV6_COUNT, 1)) ?:
		       send_spaced(client, "block", BASE, 300, 5000)	      ?:
		       step(client, CHUNK, SET("block"), OBJECT(IPV6, range)) ?:
		       step(client, DEFINE, NAMES("users", DROP), TWO_LISTS, U32(NAME_COUNT, 1), U32(NAME_BYTES, 5)) ?:
		       step(client, CHUNK, SET("users"), PACKED(NAMES, "\0\2eve")) ?:
		       step(client, DEFINE, NAMES("taken", NONE), SHAPE(10000)) ?:
		       step(client, CHUNK, SET("taken"), PACKED(NAMES, "\0\4alice")) ?:
		       step(client, DEFINE, ADDRESSES("new", NONE), SHAPE(100));
}

static int reload_everything(struct client *client)
{
	return stage_everything(client) ?: step(client, COMMIT);
}

static int abort_a_reload(struct client *client)
{
	return begin(client) ?: step(client, ABORT);
}

static int dump_everything(struct client *client)
{
	return dump(client, GET_SETS)			       ?:
		       dump(client, GET_ENTRIES, SET("block")) ?:
		       dump(client, GET_ENTRIES, SET("users")) ?:
		       dump(client, GET_ENTRIES, SET("taken")) ?:
		       dump(client, GET_BANS, SET("block"))    ?:
		       dump(client, GET_BANS, SET("users"), PACKED(KEY, "\3bob")) ?:
		       call(client, GET_BITS, SET("taken"),
			    PACKED(KEY, "\3bob"));
}

/* Adds a batch under one fault; each key's result must be the truth. */
static bool add_batch(int nth)
{
	struct bloomgate_key keys[BATCH] = { 0 };
	int32_t results[BATCH];
	const struct bloomgate_request request =
		request_for("", "me", keys, results, BATCH);
	bool struck;
	int error;

	for (int i = 0; i < BATCH; i++)
		keys[i] = key_of_ipv4(BASE + i * 256);
	arm(nth);
	error = device_call(BLOOMGATE_IOC_ADD, &request);
	struck = disarm();
	for (int i = 0; i < BATCH && error != -EFAULT; i++) {
		const bool added = !error && results[i] == BLOOMGATE_ADDED;

		assert_true(added || (error ? error : results[i]) == -ENOMEM);
		assert_int_equal(submit(BLOOMGATE_IOC_QUERY, "", "", keys[i]),
				 added ? BLOOMGATE_LISTED : BLOOMGATE_ABSENT);
	}
	return struck;
}

/* A new module each time, so that its tables have to grow. */
static void a_batch_takes_effect_key_by_key(void **state)
{
	int nth = 1;

	while (add_batch(nth++)) {
		module_unload();
		module_load();
	}
	/* Two copies for each 16 keys, and the tables. */
	assert_true(nth > BATCH / 8 + 3);
}

/* Each try reads every ban, so a run of removals would take quadratic time. */
static void a_failed_shrink_is_not_tried_again_at_once(void **state)
{
	uint64_t memory;
	int nth = 0, result;

	do {
		flush("", "");
		add_many("block", "me", BASE, 1024, 0);
		submit_many(BLOOMGATE_IOC_REMOVE, "", "me", BASE + 257, 767, 0,
			    0);
		memory = stats_of(*state, "block").memory;
		arm(++nth);
		result = lift("", "me", "198.18.1.0");
		assert_true(disarm());
	} while (result != BLOOMGATE_REMOVED ||
		 stats_of(*state, "block").memory != memory);
	submit_many(BLOOMGATE_IOC_REMOVE, "", "me", BASE + 129, 127, 0, 0);
	assert_int_equal(stats_of(*state, "block").memory, memory);
	assert_int_equal(lift("", "me", "198.18.0.128"), BLOOMGATE_REMOVED);
	assert_true(stats_of(*state, "block").memory < memory);
	assert_int_equal(query_many("", BASE, 1024, BLOOMGATE_LISTED), 128);
}

static void a_lost_event_is_reported(void **state)
{
	bool struck = true;

	assert_ok(client_join(*state, BLOOMGATE_GROUP_BANS));
	for (int nth = 1; struck; nth++) {
		int result;

		flush("", "");
		drain(*state);
		arm(nth);
		result = add("", "me", "192.0.2.1", 0);
		struck = disarm();
		if (result == BLOOMGATE_ADDED)
			assert_int_not_equal(client_await(*state, 0), -EAGAIN);
	}
}

#define SCENARIO(function)                                         \
	{                                                          \
#function, fail_each_in_turn, NULL, case_teardown, \
			&(struct scenario)                         \
		{                                                  \
			function                                   \
		}                                                  \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENARIO(ban_a_prefix),
		SCENARIO(ban_for_another_owner),
		SCENARIO(ban_a_name),
		SCENARIO(add_to_a_bloom_set),
		SCENARIO(lift_for_all_owners),
		SCENARIO(flush_all),
		SCENARIO(ask),
		SCENARIO(ask_for_info),
		SCENARIO(pause_enforcing),
		SCENARIO(resume_enforcing),
		SCENARIO(spare_a_user),
		SCENARIO(reload_everything),
		SCENARIO(abort_a_reload),
		SCENARIO(dump_everything),
		CASE(a_batch_takes_effect_key_by_key),
		CASE(a_failed_shrink_is_not_tried_again_at_once),
		CASE(a_lost_event_is_reported),
	};

	return cmocka_run_group_tests(tests, allow_faults, NULL);
}
