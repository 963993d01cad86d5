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
		      struct bloomgate_match *match)
{
	const struct bloomgate_key key =
		device_name_key(name->text, name->length);

	if (login->device < 0)
		return login->device;
	return device_query_one(login->device, NULL, BLOOMGATE_F_ENFORCED, &key,
				match);
}

static const char *file_problem(int error)
{
	return error == -EBADMSG ? "damaged, or from another version" :
				   strerrordesc_np(-error);
}

/* Returns a verdict, or a failure that it has logged. */
static int ask(const struct login *login, const struct spelling *name,
	       struct bloomgate_match *match)
{
	const int kernel = ask_kernel(login, name, match);
	/* Until its first reload, a module knows nothing of the lists. */
	const bool unloaded = kernel == BLOOMGATE_ABSENT &&
			      login->info.generation == 1;
	int file;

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

/* Of a name as typed and as resolved, either is enough to deny. */
static int ask_both(const struct login *login, const struct spelling *pair,
		    struct bloomgate_match *match)
{
	int verdict = BLOOMGATE_ABSENT;

	for (const struct spelling *name = pair; name < pair + 2; name++) {
		const int answer = name->length ? ask(login, name, match) :
						  BLOOMGATE_ABSENT;

		if (answer == BLOOMGATE_ALLOWED)
			verdict = answer;
		else if (answer != BLOOMGATE_ABSENT)
			return answer;
	}
	return verdict;
}

/* A whole name is the more precise, so it goes before the bare one. */
enum bloomgate_verdict verdict_on_name(const struct login *login,
				       struct bloomgate_match *match)
{
	int verdict = ask_both(login, &login->spellings[SPELLING_TYPED], match);

	if (verdict == BLOOMGATE_ABSENT)
		verdict = ask_both(
			login, &login->spellings[SPELLING_TYPED_BARE], match);
	return verdict < 0 ? BLOOMGATE_ABSENT : verdict;
}
