// SPDX-License-Identifier: GPL-2.0
/* Bloom sets. */
#include <sys/param.h>

#include "sets.h"
#include "wire.h"

#define BASE IP(198, 18, 0, 0)
#define BLOCK_BITS (8 * BLOOMGATE_BLOCK_BYTES)
#define THREADS 4
#define KEYS_A_THREAD 10000

static void a_bloom_set_says_absent_or_maybe(void **state)
{
	struct bloomgate_match match;

	assert_ok(reload(*state, PACKED(NAMES, "\7\2bob"), NAMES("taken", NONE),
			 SHAPE(10000)));
	assert_int_equal(query("taken", "bob"), BLOOMGATE_MAYBE);
	assert_int_equal(query("taken", "alice"), BLOOMGATE_ABSENT);
	assert_int_equal(add("taken", "", "alice", 0), BLOOMGATE_ADDED);
	assert_int_equal(add("taken", "me", "alice", 0), BLOOMGATE_UNCHANGED);
	assert_int_equal(query_match("", "alice", 0, &match), BLOOMGATE_MAYBE);
	assert_string_equal(match.set, "taken");
	assert_int_equal(match.origin, BLOOMGATE_ORIGIN_NONE);
	assert_int_equal(shape_of(*state, "taken").keys, 2);
	assert_in_range(stats_of(*state, "taken").bits_set, 7, 12);
	assert_int_equal(stats_of(*state, "taken").adds, 2);
}

static void it_cannot_forget_or_hold_a_prefix(void **state)
{
	struct client *client = *state;

	assert_ok(
		reload(client, NO_CHUNK, ADDRESSES("seen", NONE), SHAPE(100)));
	add("seen", "", "192.0.2.1", 0);
	assert_int_equal(lift("seen", "", "192.0.2.1"), -EOPNOTSUPP);
	assert_int_equal(flush("seen", ""), -EOPNOTSUPP);
	assert_int_equal(flush("", ""), 0);
	assert_int_equal(add("seen", "", "192.0.2.2", 5), -EOPNOTSUPP);
	assert_int_equal(add("seen", "", "192.0.2.0/24", 0), -EINVAL);
	assert_int_equal(add("seen", "", "alice", 0), -EPROTOTYPE);
	assert_refused(client,
		       reload(client, RANGE4(1, 2, 0), ADDRESSES("seen", NONE),
			      SHAPE(100)),
		       EINVAL);
	assert_int_equal(query("seen", "192.0.2.1"), BLOOMGATE_MAYBE);
}

static void it_drops_packets_when_told_to(void **state)
{
	const struct bloomgate_range6 one = { { 0x20010db8, 0, 0, 1 },
					      { 0x20010db8, 0, 0, 1 },
					      0 };

	assert_ok(reload(*state, OBJECT(IPV6, one), ADDRESSES("big", DROP),
			 SHAPE(10000)));
	add("big", "", "192.0.2.1", 0);
	assert_false(arrives("192.0.2.1"));
	assert_false(arrives("2001:db8::1"));
	assert_true(arrives("192.0.2.2"));
	assert_int_equal(stats_of(*state, "big").other.packets, 2);
}

static int after_reload(struct client *client, struct bloomgate_bloom shape,
			uint32_t flags)
{
	add("taken", "", "alice", 0);
	assert_ok(reload(client, NO_CHUNK, NAMES("taken", NONE),
			 OBJECT(BLOOM, shape), U32(SET_FLAGS, flags)));
	return query("taken", "alice");
}

static void bits_stay_while_the_shape_does(void **state)
{
	struct bloomgate_bloom shape;

	assert_ok(reload(*state, NO_CHUNK, NAMES("taken", NONE), SHAPE(1000)));
	shape = shape_of(*state, "taken");
	assert_false(all_zero(shape.seed, sizeof(shape.seed)));
	assert_int_equal(after_reload(*state, shape, 0), BLOOMGATE_MAYBE);
	shape.seed[1]++;
	assert_int_equal(after_reload(*state, shape, 0), BLOOMGATE_ABSENT);
	shape.seed[0] = shape.seed[1] = 0;
	shape.capacity++;
	assert_int_equal(after_reload(*state, shape, 0), BLOOMGATE_MAYBE);
	assert_int_equal(shape_of(*state, "taken").capacity, 1001);
	assert_int_equal(after_reload(*state, shape, BLOOMGATE_SET_RESET),
			 BLOOMGATE_ABSENT);
	shape.blocks++;
	assert_int_equal(after_reload(*state, shape, 0), BLOOMGATE_ABSENT);
	shape.probes++;
	assert_int_equal(after_reload(*state, shape, 0), BLOOMGATE_ABSENT);
}

static void a_discarded_reload_sets_no_bit(void **state)
{
	assert_ok(reload(*state, NO_CHUNK, NAMES("taken", NONE), SHAPE(1000)));
	assert_ok(begin(*state));
	assert_ok(step(*state, DEFINE, NAMES("taken", NONE), SHAPE(1000)));
	assert_ok(step(*state, CHUNK, SET("taken"), PACKED(NAMES, "\0\2bob")));
	assert_int_equal(query("taken", "bob"), BLOOMGATE_ABSENT);
	assert_ok(step(*state, ABORT));
	assert_int_equal(stats_of(*state, "taken").bits_set, 0);
}

static void an_incomplete_set_never_says_absent(void **state)
{
	assert_ok(reload(*state, PACKED(NAMES, "\0\2bob"), NAMES("taken", NONE),
			 SHAPE(1000),
			 U32(SET_FLAGS, BLOOMGATE_SET_INCOMPLETE)));
	assert_int_equal(query("taken", "bob"), BLOOMGATE_MAYBE);
	assert_int_equal(query("taken", "alice"), -EAGAIN);
	assert_ok(reload(*state, NO_CHUNK, NAMES("taken", NONE), SHAPE(1000)));
	assert_int_equal(query("taken", "alice"), BLOOMGATE_ABSENT);
}

static void only_a_set_that_enforces_stops_at_capacity(void **state)
{
	const struct bloomgate_bloom roomy = { .capacity = 10,
					       .blocks = 1000,
					       .probes = 8 };
	struct client *client = *state;

	assert_ok(reload(client, NO_CHUNK, ADDRESSES("set", DROP),
			 OBJECT(BLOOM, roomy)));
	assert_int_equal(add_many("set", "", BASE, 10, 0), 10);
	assert_int_equal(add("set", "", "192.0.2.1", 0), -ENOSPC);
	assert_int_equal(add("set", "", "198.18.0.0", 0), BLOOMGATE_UNCHANGED);
	assert_ok(reload(client, RANGE4(BASE, BASE, 0), ADDRESSES("set", DROP),
			 OBJECT(BLOOM, roomy)));
	assert_refused(client,
		       reload(client, RANGE4(1, 1, 0), ADDRESSES("set", DROP),
			      OBJECT(BLOOM, roomy)),
		       ENOSPC);
	assert_int_equal(query("set", "192.0.2.1"), BLOOMGATE_ABSENT);
	assert_ok(reload(client, NO_CHUNK, ADDRESSES("set", NONE),
			 OBJECT(BLOOM, roomy)));
	assert_int_equal(add("set", "", "192.0.2.1", 0), BLOOMGATE_ADDED);
}

static uint8_t *dump_bits(struct client *client, const char *set, size_t size)
{
	uint8_t *bits = zeroed(1, size);
	struct reply reply;

	assert_ok(dump(client, GET_ENTRIES, SET(set)));
	while (next_reply(client, &reply)) {
		const size_t offset =
			attr_number(GOT(reply, OFFSET)) * BLOOMGATE_BLOCK_BYTES;

		assert_true(offset + GOT(reply, BITS).size <= size);
		memcpy(bits + offset, GOT(reply, BITS).data,
		       GOT(reply, BITS).size);
	}
	return bits;
}

static void dumped_bits_restore_the_set_in_a_new_module(void **state)
{
	const size_t part = 500 * BLOOMGATE_BLOCK_BYTES;
	struct bloomgate_bloom shape;
	struct client *client = *state;
	uint64_t bits_set;
	uint8_t *bits;
	size_t size;

	assert_ok(reload(client, NO_CHUNK, ADDRESSES("seen", NONE),
			 SHAPE(100000)));
	add_many("seen", "", BASE, 10000, 0);
	shape = shape_of(client, "seen");
	bits_set = stats_of(client, "seen").bits_set;
	size = shape.blocks * BLOOMGATE_BLOCK_BYTES;
	bits = dump_bits(client, "seen", size);

	module_unload();
	module_load();
	client = client_open();
	assert_ok(begin(client));
	assert_ok(step(client, DEFINE, ADDRESSES("seen", NONE),
		       OBJECT(BLOOM, shape)));
	for (size_t at = 0; at < size; at += part)
		assert_ok(step(client, CHUNK, SET("seen"),
			       U32(OFFSET, at / BLOOMGATE_BLOCK_BYTES),
			       BYTES(BITS, bits + at, MIN(part, size - at))));
	assert_ok(step(client, COMMIT));
	assert_int_equal(query_many("seen", BASE, 10000, BLOOMGATE_MAYBE),
			 10000);
	assert_int_equal(stats_of(client, "seen").bits_set, bits_set);
	assert_int_equal(shape_of(client, "seen").keys, shape.keys);
	free(bits);
}

static void bits_must_be_whole_blocks_within_the_set(void **state)
{
	const struct bloomgate_bloom shape = { { 1 }, 100, 0, 2, 4 };
	const struct {
		uint32_t offset, size;
	} chunks[] = { { 0, 63 },
		       { 1, 128 },
		       { 2, 64 },
		       { 1 << 26, 64 },
		       { UINT32_MAX, 128 } };
	struct client *client = *state;

	for (size_t i = 0; i < ARRAY_SIZE(chunks); i++) {
		assert_ok(begin(client));
		assert_ok(step(client, DEFINE, NAMES("taken", NONE),
			       OBJECT(BLOOM, shape)));
		assert_refused(client,
			       step(client, CHUNK, SET("taken"),
				    U32(OFFSET, chunks[i].offset),
				    BYTES(BITS, two_lists, chunks[i].size)),
			       EINVAL);
	}
}

static void assert_positions(struct client *client, bool set)
{
	struct bloomgate_position positions[6];
	struct reply reply;
	uint8_t *bits;

	assert_ok(call(client, GET_BITS, SET("taken"), PACKED(KEY, "\3alice")));
	assert_true(next_reply(client, &reply));
	copy_attr(positions, sizeof(positions), GOT(reply, POSITIONS));
	bits = dump_bits(client, "taken", 4096);
	for (size_t i = 0; i < ARRAY_SIZE(positions); i++) {
		const uint64_t bit = positions[i].bit;

		assert_int_equal(positions[i].is_set, set);
		assert_int_equal(positions[i].reserved, 0);
		assert_int_equal(bits[bit / 8] >> bit % 8 & 1, set);
		assert_int_equal(bit / BLOCK_BITS,
				 positions[i / 3 * 3].bit / BLOCK_BITS);
	}
	free(bits);
}

static void positions_agree_with_the_dumped_bits(void **state)
{
	struct client *client = *state;

	assert_ok(reload(client, NO_CHUNK, NAMES("taken", NONE), SHAPE(1000)));
	assert_positions(client, false);
	add("taken", "", "alice", 0);
	assert_positions(client, true);
	assert_refused(client,
		       call(client, GET_BITS, SET("x"), PACKED(KEY, "\3a")),
		       ENOENT);
	assert_refused(client, call(client, GET_BITS, SET("taken")), EINVAL);
	assert_true(call(client, GET_BITS, SET("users"), PACKED(KEY, "\3a")) <
		    0);
	assert_true(client->error[0]);
}

static void add_while_reloading(unsigned int thread)
{
	struct client *client = client_open();

	for (uint32_t i = 0; i < KEYS_A_THREAD; i += 500) {
		add_many("seen", "", BASE + thread * KEYS_A_THREAD + i, 500, 0);
		if (!thread)
			require(!reload(client, RANGE4(i, i, 0),
					ADDRESSES("seen", NONE), SHAPE(50000)));
	}
}

static void no_add_is_lost_to_another_or_to_a_reload(void **state)
{
	const uint32_t keys = THREADS * KEYS_A_THREAD;

	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("seen", NONE),
			 SHAPE(50000)));
	in_threads(THREADS, add_while_reloading);
	assert_int_equal(query_many("seen", BASE, keys, BLOOMGATE_MAYBE), keys);
	/* Under its capacity, ten bits a key give less than 1%. */
	assert_true(query_many("seen", 1 << 24, keys, BLOOMGATE_MAYBE) <
		    keys / 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_bloom_set_says_absent_or_maybe),
		CASE(it_cannot_forget_or_hold_a_prefix),
		CASE(it_drops_packets_when_told_to),
		CASE(bits_stay_while_the_shape_does),
		CASE(a_discarded_reload_sets_no_bit),
		CASE(an_incomplete_set_never_says_absent),
		CASE(only_a_set_that_enforces_stops_at_capacity),
		CASE(dumped_bits_restore_the_set_in_a_new_module),
		CASE(bits_must_be_whole_blocks_within_the_set),
		CASE(positions_agree_with_the_dumped_bits),
		CASE(no_add_is_lost_to_another_or_to_a_reload),
	};

	return cmocka_run_group_tests(tests, wire_setup, NULL);
}
