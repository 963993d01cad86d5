/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One attempt to log in, as the parts of the module share it. */
#ifndef PAM_LOGIN_H
#define PAM_LOGIN_H

#include <security/pam_modules.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/name.h"

struct options {
	bool remote;
	bool strip_domain;
	const char *file;
	const char *bait;
	uint32_t ban_seconds;
};

/* Normalised. The length is 0 for a name that no set can hold. */
struct spelling {
	size_t length;
	char text[NAME_SIZE];
};

enum spelling_kind {
	SPELLING_TYPED,
	SPELLING_RESOLVED,
	SPELLING_TYPED_BARE, /* without a domain */
	SPELLING_RESOLVED_BARE,
	SPELLINGS,
};

struct login {
	pam_handle_t *pam;
	struct options options;
	const char *user;
	const char *service;
	const char *host;
	struct spelling spellings[SPELLINGS];
	bool resolved; /* the name service has been asked */
	bool is_account;
	int device; /* or why there is none, as a negated errno value */
	struct bloomgate_info info;
};

/* options.c */
void options_parse(struct login *login, int count, const char **words);

/* account.c */
void account_spell(struct login *login);
void account_resolve(struct login *login);
bool account_may_be_meant(const struct login *login);

/* verdict.c */
enum bloomgate_verdict verdict_on_name(struct login *login,
				       struct bloomgate_match *match);

/* bait.c */
void bait_spring(const struct login *login);

#endif
