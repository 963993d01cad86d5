// SPDX-License-Identifier: LGPL-2.1-or-later
/* Whether a name is denied: by the kernel, or else by the daemon's file. */
#include <errno.h>
#include <security/pam_ext.h>
#include <string.h>
#include <syslog.h>
#include <time.h>

#include "keys/escape.h"
#include "lib/denied.h"
#include "lib/device.h"
#include "lib/libbloomgate.h"
#include "pam/login.h"

static int ask_kernel(const struct login *login, const struct spelling *name,
		      uint32_t flags, struct bloomgate_match *match)
{
	const struct bloomgate_key key =
		device_name_key(name->text, name->length);

	if (login->device < 0)
		return login->device;
	return device_query_one(login->device, NULL,
				BLOOMGATE_F_ENFORCED | flags, &key, match);
}

static const char *file_problem(int error)
{
	return error == -EBADMSG ? "damaged, or from another version" :
				   strerrordesc_np(-error);
}

/*
 * Only the file knows which sources spare accounts, and what else holds the
 * name. Unless it names the kernel's source, the name stays denied.
 */
static bool spares_accounts(const struct login *login,
			    const struct spelling *name,
			    const struct bloomgate_match *match)
{
	struct bloomgate_match filed;

	return denied_search(login->options.file, name->text, name->length,
			     time(NULL), &filed) == DENIED_UNLESS_ACCOUNT &&
	       !strcmp(filed.set, match->set) &&
	       !strcmp(filed.source, match->source);
}

/* The file may lag behind a ban, and for good while the daemon is stopped. */
static bool is_banned(const struct login *login, const struct spelling *name,
		      struct bloomgate_match *match)
{
	struct bloomgate_match ban;

	if (ask_kernel(login, name, BLOOMGATE_F_BANS, &ban) !=
		    BLOOMGATE_LISTED ||
	    !strcmp(ban.source, CROWDSEC_OWNER))
		return false;
	*match = ban;
	return true;
}

/* Returns a verdict, or a failure that it has logged. */
static int ask(const struct login *login, const struct spelling *name,
	       struct bloomgate_match *match)
{
	const int kernel = ask_kernel(login, name, 0, match);
	/* Until its first reload, a module knows nothing of the lists. */
	const bool unloaded = kernel == BLOOMGATE_ABSENT &&
			      login->info.generation == 1;
	int file;

	if (kernel == BLOOMGATE_LISTED && spares_accounts(login, name, match) &&
	    !is_banned(login, name, match))
		return DENIED_UNLESS_ACCOUNT;
	if (kernel >= 0 && !unloaded)
		return kernel;
	file = denied_search(login->options.file, name->text, name->length,
			     time(NULL), match);
	if (file >= 0)
		return file;
	if (unloaded)
		return kernel;
	pam_syslog(login->pam, LOG_ERR, "not checking names: %s: %s; and %s",
		   escaped(login->options.file), file_problem(file),
		   bloomgate_strerror(kernel));
	return file;
}

static bool is_final(int verdict)
{
	return verdict != BLOOMGATE_ABSENT && verdict != BLOOMGATE_ALLOWED;
}

/* Of a name as typed and as resolved, either is enough to deny. */
static int ask_next(struct login *login, enum spelling_kind kind, int so_far,
		    struct bloomgate_match *match)
{
	const struct spelling *name = &login->spellings[kind];
	int verdict;

	if (is_final(so_far) || !name->length)
		return so_far;
	verdict = ask(login, name, match);
	if (verdict != DENIED_UNLESS_ACCOUNT)
		return verdict ?: so_far;
	account_resolve(login);
	return login->is_account ? so_far : BLOOMGATE_LISTED;
}

enum bloomgate_verdict verdict_on_name(struct login *login,
				       struct bloomgate_match *match)
{
	int verdict = ask_next(login, SPELLING_TYPED, BLOOMGATE_ABSENT, match);

	/* The name service costs more than all the rest together. */
	if (!is_final(verdict))
		account_resolve(login);
	verdict = ask_next(login, SPELLING_RESOLVED, verdict, match);
	/* A whole name is the more precise, so it goes before the bare one. */
	if (verdict == BLOOMGATE_ABSENT) {
		verdict = ask_next(login, SPELLING_TYPED_BARE, verdict, match);
		verdict =
			ask_next(login, SPELLING_RESOLVED_BARE, verdict, match);
	}
	return verdict < 0 ? BLOOMGATE_ABSENT : verdict;
}
