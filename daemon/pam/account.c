// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the name that was typed to the names that it stands for. */
#include <errno.h>
#include <pwd.h>
#include <string.h>

#include "pam/login.h"

/* Far above any passwd entry, which has no member lists. */
#define PASSWD_SIZE 16384

static void spell(struct spelling *spelling, const char *text, size_t length)
{
	const int result = name_normalise(text, length, spelling->text);

	spelling->length = result < 0 ? 0 : result;
}

/* DOMAIN\user and user@realm; the name itself may be a mail address. */
static void spell_bare(struct spelling *spelling, const char *text)
{
	const char *backslash = strrchr(text, '\\');
	const char *user = backslash ? backslash + 1 : text;
	const char *at = strrchr(user, '@');

	spell(spelling, user, at ? (size_t)(at - user) : strlen(user));
}

/*
 * Returns false only if the system is sure that there is no such account. Its
 * name goes to @whole and @bare, if it has one.
 */
static bool resolve(const char *user, struct spelling *whole,
		    struct spelling *bare)
{
	struct passwd entry, *found = NULL;
	char buffer[PASSWD_SIZE];
	int error;

	if (strlen(user) >= sizeof(buffer))
		return false;
	error = getpwnam_r(user, &entry, buffer, sizeof(buffer), &found);
	if (!found)
		return error && error != ENOENT;
	spell(whole, found->pw_name, strlen(found->pw_name));
	spell_bare(bare, found->pw_name);
	return true;
}

static bool same(const struct spelling *a, const struct spelling *b)
{
	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

/* Empties the spellings that repeat another, or that were not asked for. */
static void prune(struct login *login)
{
	struct spelling *spellings = login->spellings;

	for (int i = SPELLING_RESOLVED; i < SPELLINGS; i++) {
		if (i >= SPELLING_TYPED_BARE && !login->options.strip_domain)
			spellings[i].length = 0;
		for (int earlier = 0; earlier < i; earlier++)
			if (same(&spellings[i], &spellings[earlier]))
				spellings[i].length = 0;
	}
}

void account_spell(struct login *login)
{
	const char *user = login->user;

	spell(&login->spellings[SPELLING_TYPED], user, strlen(user));
	spell_bare(&login->spellings[SPELLING_TYPED_BARE], user);
	prune(login);
}

void account_resolve(struct login *login)
{
	struct spelling *whole = &login->spellings[SPELLING_RESOLVED];

	if (login->resolved)
		return;
	resolve(login->user, whole, &login->spellings[SPELLING_RESOLVED_BARE]);
	login->resolved = true;
	login->is_account = whole->length;
	prune(login);
}

/* Somebody who types "Admin" for the account "admin" has taken no bait. */
bool account_may_be_meant(const struct login *login)
{
	struct spelling whole, bare;

	if (resolve(login->user, &whole, &bare))
		return true;
	for (int i = 0; i < SPELLINGS; i++) {
		const struct spelling *spelling = &login->spellings[i];

		if (spelling->length &&
		    strcmp(spelling->text, login->user) != 0 &&
		    resolve(spelling->text, &whole, &bare))
			return true;
	}
	return false;
}
