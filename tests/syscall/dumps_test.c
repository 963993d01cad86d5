// SPDX-License-Identifier: GPL-2.0
/* GET_SETS, GET_ENTRIES and GET_BANS. */
#include "sets.h"

/* Enough for a dump to take many datagrams. */
#define MANY 20000
#define BASE IP(198, 18, 0, 0)

static void assert_bytes(struct attr got, struct attr expected)
{
	assert_non_null(got.data);
	assert_int_equal(got.size, expected.size);
	assert_memory_equal(got.data, expected.data, expected.size);
}

static void three_sets_exist_from_the_start(void **state)
{
	const struct {
		const char *name;
		uint32_t type, action, directions;
	} sets[] = {
		{ "block", BLOOMGATE_TYPE_ADDRESS, BLOOMGATE_ACTION_DROP,
		  BLOOMGATE_IN },
		{ "allow", BLOOMGATE_TYPE_ADDRESS, BLOOMGATE_ACTION_ALLOW,
		  BLOOMGATE_IN | BLOOMGATE_OUT },
		{ "users", BLOOMGATE_TYPE_NAME, BLOOMGATE_ACTION_DROP,
		  BLOOMGATE_IN },
	};
	struct reply reply;
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(sets); i++) {
		assert_true(find_set(*state, sets[i].name, &reply));
		assert_int_equal(attr_number(GOT(reply, TYPE)), sets[i].type);
		assert_int_equal(attr_number(GOT(reply, ACTION)),
				 sets[i].action);
		assert_int_equal(attr_number(GOT(reply, DIRECTIONS)),
				 sets[i].directions);
		assert_null(GOT(reply, BLOOM).data);
		assert_ok(dump(*state, GET_ENTRIES, SET(sets[i].name)));
		assert_false(next_reply(*state, &reply));
	}
	assert_ok(dump(*state, GET_SETS));
	while (next_reply(*state, &reply))
		count++;
	assert_int_equal(count, ARRAY_SIZE(sets));
}

static void a_policy_comes_back_as_defined(void **state)
{
	const struct bloomgate_interface interfaces[] = { { "eth0" },
							  { "wg*" } };
	const struct bloomgate_ports ports[] = { { 22, 22, 6, { 0 } },
						 { 8000, 8100, 0, { 0 } } };
	const struct attr *policy =
		ATTRS(ADDRESSES("mine", MARK), U32(MARK, 0xdeadbeef),
		      U32(SET_FLAGS,
			  BLOOMGATE_SET_DROP_REPLIES | BLOOMGATE_SET_UNLISTED),
		      U8(DIRECTIONS, BLOOMGATE_OUT),
		      OBJECT(INTERFACES, interfaces), OBJECT(PORTS, ports));
	struct reply reply;

	assert_ok(reload_set(*state, policy, NO_CHUNK));
	assert_true(find_set(*state, "mine", &reply));
	for (; policy->data; policy++)
		assert_bytes(reply.attrs[policy->type], *policy);
}

static void statistics_give_sizes(void **state)
{
	const uint64_t empty = stats_of(*state, "block").memory;
	struct bloomgate_stats stats;

	assert_ok(load_spaced(*state, BASE, 3, MANY));
	add_many("block", "me", BASE, 7, 0);
	stats = stats_of(*state, "block");
	assert_int_equal(stats.entries, MANY);
	assert_int_equal(stats.bans, 7);
	assert_int_equal(stats.bits_set, 0);
	assert_in_range(stats.memory - empty, MANY, 100 * MANY);
}

static void ipv4_entries_come_back_in_order(void **state)
{
	/* So that they span every /16. */
	const uint32_t stride = UINT32_MAX / MANY;
	struct reply reply;
	uint32_t count = 0;

	assert_ok(load_spaced(*state, 0, stride, MANY));
	assert_ok(dump(*state, GET_ENTRIES, SET("block")));
	while (next_reply(*state, &reply)) {
		const struct bloomgate_range4 *range = GOT(reply, IPV4).data;

		for (size_t n = GOT(reply, IPV4).size / sizeof(*range); n;
		     n--) {
			assert_int_equal(range->first, count * stride);
			assert_int_equal(range->last, range->first);
			assert_int_equal(range++->label, count++ % 2);
		}
	}
	assert_int_equal(count, MANY);
}

static void a_wide_range_comes_back_whole(void **state)
{
	uint64_t next = 5;
	struct reply reply;

	assert_ok(reload(*state, RANGE4(5, UINT32_MAX, 1),
			 ADDRESSES("block", DROP), TWO_LISTS,
			 U32(IPV4_COUNT, 1)));
	assert_ok(dump(*state, GET_ENTRIES, SET("block")));
	while (next_reply(*state, &reply)) {
		const struct bloomgate_range4 *range = GOT(reply, IPV4).data;

		for (size_t n = GOT(reply, IPV4).size / sizeof(*range); n;
		     n--) {
			assert_int_equal(range->first, next);
			assert_int_equal(range->label, 1);
			next = range++->last + 1ULL;
		}
	}
	assert_int_equal(next, 1ULL << 32);
}

/* The payloads of one type in what was collected, joined, equal @expected. */
static void assert_collected(struct client *client, struct attr expected)
{
	struct reply reply;
	size_t offset = 0;

	while (next_reply(client, &reply)) {
		const struct attr part = reply.attrs[expected.type];

		assert_in_range(part.size, 1, expected.size - offset);
		assert_memory_equal(part.data, expected.data + offset,
				    part.size);
		offset += part.size;
	}
	assert_int_equal(offset, expected.size);
}

static void ipv6_entries_come_back_in_order(void **state)
{
	static struct bloomgate_range6 ranges[1800];

	for (uint32_t i = 0; i < ARRAY_SIZE(ranges); i++)
		ranges[i] = (struct bloomgate_range6){
			{ 0x20010db8, i * 4, 0, i % 3 },
			{ 0x20010db8, i * 4 + i % 2, i % 5, 7 },
			i % 2,
		};
	assert_ok(reload(*state, OBJECT(IPV6, ranges), ADDRESSES("block", DROP),
			 TWO_LISTS, U32(IPV6_COUNT, ARRAY_SIZE(ranges))));
	assert_ok(dump(*state, GET_ENTRIES, SET("block")));
	assert_collected(*state, OBJECT(IPV6, ranges));
}

static void names_of_every_length_come_back(void **state)
{
	static uint8_t names[40000];
	bool seen[BLOOMGATE_MAX_NAME] = { 0 };
	size_t size = 0, count = 0;
	struct reply reply;

	for (int last = 0; last < BLOOMGATE_MAX_NAME; last++) {
		names[size] = last % 2;
		memset(&names[size + 1], last, last + 2);
		size += last + 3;
	}
	assert_ok(reload(*state, BYTES(NAMES, names, size),
			 NAMES("users", DROP), TWO_LISTS,
			 U32(NAME_COUNT, BLOOMGATE_MAX_NAME),
			 U32(NAME_BYTES, size)));
	assert_ok(dump(*state, GET_ENTRIES, SET("users")));
	while (next_reply(*state, &reply)) {
		const struct attr part = GOT(reply, NAMES);

		for (size_t at = 0; at < part.size; count++) {
			const struct bloomgate_name *name = part.data + at;

			assert_non_null(
				memmem(names, size, name, name->last + 3));
			assert_false(seen[name->last]);
			seen[name->last] = true;
			at += name->last + 3;
		}
	}
	assert_int_equal(count, BLOOMGATE_MAX_NAME);
}

static void a_reload_marks_a_dump_as_interrupted(void **state)
{
	struct client *reader = client_open();

	assert_ok(load_spaced(*state, BASE, 2, MANY));
	assert_ok(dump(reader, GET_ENTRIES, SET("block")));
	assert_false(reader->interrupted);
	client_start_dump(reader, BLOOMGATE_CMD_GET_ENTRIES, "block");
	assert_ok(load_spaced(*state, BASE, 2, 1));
	assert_ok(client_finish(reader));
	assert_true(reader->interrupted);
}

static void a_set_can_be_deleted_under_its_dumps(void **state)
{
	struct client *reader = client_open(), *quitter = client_open();
	int result;

	assert_ok(reload(*state, NO_CHUNK, ADDRESSES("mine", DROP)));
	add_many("mine", "me", BASE, MANY, 0);
	client_start_dump(reader, BLOOMGATE_CMD_GET_BANS, "mine");
	client_start_dump(quitter, BLOOMGATE_CMD_GET_BANS, "mine");
	assert_ok(begin(*state));
	assert_ok(step(*state, COMMIT, FLAG(FORCE)));
	client_hang_up(quitter);
	result = client_finish(reader);
	assert_true(result == -ENOENT || (!result && reader->interrupted));
}

static void bans_come_with_their_time_left(void **state)
{
	struct reply reply;
	struct ban ban;

	add("", "me", "2001:db8::/32", 1000);
	assert_ok(dump(*state, GET_BANS, SET("block")));
	assert_true(next_reply(*state, &reply));
	assert_bytes(GOT(reply, SET), SET("block"));
	assert_true(next_ban(&GOT(reply, BANS), &ban));
	assert_string_equal(ban.text, "2001:db8::/32");
	assert_int_equal(ban.change, BLOOMGATE_UNCHANGED);
	assert_in_range(ban.msecs, 990000, 1000000);
}

static void a_key_picks_the_bans_that_hold_it(void **state)
{
	add("", "a", "192.0.2.1", 0);
	add("", "b", "192.0.2.1", 0);
	add("", "c", "192.0.0.0/16", 0);
	add("", "d", "192.0.2.2", 0);
	add("", "e", "::/0", 0);
	add("", "f", "alice", 0);
	add("", "g", "alic", 0);
	assert_ok(dump(*state, GET_BANS, SET("block"),
		       PACKED(KEY, "\1\xc0\0\2\1")));
	assert_string_equal(collected_bans(*state),
			    "a 192.0.2.1/32,b 192.0.2.1/32,c 192.0.0.0/16");
	assert_ok(dump(*state, GET_BANS, SET("users"), PACKED(KEY, "\3alice")));
	assert_string_equal(collected_bans(*state), "f alice");
}

static void a_standing_ban_comes_once_despite_churn(void **state)
{
	static uint8_t seen[MANY];
	struct client *client = *state;
	struct reply reply;
	struct ban ban;
	uint32_t round = 0;

	add_many("block", "churn", IP(10, 0, 0, 0), 1000, 0);
	add_many("block", "standing", BASE, MANY, 0);
	client_start_dump(client, BLOOMGATE_CMD_GET_BANS, "block");
	do {
		flush("block", "churn");
		round++;
		add_many("block", "churn", BASE + round, round % 4 ? 100 : 6000,
			 0);
	} while (client_receive(client) == 1);
	while (next_reply(client, &reply))
		while (next_ban(&GOT(reply, BANS), &ban))
			if (!strcmp(ban.owner, "standing"))
				seen[ipv4_of(ban.key) - BASE]++;
	for (size_t i = 0; i < MANY; i++)
		assert_int_equal(seen[i], 1);
}

static void bad_dump_requests_are_refused(void **state)
{
	const struct attr keys[] = { PACKED(KEY, "\1abc"),
				     PACKED(KEY, "\1abcde"),
				     PACKED(KEY, "\2abcd"),
				     PACKED(KEY, "\4abcd") };
	struct client *client = *state;

	assert_refused(client, dump(client, GET_ENTRIES, SET("x")), ENOENT);
	assert_refused(client, dump(client, GET_BANS, SET("x")), ENOENT);
	assert_refused(client, dump(client, GET_ENTRIES), EINVAL);
	assert_refused(client, dump(client, GET_BANS), EINVAL);
	assert_refused(client, dump(client, GET_SETS, FLAG(FORCE)), EINVAL);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		assert_refused(client,
			       dump(client, GET_BANS, SET("block"), keys[i]),
			       EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(three_sets_exist_from_the_start),
		CASE(a_policy_comes_back_as_defined),
		CASE(statistics_give_sizes),
		CASE(ipv4_entries_come_back_in_order),
		CASE(a_wide_range_comes_back_whole),
		CASE(ipv6_entries_come_back_in_order),
		CASE(names_of_every_length_come_back),
		CASE(a_reload_marks_a_dump_as_interrupted),
		CASE(a_set_can_be_deleted_under_its_dumps),
		CASE(bans_come_with_their_time_left),
		CASE(a_key_picks_the_bans_that_hold_it),
		CASE(a_standing_ban_comes_once_despite_churn),
		CASE(bad_dump_requests_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
