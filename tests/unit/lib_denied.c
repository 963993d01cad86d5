// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kmod/filter/bloom.h"
#include "lib/denied.h"
#include "lib/denied_format.h"

static char directory[] = "/tmp/denied-XXXXXX";
static struct bloomgate_match match;

static void add(struct denied_writer *writer, uint32_t source, const char *name,
		int64_t ends)
{
	denied_add(writer, source, name, strlen(name), ends);
}

static int search(const char *name, int64_t now)
{
	return denied_search(DENIED_FILE, name, strlen(name), now, &match);
}

static void add_bloom(struct denied_writer *writer, const char *set,
		      bool allows, const char *name)
{
	const struct bloomgate_bloom shape = { .seed = { get_random_u64() },
					       .blocks = 2,
					       .probes = 9 };
	struct bg_bloom bloom;

	assert_int_equal(bg_bloom_init(&bloom, &shape), 0);
	bg_bloom_add(&bloom, bg_hash_name(&bloom.hasher, (const u8 *)name,
					  strlen(name)));
	denied_add_bloom(writer, set, allows, &shape);
	denied_add_bits(writer, bloom.bits, 5);
	denied_add_bits(writer, (const char *)bloom.bits + 5, 123);
	bg_bloom_destroy(&bloom);
}

static int write_sample(void **state)
{
	struct denied_writer *writer = denied_begin(DENIED_FILE);
	const uint32_t list =
		denied_source(writer, "users", "mine", DENIED_DENIES);
	const uint32_t bans =
		denied_source(writer, "users", "jail", DENIED_DENIES);
	const uint32_t staff =
		denied_source(writer, "staff", "hr", DENIED_ALLOWS);
	const uint32_t feed =
		denied_source(writer, "users", "feed", DENIED_SPARES_ACCOUNTS);

	(void)state;
	add(writer, feed, "pi", 0);
	add(writer, bans, "pi", 100);
	add(writer, list, "root", 0);
	add(writer, bans, "root", 100);
	add(writer, bans, "guest", 100);
	add(writer, bans, "guest", 5000000000);
	add(writer, list, "admin", 0);
	add_bloom(writer, "leaked", false, "eve");
	add_bloom(writer, "alumni", true, "ann");
	add(writer, staff, "admin", 100);
	add(writer, list, "ann", 0);
	return denied_commit(writer);
}

static void the_first_source_is_named(void **state)
{
	(void)state;
	assert_int_equal(search("root", 0), BLOOMGATE_LISTED);
	assert_string_equal(match.set, "users");
	assert_string_equal(match.source, "mine");
	assert_int_equal(search("roo", 0), BLOOMGATE_ABSENT);
	assert_int_equal(search("roots", 0), BLOOMGATE_ABSENT);
}

static void bans_end_one_by_one(void **state)
{
	(void)state;
	assert_int_equal(search("guest", 4999999999), BLOOMGATE_LISTED);
	assert_int_equal(search("guest", 5000000000), BLOOMGATE_ABSENT);
	assert_int_equal(search("pi", 99), BLOOMGATE_LISTED);
	assert_int_equal(search("pi", 100), DENIED_UNLESS_ACCOUNT);
	assert_int_equal(search("admin", 99), BLOOMGATE_ALLOWED);
	assert_int_equal(search("admin", 100), BLOOMGATE_LISTED);
}

static void bloom_sets_deny_and_allow(void **state)
{
	(void)state;
	assert_int_equal(search("eve", 0), BLOOMGATE_MAYBE);
	assert_string_equal(match.set, "leaked");
	assert_int_equal(search("ann", 0), BLOOMGATE_ALLOWED);
}

static void files_of_any_size_hold_just_their_names(void **state)
{
	char name[16];

	(void)state;
	for (int count = 0; count < 10000; count = 3 * count + 1) {
		struct denied_writer *writer = denied_begin(DENIED_FILE);
		const uint32_t list =
			denied_source(writer, "s", "l", DENIED_DENIES);

		for (int i = 0; i < count; i++) {
			sprintf(name, "u%d", i);
			add(writer, list, name, 0);
		}
		assert_int_equal(denied_commit(writer), 0);
		for (int i = 0; i <= 2 * count; i++) {
			sprintf(name, "u%d", i);
			assert_int_equal(search(name, 0), i < count);
		}
	}
}

static void a_failed_write_keeps_the_old_file(void **state)
{
	const struct bloomgate_bloom shape = { .blocks = 1, .probes = 1 };
	struct denied_writer *writer = denied_begin(DENIED_FILE);
	struct rlimit before, tiny;
	int error;

	(void)state;
	denied_add_bloom(writer, "unfinished", false, &shape);
	assert_int_equal(denied_commit(writer), -ENODATA);
	denied_abort(denied_begin(DENIED_FILE));
	assert_int_equal(denied_commit(denied_begin("no/such")), -ENOENT);

	getrlimit(RLIMIT_FSIZE, &before);
	tiny = (struct rlimit){ 8, before.rlim_max };
	signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_FSIZE, &tiny);
	error = denied_commit(denied_begin(DENIED_FILE));
	setrlimit(RLIMIT_FSIZE, &before);
	assert_int_equal(error, -EFBIG);

	assert_int_equal(search("root", 0), BLOOMGATE_LISTED);
	assert_int_equal(access(DENIED_FILE ".new", F_OK), -1);
}

static void only_the_owner_may_read(void **state)
{
	struct stat status;

	(void)state;
	assert_int_equal(stat(DENIED_FILE, &status), 0);
	assert_int_equal(status.st_mode & 0777, 0600);
}

static void flip(int file, off_t bit)
{
	uint8_t byte;

	assert_int_equal(pread(file, &byte, 1, bit / 8), 1);
	byte ^= 1 << bit % 8;
	assert_int_equal(pwrite(file, &byte, 1, bit / 8), 1);
}

static void damage_is_survived(void **state)
{
	const int file = open(DENIED_FILE, O_RDWR);
	off_t size = lseek(file, 0, SEEK_END);

	(void)state;
	for (off_t bit = 0; bit < size * 8; bit++) {
		int result;

		flip(file, bit);
		result = search("admin", 0);
		if (bit / 8 < (off_t)offsetof(struct denied_header, last_bloom))
			assert_int_equal(result, -EBADMSG);
		assert_true(result == -EBADMSG || result >= 0);
		flip(file, bit);
	}
	while (size--) {
		assert_int_equal(ftruncate(file, size), 0);
		assert_int_equal(search("root", 0), -EBADMSG);
	}
	close(file);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(the_first_source_is_named, write_sample),
		cmocka_unit_test_setup(bans_end_one_by_one, write_sample),
		cmocka_unit_test_setup(bloom_sets_deny_and_allow, write_sample),
		cmocka_unit_test(files_of_any_size_hold_just_their_names),
		cmocka_unit_test_setup(a_failed_write_keeps_the_old_file,
				       write_sample),
		cmocka_unit_test_setup(only_the_owner_may_read, write_sample),
		cmocka_unit_test_setup(damage_is_survived, write_sample),
	};
	int failed;

	if (!mkdtemp(directory) || chdir(directory))
		return 1;
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	return unlink(DENIED_FILE) || rmdir(directory) || failed;
}
