// SPDX-License-Identifier: LGPL-2.1-or-later
/* A mistake on the module's line is logged; it must not lock anybody out. */
#include <security/pam_ext.h>
#include <string.h>
#include <syslog.h>

#include "config/units.h"
#include "keys/escape.h"
#include "lib/denied.h"
#include "pam/login.h"

#define DEFAULT_BAN_SECONDS 3600

static bool has_value(const char *word, const char *key, const char **value)
{
	const size_t length = strlen(key);

	if (strncmp(word, key, length) != 0 || !word[length])
		return false;
	*value = word + length;
	return true;
}

/* Returns NULL, or what is wrong with @word. */
static const char *parse_word(struct options *options, const char *word)
{
	const char *duration;

	if (!strcmp(word, "remote"))
		options->remote = true;
	else if (!strcmp(word, "strip_domain"))
		options->strip_domain = true;
	else if (has_value(word, "ban=", &duration))
		return units_parse_duration(duration, &options->ban_seconds);
	else if (!has_value(word, "bait=", &options->bait) &&
		 !has_value(word, "file=", &options->file))
		return "the options are remote, strip_domain, bait=SET, ban=TIME and file=PATH";
	return NULL;
}

void options_parse(struct login *login, int count, const char **words)
{
	login->options = (struct options){ .file = DENIED_PATH,
					   .ban_seconds = DEFAULT_BAN_SECONDS };
	for (int i = 0; i < count; i++) {
		struct options parsed = login->options;
		const char *problem = parse_word(&parsed, words[i]);

		if (problem)
			pam_syslog(login->pam, LOG_ERR, "ignoring \"%s\": %s",
				   escaped(words[i]), problem);
		else
			login->options = parsed;
	}
}
