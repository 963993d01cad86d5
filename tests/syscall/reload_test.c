// SPDX-License-Identifier: GPL-2.0
/* Transactions: what they change, what they refuse, and how they end. */
#include <signal.h>

#include "sets.h"

#define ONE_RANGE TWO_LISTS, U32(IPV4_COUNT, 1)
#define NEW_RANGE RANGE4(IP(192, 0, 2, 0), IP(192, 0, 2, 9), 1)

static const struct bloomgate_ports ssh = { .first = 22, .last = 22 };

/* Leaves a transaction open that lacks only its COMMIT. */
static void stage(struct client *client)
{
	require(!begin(client));
	require(!step(client, DEFINE, ADDRESSES("block", DROP), ONE_RANGE));
	require(!step(client, CHUNK, SET("block"), NEW_RANGE));
}

static void assert_discarded(struct client *client)
{
	assert_refused(client, step(client, COMMIT), ESTALE);
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_ABSENT);
}

static void all_shows_at_commit_and_nothing_before(void **state)
{
	const struct bloomgate_range6 range = { { 0x20010db8, 0, 0, 1 },
						{ 0x20010db8, 0, 1, 0 },
						0 };
	const char *const listed[] = { "192.0.2.0",   "192.0.2.9",
				       "2001:db8::1", "2001:db8::1:0:0",
				       "bob",	      "al" };
	const char *const absent[] = { "192.0.1.255", "192.0.2.10",
				       "2001:db8::",  "2001:db8::1:0:1",
				       "bo",	      "all" };
	struct client *client = *state;

	assert_ok(begin(client));
	assert_ok(step(client, DEFINE, ADDRESSES("block", DROP), ONE_RANGE,
		       U32(IPV6_COUNT, 1)));
	assert_ok(step(client, DEFINE, NAMES("users", DROP), TWO_LISTS,
		       U32(NAME_COUNT, 2), U32(NAME_BYTES, 9)));
	assert_ok(step(client, CHUNK, SET("block"), OBJECT(IPV6, range)));
	assert_ok(step(client, CHUNK, SET("users"), PACKED(NAMES, "\0\2bob")));
	assert_ok(step(client, CHUNK, SET("block"), NEW_RANGE));
	assert_ok(step(client, CHUNK, SET("users"), PACKED(NAMES, "\1\1al")));
	for (size_t i = 0; i < ARRAY_SIZE(listed); i++)
		assert_int_equal(query("", listed[i]), BLOOMGATE_ABSENT);
	assert_ok(step(client, COMMIT));
	for (size_t i = 0; i < ARRAY_SIZE(listed); i++) {
		assert_int_equal(query("", listed[i]), BLOOMGATE_LISTED);
		assert_int_equal(query("", absent[i]), BLOOMGATE_ABSENT);
	}
	assert_refused(client, step(client, COMMIT), ESTALE);
}

static void a_range_can_hold_every_address(void **state)
{
	assert_ok(reload(*state, RANGE4(0, UINT32_MAX, 0),
			 ADDRESSES("block", DROP), ONE_RANGE));
	assert_int_equal(query("", "0.0.0.0"), BLOOMGATE_LISTED);
	assert_int_equal(query("", "255.255.255.255"), BLOOMGATE_LISTED);
	assert_int_equal(query("", "::"), BLOOMGATE_ABSENT);
}

static void of_equal_names_the_first_counts(void **state)
{
	struct bloomgate_match match;

	assert_ok(reload(*state, PACKED(NAMES, "\1\2bob\0\2bob"),
			 NAMES("users", DROP), TWO_LISTS, U32(NAME_COUNT, 2),
			 U32(NAME_BYTES, 10)));
	assert_int_equal(query_match("", "bob", 0, &match), BLOOMGATE_LISTED);
	assert_string_equal(match.source, "second");
}

static void a_snapshot_stays_until_lists_are_given(void **state)
{
	assert_ok(
		reload(*state, NEW_RANGE, ADDRESSES("mine", DROP), ONE_RANGE));
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("mine", ALLOW)));
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_ALLOWED);
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("mine", DROP),
			 BYTES(LISTS, "", 0)));
	assert_int_equal(query("mine", "192.0.2.1"), BLOOMGATE_ABSENT);
}

static void sets_left_out_go_unless_built_in(void **state)
{
	assert_ok(load_spaced(*state, IP(192, 0, 2, 1), 1, 1));
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("one", DROP)));
	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("two", DROP)));
	assert_int_equal(query("one", "192.0.2.1"), CALL_FAILED(ENOENT));
	assert_int_equal(query("block", "192.0.2.1"), BLOOMGATE_LISTED);
}

static void bans_made_before_or_during_a_reload_outlive_it(void **state)
{
	add("", "me", "198.18.0.1", 0);
	stage(*state);
	add("", "me", "198.18.0.2", 0);
	assert_ok(step(*state, COMMIT));
	assert_int_equal(query("", "198.18.0.1"), BLOOMGATE_LISTED);
	assert_int_equal(query("", "198.18.0.2"), BLOOMGATE_LISTED);
}

static void losing_bans_needs_force(void **state)
{
	struct client *client = *state;

	assert_ok(reload(client, NO_CHUNK, ADDRESSES("mine", DROP)));
	stage(client);
	add("mine", "me", "198.18.0.1", 0);
	assert_refused(client, step(client, COMMIT), ENOTEMPTY);
	assert_discarded(client);
	assert_refused(client, reload(client, NO_CHUNK, NAMES("mine", DROP)),
		       ENOTEMPTY);
	assert_int_equal(query("", "198.18.0.1"), BLOOMGATE_LISTED);
	stage(client);
	assert_ok(step(client, COMMIT, FLAG(FORCE)));
	assert_ok(reload(client, NO_CHUNK, ADDRESSES("mine", DROP)));
	assert_int_equal(query("", "198.18.0.1"), BLOOMGATE_ABSENT);
}

static void a_set_that_changes_type_is_new(void **state)
{
	assert_ok(
		reload(*state, NEW_RANGE, ADDRESSES("mine", DROP), ONE_RANGE));
	assert_ok(reload(*state, NO_CHUNK, NAMES("mine", DROP)));
	assert_int_equal(stats_of(*state, "mine").entries, 0);
	assert_int_equal(add("mine", "me", "alice", 0), BLOOMGATE_ADDED);
}

static void a_transaction_belongs_to_its_socket(void **state)
{
	struct client *client = *state, *other = client_open();

	stage(client);
	other->transaction = client->transaction;
	assert_refused(other, begin(other), EBUSY);
	assert_refused(other, step(other, DEFINE, NAMES("x", DROP)), ESTALE);
	assert_refused(other, step(other, CHUNK, SET("block"), NEW_RANGE),
		       ESTALE);
	assert_refused(other, step(other, COMMIT), ESTALE);
	assert_refused(other, step(other, ABORT), ESTALE);
	client_hang_up(other);
	assert_refused(client,
		       call(client, ABORT,
			    U32(TRANSACTION, client->transaction + 1)),
		       ESTALE);
	assert_ok(step(client, COMMIT));
}

static void abort_discards(void **state)
{
	struct client *client = *state;

	stage(client);
	assert_ok(step(client, ABORT));
	assert_discarded(client);
	assert_int_equal(device_info().generation, 1);
}

static void another_begin_discards(void **state)
{
	struct client *client = *state;
	uint32_t first;

	stage(client);
	first = client->transaction;
	assert_ok(begin(client));
	assert_refused(client, call(client, COMMIT, U32(TRANSACTION, first)),
		       ESTALE);
	assert_ok(step(client, COMMIT));
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_ABSENT);
}

static void stage_and_die(void)
{
	stage(client_open());
	raise(SIGKILL);
}

static void a_killed_loader_changes_nothing(void **state)
{
	assert_ok(load_spaced(*state, IP(198, 18, 0, 0), 1, 1));
	assert_false(in_child(stage_and_die));
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_ABSENT);
	assert_int_equal(query("", "198.18.0.0"), BLOOMGATE_LISTED);
	assert_ok(begin(*state));
}

static void a_stalled_transaction_is_discarded(void **state)
{
	struct client *client = *state, *other = client_open();
	const double deadline = seconds_now() + 30;

	write_file("/sys/module/bloomgate/parameters/stall_seconds", "1");
	assert_ok(begin(client));
	while (begin(other) == -EBUSY) {
		assert_true(seconds_now() < deadline);
		sleep_ms(50);
	}
	assert_discarded(client);
}

static void the_module_unloads_with_a_transaction_open(void **state)
{
	struct client *client = *state;
	const int socket = dup(client->fd);

	stage(client);
	module_unload();
	close(socket);
	module_load();
	assert_ok(begin(client_open()));
}

static void a_set_is_defined_once(void **state)
{
	struct client *client = *state;

	stage(client);
	assert_refused(client, step(client, DEFINE, ADDRESSES("block", DROP)),
		       EEXIST);
	assert_discarded(client);
}

static void a_chunk_needs_its_set_defined(void **state)
{
	struct client *client = *state;

	stage(client);
	assert_refused(client, step(client, CHUNK, SET("allow"), NEW_RANGE),
		       ENOENT);
	assert_discarded(client);
}

static void less_than_declared_is_refused(void **state)
{
	struct client *client = *state;

	assert_refused(client,
		       reload(client, NEW_RANGE, ADDRESSES("block", DROP),
			      TWO_LISTS, U32(IPV4_COUNT, 2)),
		       ENODATA);
	assert_refused(client,
		       reload(client, NEW_RANGE, ADDRESSES("block", DROP),
			      ONE_RANGE, U32(IPV6_COUNT, 1)),
		       ENODATA);
	assert_refused(client,
		       reload(client, PACKED(NAMES, "\0\2bob"),
			      NAMES("users", DROP), TWO_LISTS,
			      U32(NAME_COUNT, 2), U32(NAME_BYTES, 10)),
		       ENODATA);
	assert_discarded(client);
}

/* The header leaves open which of the two a malformed message gets. */
static void assert_malformed(struct client *client, int result, size_t index)
{
	if ((result != -EINVAL && result != -ERANGE) || !client->error[0])
		fail_msg("input %zu gave %d, '%s'", index, result,
			 client->error);
}

static void malformed_definitions_are_refused(void **state)
{
	const char twins[2][BLOOMGATE_LIST_SIZE] = { "same", "same" };
	const char spaced[BLOOMGATE_LIST_SIZE] = "a b";
	const struct bloomgate_ports reversed = { .first = 2, .last = 1 };
	const struct bloomgate_ports reserved = { .reserved[2] = 1 };
	const struct bloomgate_bloom bloom = { .capacity = 1,
					       .blocks = 1,
					       .probes = 1 };
	const struct attr *const definitions[] = {
		ATTRS(SET("x"), U8(TYPE, 0)),
		ATTRS(SET("x"), U8(ACTION, 0)),
		ATTRS(U8(TYPE, 0), U8(ACTION, 0)),
		ATTRS(SET("x"), U8(TYPE, 2), U8(ACTION, 0)),
		ATTRS(SET("x"), U8(TYPE, 0), U8(ACTION, 5)),
		ATTRS(SET("x"), U32(TYPE, 0), U8(ACTION, 0)),
		ATTRS(ADDRESSES("", DROP)),
		ATTRS(ADDRESSES("a b", DROP)),
		ATTRS(NAMES("block", DROP)),
		ATTRS(ADDRESSES("users", DROP)),
		ATTRS(ADDRESSES("block", DROP), OBJECT(BLOOM, bloom)),
		ATTRS(NAMES("x", COUNT)),
		ATTRS(NAMES("x", MARK), U32(MARK, 1)),
		ATTRS(NAMES("x", DROP), ONE_RANGE),
		ATTRS(ADDRESSES("x", DROP), TWO_LISTS, U32(NAME_COUNT, 1),
		      U32(NAME_BYTES, 3)),
		ATTRS(ADDRESSES("x", DROP), U32(IPV4_COUNT, 1)),
		ATTRS(ADDRESSES("x", DROP), ONE_RANGE, OBJECT(BLOOM, bloom)),
		ATTRS(ADDRESSES("x", DROP), U32(SET_FLAGS, 1 << 4)),
		ATTRS(ADDRESSES("x", DROP),
		      U32(SET_FLAGS, BLOOMGATE_SET_UNLISTED)),
		ATTRS(ADDRESSES("x", ALLOW), OBJECT(PORTS, ssh),
		      U32(SET_FLAGS, BLOOMGATE_SET_UNLISTED)),
		ATTRS(ADDRESSES("x", DROP), U8(DIRECTIONS, 0)),
		ATTRS(ADDRESSES("x", DROP), U8(DIRECTIONS, 4)),
		ATTRS(ADDRESSES("x", DROP), OBJECT(PORTS, reversed)),
		ATTRS(ADDRESSES("x", DROP), OBJECT(PORTS, reserved)),
		ATTRS(ADDRESSES("x", DROP), BYTES(PORTS, &ssh, 7)),
		ATTRS(ADDRESSES("x", DROP), PACKED(INTERFACES, "eth0")),
		ATTRS(ADDRESSES("x", DROP),
		      PACKED(INTERFACES, "0123456789abcdef")),
		ATTRS(ADDRESSES("x", DROP), OBJECT(LISTS, twins)),
		ATTRS(ADDRESSES("x", DROP), OBJECT(LISTS, spaced)),
		ATTRS(ADDRESSES("x", DROP), BYTES(LISTS, twins, 65)),
		ATTRS(ADDRESSES("x", DROP), NEW_RANGE),
		ATTRS(ADDRESSES("x", DROP), FLAG(MAX + 1)),
	};

	for (size_t i = 0; i < ARRAY_SIZE(definitions); i++)
		assert_malformed(*state,
				 reload_set(*state, definitions[i], NO_CHUNK),
				 i);
	assert_int_equal(device_info().generation, 1);
}

static void malformed_ranges_are_refused(void **state)
{
	const struct bloomgate_range4 four[][3] = {
		{ { 5, 6, 0 }, { 1, 2, 0 } },
		{ { 1, 5, 0 }, { 5, 6, 0 } },
		{ { 1, UINT32_MAX, 0 }, { 0, 0, 0 } },
		{ { 1, 2, 0 }, { 3, 4, 0 }, { 5, 6, 0 } },
	};
	const struct bloomgate_range6 six[][3] = {
		{ { { 0, 2 }, { 0, 1, 9 }, 0 } },
		{ { { 1 }, { 2 }, 2 } },
		{ { { 1 }, { 2 }, 0 }, { { 2 }, { 3 }, 0 } },
		{ { { 1 }, { 2 }, 0 },
		  { { 3 }, { 4 }, 0 },
		  { { 5 }, { 6 }, 0 } },
	};
	const struct attr chunks[] = {
		RANGE4(2, 1, 0),
		RANGE4(1, 2, 2),
		RANGE4(1, 2, 256),
		BYTES(IPV4, four[0], 2 * sizeof(**four)),
		BYTES(IPV4, four[1], 2 * sizeof(**four)),
		BYTES(IPV4, four[2], 2 * sizeof(**four)),
		OBJECT(IPV4, four[3]),
		BYTES(IPV4, four[3], sizeof(**four) + 4),
		OBJECT(IPV6, six[0][0]),
		OBJECT(IPV6, six[1][0]),
		BYTES(IPV6, six[2], 2 * sizeof(**six)),
		OBJECT(IPV6, six[3]),
		BYTES(IPV6, six[3], sizeof(**six) + 4),
		PACKED(NAMES, "\0\2bob"),
		BYTES(BITS, two_lists, BLOOMGATE_BLOCK_BYTES),
	};

	for (size_t i = 0; i < ARRAY_SIZE(chunks); i++) {
		assert_malformed(*state,
				 reload(*state, chunks[i],
					ADDRESSES("block", DROP), TWO_LISTS,
					U32(IPV4_COUNT, 2), U32(IPV6_COUNT, 2)),
				 i);
		assert_discarded(*state);
	}
}

static void malformed_names_are_refused(void **state)
{
	const struct attr chunks[] = {
		PACKED(NAMES, "\0"),
		PACKED(NAMES, "\0\3bob"),
		PACKED(NAMES, "\0\2bob\0"),
		PACKED(NAMES, "\2\2bob"),
		PACKED(NAMES, "\0\0a\0\0b\0\0c"),
		PACKED(NAMES, "\0\010too-large"),
		NEW_RANGE,
	};

	for (size_t i = 0; i < ARRAY_SIZE(chunks); i++)
		assert_malformed(*state,
				 reload(*state, chunks[i], NAMES("users", DROP),
					TWO_LISTS, U32(NAME_COUNT, 2),
					U32(NAME_BYTES, 10)),
				 i);
}

static void ranges_ascend_across_chunks(void **state)
{
	struct client *client = *state;

	assert_ok(begin(client));
	assert_ok(step(client, DEFINE, ADDRESSES("block", DROP), TWO_LISTS,
		       U32(IPV4_COUNT, 2)));
	assert_ok(step(client, CHUNK, SET("block"), NEW_RANGE));
	assert_refused(client, step(client, CHUNK, SET("block"), NEW_RANGE),
		       EINVAL);
	assert_discarded(client);
}

static void a_kept_snapshot_takes_no_chunk(void **state)
{
	assert_ok(load_spaced(*state, 1, 1, 1));
	assert_malformed(
		*state, reload(*state, NEW_RANGE, ADDRESSES("block", DROP)), 0);
	assert_discarded(*state);
}

static void messages_need_their_attributes(void **state)
{
	struct client *client = *state;

	assert_refused(client, call(client, BEGIN, SET("block")), EINVAL);
	assert_refused(client, call(client, DEFINE, NAMES("x", DROP)), EINVAL);
	assert_refused(client, call(client, COMMIT), EINVAL);
	assert_refused(client, call(client, ABORT), EINVAL);
	stage(client);
	assert_refused(client, step(client, CHUNK, SET("block")), EINVAL);
	stage(client);
	assert_refused(client, step(client, CHUNK, NEW_RANGE), EINVAL);
	assert_int_equal(call(client, BAN_EVENT), -EOPNOTSUPP);
	assert_int_equal(dump(client, BEGIN), -EOPNOTSUPP);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(all_shows_at_commit_and_nothing_before),
		CASE(a_range_can_hold_every_address),
		CASE(of_equal_names_the_first_counts),
		CASE(a_snapshot_stays_until_lists_are_given),
		CASE(sets_left_out_go_unless_built_in),
		CASE(bans_made_before_or_during_a_reload_outlive_it),
		CASE(losing_bans_needs_force),
		CASE(a_set_that_changes_type_is_new),
		CASE(a_transaction_belongs_to_its_socket),
		CASE(abort_discards),
		CASE(another_begin_discards),
		CASE(a_killed_loader_changes_nothing),
		CASE(a_stalled_transaction_is_discarded),
		CASE(the_module_unloads_with_a_transaction_open),
		CASE(a_set_is_defined_once),
		CASE(a_chunk_needs_its_set_defined),
		CASE(less_than_declared_is_refused),
		CASE(malformed_definitions_are_refused),
		CASE(malformed_ranges_are_refused),
		CASE(malformed_names_are_refused),
		CASE(ranges_ascend_across_chunks),
		CASE(a_kept_snapshot_takes_no_chunk),
		CASE(messages_need_their_attributes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
