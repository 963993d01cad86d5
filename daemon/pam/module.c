// SPDX-License-Identifier: LGPL-2.1-or-later
/* What libpam calls. The module denies or abstains; it never grants. */
#include <security/pam_ext.h>
#include <syslog.h>
#include <unistd.h>

#include "keys/escape.h"
#include "lib/device.h"
#include "pam/login.h"

static const char *text_item(const pam_handle_t *pam, int type)
{
	const void *item = NULL;

	return pam_get_item(pam, type, &item) == PAM_SUCCESS && item ? item :
								       "";
}

/* The client chose the name, so it comes last, where it can forge no field. */
static void log_denial(const struct login *login,
		       const struct bloomgate_match *match)
{
	pam_syslog(login->pam, LOG_NOTICE,
		   "denied: service=%s rhost=%s set=%s list=%s user=%s",
		   escaped(login->service), escaped(login->host),
		   escaped(match->set), escaped(match->source),
		   escaped(login->user));
}

static int judge(struct login *login)
{
	struct bloomgate_match match;
	enum bloomgate_verdict verdict;

	if (login->info.flags & BLOOMGATE_INFO_PAUSED)
		return PAM_IGNORE;
	verdict = verdict_on_name(login, &match);
	if (verdict == BLOOMGATE_ALLOWED)
		return PAM_IGNORE;
	if (login->options.bait)
		bait_spring(login);
	if (verdict == BLOOMGATE_ABSENT)
		return PAM_IGNORE;
	log_denial(login, &match);
	return PAM_AUTH_ERR;
}

static int decide(pam_handle_t *pam, int argc, const char **argv)
{
	struct login login = { .pam = pam,
			       .service = text_item(pam, PAM_SERVICE),
			       .host = text_item(pam, PAM_RHOST) };
	int result;

	options_parse(&login, argc, argv);
	if (login.options.remote && !*login.host)
		return PAM_IGNORE;
	/* Abstaining here would let a later module ask again, unchecked. */
	result = pam_get_user(pam, &login.user, NULL);
	if (result != PAM_SUCCESS)
		return result == PAM_CONV_AGAIN ? PAM_INCOMPLETE : PAM_AUTH_ERR;
	account_spell(&login);
	login.device = device_open(&login.info);
	result = judge(&login);
	if (login.device >= 0)
		close(login.device);
	return result;
}

int pam_sm_authenticate(pam_handle_t *pam, int flags, int argc,
			const char **argv)
{
	(void)flags;
	return decide(pam, argc, argv);
}

int pam_sm_acct_mgmt(pam_handle_t *pam, int flags, int argc, const char **argv)
{
	(void)flags;
	return decide(pam, argc, argv);
}

/* sshd ends the session if a module of the auth stack lacks this. */
int pam_sm_setcred(pam_handle_t *pam, int flags, int argc, const char **argv)
{
	(void)pam, (void)flags, (void)argc, (void)argv;
	return PAM_IGNORE;
}
