// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lists/privileges.h"

#include <cmocka.h>

#define DAEMON_UID 4242

/* Returns 0, or the number of the step that went wrong. */
static int try_own_file(char *path)
{
	int file;

	if (!geteuid() && setresuid(DAEMON_UID, DAEMON_UID, DAEMON_UID))
		return 1;
	file = mkstemp(path);
	if (file < 0 || privileges_drop())
		return 2;
	if (open(path, O_WRONLY) >= 0 || !unlink(path))
		return 3;
	return write(file, "x", 1) == 1 ? 0 : 4;
}

static void with_the_daemons_uid_it_writes_only_what_is_open(void **state)
{
	char directory[] = "/tmp/bloomgate-XXXXXX", path[64];
	glob_t left;
	int status;

	(void)state;
	if (syscall(SYS_landlock_create_ruleset, NULL, 0,
		    LANDLOCK_CREATE_RULESET_VERSION) < 0)
		skip();
	assert_non_null(mkdtemp(directory));
	assert_int_equal(chmod(directory, 0777), 0);
	snprintf(path, sizeof(path), "%s/XXXXXX", directory);
	if (!fork())
		_exit(try_own_file(path));
	assert_true(wait(&status) > 0);
	assert_int_equal(status, 0);

	snprintf(path, sizeof(path), "%s/*", directory);
	assert_int_equal(glob(path, 0, NULL, &left), 0);
	assert_int_equal(unlink(left.gl_pathv[0]), 0);
	assert_int_equal(rmdir(directory), 0);
	globfree(&left);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			with_the_daemons_uid_it_writes_only_what_is_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
