// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "service/record.h"

#define PATH "record"

static char directory[] = "/tmp/bloomgate-XXXXXX";

static int enter(void **state)
{
	(void)state;
	return !mkdtemp(directory) || chdir(directory);
}

static int clear(void **state)
{
	(void)state;
	unlink(PATH);
	unlink(PATH "~unusable");
	return 0;
}

static int leave(void **state)
{
	(void)state;
	return rmdir(directory);
}

static int save(const char *text)
{
	const struct buffer parts[] = { {}, { (void *)text, strlen(text), 0 } };

	return record_save(PATH, json_pack("{si}", "number", 7), parts, 2);
}

static int load(const char *expected)
{
	struct buffer parts[2] = {};
	json_auto_t *head = NULL;
	int err = record_load(PATH, &head, parts, 2);

	if (!err) {
		assert_int_equal(parts[0].size, 0);
		assert_int_equal(parts[1].size, strlen(expected));
		assert_memory_equal(parts[1].data, expected, parts[1].size);
	}
	buffer_free(&parts[1]);
	return err;
}

static struct stat status_of(const char *path)
{
	struct stat status;

	assert_int_equal(stat(path, &status), 0);
	return status;
}

static void only_a_record_that_differs_is_written(void **state)
{
	ino_t first;

	(void)state;
	assert_int_equal(load(""), -ENOENT);
	assert_int_equal(save("one"), 0);
	first = status_of(PATH).st_ino;
	assert_int_equal(save("one"), 0);
	assert_int_equal(status_of(PATH).st_ino, first);
	assert_int_equal(save("two"), 0);
	assert_int_equal(load("two"), 0);
}

static void every_truncation_is_noticed(void **state)
{
	(void)state;
	assert_int_equal(save("some bytes"), 0);
	for (off_t size = status_of(PATH).st_size - 1; size >= 0; size--) {
		assert_int_equal(truncate(PATH, size), 0);
		assert_int_equal(load(""), -EBADMSG);
	}
}

static void write_at(const char *mode, long offset, int whence,
		     const char *text)
{
	FILE *file = fopen(PATH, mode);

	assert_non_null(file);
	fseek(file, offset, whence);
	fputs(text, file);
	fclose(file);
}

static void a_damaged_record_is_set_aside(void **state)
{
	(void)state;
	assert_int_equal(save("some bytes"), 0);
	write_at("r+", -1, SEEK_END, "x");
	assert_int_equal(load(""), -EBADMSG);
	assert_int_equal(save("some bytes"), 0);
	assert_int_equal(load("some bytes"), 0);
	assert_int_equal(status_of(PATH "~unusable").st_size,
			 status_of(PATH).st_size);
}

static void a_foreign_record_is_never_written_over(void **state)
{
	(void)state;
	write_at("w", 0, SEEK_SET, "{\"format\":2}\n");
	assert_int_equal(save("one"), -EPROTO);
	assert_int_equal(load(""), -EPROTO);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(only_a_record_that_differs_is_written,
					  clear),
		cmocka_unit_test_teardown(every_truncation_is_noticed, clear),
		cmocka_unit_test_teardown(a_damaged_record_is_set_aside, clear),
		cmocka_unit_test_teardown(
			a_foreign_record_is_never_written_over, clear),
	};

	return cmocka_run_group_tests(tests, enter, leave);
}
