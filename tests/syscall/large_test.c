// SPDX-License-Identifier: GPL-2.0
/* The limits that take gigabytes or minutes to reach, and lack of memory. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "sets.h"

#define MAX_BLOCKS (BLOOMGATE_MAX_SET_BYTES / BLOOMGATE_BLOCK_BYTES)
#define LEFT_KILOBYTES (24L * 1024)
#define CGROUP "/sys/fs/cgroup/small"

static int define_gigabyte(struct client *client, int number)
{
	const struct bloomgate_bloom shape = { .capacity = 1,
					       .blocks = MAX_BLOCKS,
					       .probes = 8 };
	char name[16];

	sprintf(name, "set%d", number);
	return step(client, DEFINE, NAMES(name, NONE), OBJECT(BLOOM, shape));
}

static void a_set_holds_four_million_bans(void **state)
{
	assert_int_equal(add_many("block", "me", 1, BLOOMGATE_MAX_BANS, 0),
			 BLOOMGATE_MAX_BANS);
	assert_int_equal(add("", "me", "192.0.2.1", 0), -ENOSPC);
	assert_int_equal(add("", "other", "0.0.0.1", 0), -ENOSPC);
	assert_int_equal(add("", "me", "0.0.0.1", 0), BLOOMGATE_REFRESHED);
	assert_int_equal(add("allow", "me", "192.0.2.1", 0), BLOOMGATE_ADDED);
	assert_int_equal(lift("", "me", "0.0.0.1"), BLOOMGATE_REMOVED);
	assert_int_equal(add("", "me", "192.0.2.1", 0), BLOOMGATE_ADDED);
	assert_int_equal(flush("block", ""), BLOOMGATE_MAX_BANS);
}

static void a_set_takes_a_gigabyte(void **state)
{
	assert_ok(begin(*state));
	assert_ok(define_gigabyte(*state, 0));
	assert_ok(step(*state, COMMIT));
	assert_int_equal(add("set0", "", "alice", 0), BLOOMGATE_ADDED);
	assert_int_equal(query("set0", "alice"), BLOOMGATE_MAYBE);
	assert_true(stats_of(*state, "set0").memory >= BLOOMGATE_MAX_SET_BYTES);
}

static int declare_ranges(struct client *client, uint32_t count)
{
	assert_ok(begin(client));
	return step(client, DEFINE, ADDRESSES("block", DROP), TWO_LISTS,
		    U32(IPV4_COUNT, count));
}

static void a_snapshot_may_declare_a_gigabyte(void **state)
{
	const uint32_t most =
		BLOOMGATE_MAX_SET_BYTES / sizeof(struct bloomgate_range4);

	assert_int_equal(declare_ranges(*state, most + 1), -E2BIG);
	assert_ok(declare_ranges(*state, most));
}

static void overload(void)
{
	struct client *client = client_open();
	int error = begin(client);

	for (int i = 0; !error; i++)
		error = define_gigabyte(client, i);
	require(error == -ENOMEM && client->error[0]);
	require(step(client, COMMIT) == -ESTALE);
}

static void overload_in_a_cgroup(void)
{
	require(!mkdir(CGROUP, 0755));
	write_file("/sys/fs/cgroup/cgroup.subtree_control", "+memory");
	write_file(CGROUP "/memory.max", "100M");
	write_file(CGROUP "/cgroup.procs", "0");
	overload();
}

static void check_overload(struct client *client, void (*load)(void))
{
	const long kills = read_figure("/proc/vmstat", "oom_kill ");

	assert_ok(load_spaced(client, IP(192, 0, 2, 1), 1, 1));
	assert_true(in_child(load));
	assert_int_equal(read_figure("/proc/vmstat", "oom_kill "), kills);
	assert_int_equal(query("", "192.0.2.1"), BLOOMGATE_LISTED);
	assert_ok(load_spaced(client, 1, 2, 100000));
}

static void a_load_bigger_than_memory_is_refused(void **state)
{
	check_overload(*state, overload);
}

static void a_load_bigger_than_its_cgroup_is_refused(void **state)
{
	check_overload(*state, overload_in_a_cgroup);
}

/* Pages of tmpfs are as good as any to leave the host little. */
static void bans_beyond_memory_are_refused(void **state)
{
	const long kills = read_figure("/proc/vmstat", "oom_kill ");
	const long spare =
		read_figure("/proc/meminfo", "MemAvailable:") - LEFT_KILOBYTES;
	const int ballast = memfd_create("ballast", 0);
	uint32_t added, first = 1;
	long left;

	assert_ok(fallocate(ballast, 0, 0, spare * 1024));
	do {
		added = add_many("block", "me", first, 1024, 0);
		first += added;
	} while (added == 1024);
	left = read_figure("/proc/meminfo", "MemAvailable:");
	assert_ok(close(ballast));
	assert_true(left > LEFT_KILOBYTES / 8);
	assert_in_range(first, 20000, BLOOMGATE_MAX_BANS / 4);
	assert_int_equal(read_figure("/proc/vmstat", "oom_kill "), kills);
	assert_int_equal(query("", "0.0.0.1"), BLOOMGATE_LISTED);
	assert_int_equal(add("", "me", "192.0.2.1", 0), BLOOMGATE_ADDED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_load_bigger_than_memory_is_refused),
		CASE(a_load_bigger_than_its_cgroup_is_refused),
		CASE(bans_beyond_memory_are_refused),
		CASE(a_set_takes_a_gigabyte),
		CASE(a_snapshot_may_declare_a_gigabyte),
		CASE(a_set_holds_four_million_bans),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
