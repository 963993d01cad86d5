// SPDX-License-Identifier: GPL-2.0
/*
 * usage: bloom_pam DIRECTORY TITLE DENIED_NAME OTHER_NAME...
 *
 * Times the services "listfile" and "bloomgate" of DIRECTORY, and so leaves the
 * system's own PAM configuration alone.
 */
#include <err.h>
#include <math.h>
#include <security/pam_appl.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define ROUNDS 7

/* CPU microseconds: the decision, and with it reading and loading the stack. */
struct cost {
	double decision;
	double transaction;
};

static double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

/* A new handle each time, as for each login. */
static void decide(const char *directory, const char *service, const char *user,
		   int expected, struct cost *best)
{
	const struct pam_conv silence = { 0 };
	const double start = microseconds();
	pam_handle_t *pam;
	double loaded;
	int result;

	if (pam_start_confdir(service, user, &silence, directory, &pam))
		errx(2, "cannot start the service %s", service);
	loaded = microseconds();
	result = pam_acct_mgmt(pam, 0);
	best->decision = fmin(best->decision, microseconds() - loaded);
	pam_end(pam, result);
	best->transaction = fmin(best->transaction, microseconds() - start);
	if (result != expected)
		errx(2, "%s gave %d for %s", service, result, user);
}

static bool race(const char *directory, const char *title, const char *user,
		 int expected)
{
	struct cost theirs = { INFINITY, INFINITY }, ours = theirs;
	double ratio;

	for (int round = 0; round < ROUNDS; round++) {
		decide(directory, "listfile", user, expected, &theirs);
		decide(directory, "bloomgate", user, expected, &ours);
	}
	ratio = theirs.decision / ours.decision;
	printf("| %s | %s | %.0f | %.0f (%.0fx) | %.0fx | %s |\n", title, user,
	       theirs.decision, ours.decision, ratio,
	       theirs.transaction / ours.transaction,
	       ratio >= 100 ? "met" : "MISSED");
	return ratio >= 100;
}

int main(int argc, char **argv)
{
	bool met = true;

	for (int i = 3; i < argc; i++)
		met &= race(argv[1], argv[2], argv[i],
			    i == 3 ? PAM_AUTH_ERR : PAM_SUCCESS);
	return !met;
}
