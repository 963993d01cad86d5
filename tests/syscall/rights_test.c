// SPDX-License-Identifier: GPL-2.0
/* What callers other than an administrator can and cannot do. */
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <linux/capability.h>

#include "sets.h"

#define NOBODY 65534
#define BLOOMGATE_GROUP 4242

/* Opened by the administrator, and then inherited. */
static struct client *inherited;

static int setup(void **state)
{
	case_setup(state);
	inherited = *state;
	require(!begin(inherited));
	require(!step(inherited, DEFINE, NAMES("taken", NONE), SHAPE(1000)));
	require(!step(inherited, DEFINE, NAMES("denied", DROP), SHAPE(1000)));
	require(!step(inherited, DEFINE, NAMES("exact", NONE)));
	require(!step(inherited, COMMIT));
	add("", "secret", "192.0.2.1", 1000);
	/* As the udev rule does. */
	return chown(BLOOMGATE_DEVICE, 0, BLOOMGATE_GROUP) ||
	       chmod(BLOOMGATE_DEVICE, 0660);
}

static void become_nobody(gid_t group)
{
	require(!setgroups(1, &group) && !setgid(NOBODY) && !setuid(NOBODY));
}

static void keep_capabilities(uint32_t mask)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3,
						   0 };
	struct __user_cap_data_struct data[2] = { 0 };

	require(!syscall(SYS_capget, &header, data));
	data[0].effective &= mask;
	data[1].effective = 0;
	require(!syscall(SYS_capset, &header, data));
}

static void device_only_answers(void)
{
	const struct bloomgate_key keys[] = { key_of("a"), key_of("b") };
	int32_t results[ARRAY_SIZE(keys)];
	const struct bloomgate_request batch =
		request_for("", "", keys, results, ARRAY_SIZE(keys));
	struct bloomgate_match match;

	require(device_info().abi == BLOOMGATE_ABI);
	require(query_match("", "192.0.2.1", 0, &match) == BLOOMGATE_LISTED);
	require(match.origin == BLOOMGATE_ORIGIN_NONE && !match.seconds);
	require(all_zero(match.source, sizeof(match.source)));
	require(device_call(BLOOMGATE_IOC_QUERY, &batch) == -EPERM);
	require(add("taken", "", "alice", 0) == BLOOMGATE_ADDED);
}

static void device_changes_nothing(void)
{
	const struct bloomgate_pause pause = { 0 };
	const struct bloomgate_spare spare = { .seconds = 1 };

	require(add("", "me", "192.0.2.2", 0) == CALL_FAILED(EPERM));
	require(add("allow", "me", "192.0.2.1", 0) == CALL_FAILED(EPERM));
	require(add("denied", "", "root", 0) == CALL_FAILED(EPERM));
	require(add("exact", "me", "alice", 0) == CALL_FAILED(EPERM));
	require(lift("", "", "192.0.2.1") == CALL_FAILED(EPERM));
	require(lift("taken", "", "alice") == CALL_FAILED(EPERM));
	require(flush("", "") == -EPERM);
	require(device_call(BLOOMGATE_IOC_PAUSE, &pause) == -EPERM);
	require(device_call(BLOOMGATE_IOC_RESUME, &pause) == -EPERM);
	require(device_call(BLOOMGATE_IOC_SPARE, &spare) == -EPERM);
}

static void netlink_refuses(struct client *client, int error)
{
	require(begin(client) == -error);
	require(step(client, DEFINE, NAMES("x", DROP)) == -error);
	require(step(client, CHUNK, SET("x"), RANGE4(1, 1, 0)) == -error);
	require(step(client, COMMIT) == -error);
	require(step(client, ABORT) == -error);
	require(dump(client, GET_SETS) == -error);
	require(dump(client, GET_ENTRIES, SET("block")) == -error);
	require(dump(client, GET_BANS, SET("block")) == -error);
	require(call(client, GET_BITS, SET("taken"), PACKED(KEY, "\3a")) ==
		-error);
}

static void netlink_is_closed(struct client *client)
{
	netlink_refuses(client, EPERM);
	require(client_join(client, BLOOMGATE_GROUP_BANS) == -EPERM);
	require(client_join(client, BLOOMGATE_GROUP_DROPS) == -EPERM);
}

static void has_a_members_rights(void)
{
	device_only_answers();
	device_changes_nothing();
}

static void stranger(void)
{
	become_nobody(NOBODY);
	require(open(BLOOMGATE_DEVICE, O_RDONLY) < 0 && errno == EACCES);
	require(open("/sys/module/bloomgate/parameters/stall_seconds",
		     O_WRONLY) < 0);
	netlink_is_closed(client_open());
}

static void member(void)
{
	become_nobody(BLOOMGATE_GROUP);
	device_open();
	has_a_members_rights();
	netlink_is_closed(client_open());
}

static void root_without_net_admin(void)
{
	keep_capabilities(~(1U << CAP_NET_ADMIN));
	has_a_members_rights();
	netlink_is_closed(inherited);
}

static void root_of_a_user_namespace(void)
{
	require(!unshare(CLONE_NEWUSER));
	has_a_members_rights();
	netlink_is_closed(client_open());
}

static void root_of_a_network_namespace(void)
{
	struct client *client;

	require(!unshare(CLONE_NEWNET));
	has_a_members_rights();
	client = client_open();
	require(client_find_family(client) == -ENOENT);
	netlink_refuses(client, ENOENT);
}

static void root_of_a_container(void)
{
	require(!unshare(CLONE_NEWUSER));
	root_of_a_network_namespace();
}

static void only_net_admin(void)
{
	keep_capabilities(1U << CAP_NET_ADMIN);
	require(add("", "me", "192.0.2.2", 0) == BLOOMGATE_ADDED);
	require(!reload(client_open(), NO_CHUNK, NAMES("other", DROP)));
	require(!client_join(client_open(), BLOOMGATE_GROUP_BANS));
}

static void check_role(void **state, void (*role)(void))
{
	assert_true(in_child(role));
	assert_ok(dump(*state, GET_BANS, SET("block")));
	assert_string_equal(collected_bans(*state), "secret 192.0.2.1/32");
	assert_int_equal(device_info().generation, 2);
	assert_int_equal(device_info().flags, 0);
}

static void the_device_is_roots_until_udev_says_otherwise(void **state)
{
	struct stat status;

	assert_ok(stat(BLOOMGATE_DEVICE, &status));
	assert_int_equal(status.st_uid, 0);
	assert_int_equal(status.st_mode & 07, 0);
}

static void a_stranger_can_do_nothing(void **state)
{
	check_role(state, stranger);
}

static void a_member_asks_and_records(void **state)
{
	check_role(state, member);
}

static void descriptors_carry_no_rights(void **state)
{
	check_role(state, root_without_net_admin);
}

static void a_user_namespace_gives_no_rights(void **state)
{
	check_role(state, root_of_a_user_namespace);
}

static void a_network_namespace_takes_rights_away(void **state)
{
	check_role(state, root_of_a_network_namespace);
}

static void a_container_has_no_rights(void **state)
{
	check_role(state, root_of_a_container);
}

static void net_admin_is_enough(void **state)
{
	assert_true(in_child(only_net_admin));
}

static void join_every_group(const struct client *listener)
{
	for (int group = 1; group < 64; group++)
		setsockopt(listener->fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP,
			   &group, sizeof(group));
}

/* Listens, then has the host make a change. */
static void container_listening(void)
{
	const int host = open("/proc/self/ns/net", O_RDONLY);
	struct client *listener;

	require(!unshare(CLONE_NEWNET));
	listener = client_open();
	join_every_group(listener);
	require(!setns(host, CLONE_NEWNET));
	require(add("", "me", "192.0.2.2", 0) == BLOOMGATE_ADDED);
	require(client_await(listener, 0) == -EAGAIN);
}

static void events_stay_out_of_other_namespaces(void **state)
{
	assert_ok(client_join(*state, BLOOMGATE_GROUP_BANS));
	assert_true(in_child(container_listening));
	assert_ok(client_await(*state, 0));
}

/* The groups' numbers are free, and easy to guess, while the module is out. */
static void events_miss_a_stranger_who_joined_early(void **state)
{
	struct client *listener;

	module_unload();
	assert_ok(seteuid(NOBODY));
	listener = client_open();
	join_every_group(listener);
	assert_ok(seteuid(0));
	module_load();
	/* Other families announce things to everybody. */
	while (!client_await(listener, 0))
		;
	assert_int_equal(add("", "me", "192.0.2.2", 0), BLOOMGATE_ADDED);
	assert_int_equal(client_await(listener, 0), -EAGAIN);
}

static void member_adding_far_past_capacity(void)
{
	become_nobody(BLOOMGATE_GROUP);
	for (uint32_t i = 0; i < 10000; i++)
		require(submit(BLOOMGATE_IOC_ADD, "taken", "",
			       (struct bloomgate_key){
				       .type = BLOOMGATE_KEY_NAME,
				       .length = sizeof(i),
				       .name = (uintptr_t)&i }) >= 0);
}

static void a_member_cannot_make_a_set_grow(void **state)
{
	const uint64_t before = stats_of(*state, "taken").memory;

	assert_true(in_child(member_adding_far_past_capacity));
	assert_int_equal(stats_of(*state, "taken").memory, before);
}

#define ROLE(function) \
	cmocka_unit_test_setup_teardown(function, setup, case_teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_device_is_roots_until_udev_says_otherwise),
		ROLE(a_stranger_can_do_nothing),
		ROLE(a_member_asks_and_records),
		ROLE(descriptors_carry_no_rights),
		ROLE(a_user_namespace_gives_no_rights),
		ROLE(a_network_namespace_takes_rights_away),
		ROLE(a_container_has_no_rights),
		ROLE(net_admin_is_enough),
		ROLE(events_stay_out_of_other_namespaces),
		CASE(events_miss_a_stranger_who_joined_early),
		ROLE(a_member_cannot_make_a_set_grow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
