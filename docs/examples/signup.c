// SPDX-License-Identifier: LGPL-2.1-or-later
/* cc signup.c $(pkg-config --cflags --libs libbloomgate) */
#include <err.h>
#include <libbloomgate.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct bloomgate *taken;
	int result;

	if (argc != 2)
		errx(2, "usage: signup LOGIN");
	result = bloomgate_open(&taken, "taken", BLOOMGATE_NAMES);
	if (result == 0)
		result = bloomgate_query(taken, argv[1]);
	/* Of two who race for one login, only one gets 1 from the add. */
	if (result == BLOOMGATE_IS_ABSENT)
		result = bloomgate_add(taken, argv[1], NULL, 0);
	else if (result > 0)
		result = 0;
	bloomgate_close(taken);

	if (result < 0)
		errx(2, "%s", bloomgate_strerror(result));
	/* Only a "maybe" costs a look into the real table of users. */
	puts(result ? "free, and now recorded" :
		      "maybe taken: ask the database");
	return !result;
}
