// SPDX-License-Identifier: LGPL-2.1-or-later
/* Bans the address that tries a bait name. Any doubt means no ban. */
#include <security/pam_ext.h>
#include <string.h>
#include <syslog.h>

#include "config/units.h"
#include "keys/escape.h"
#include "lib/device.h"
#include "lib/libbloomgate.h"
#include "lib/local.h"
#include "lib/prefix.h"
#include "pam/login.h"

#define BAN_OWNER "pam"

/* Each test below returns 1, 0 or a negated errno value. */
static int is_bait(const struct login *login)
{
	for (int i = 0; i < SPELLINGS; i++) {
		const struct spelling *name = &login->spellings[i];
		const struct bloomgate_key key =
			device_name_key(name->text, name->length);
		int verdict;

		if (!name->length)
			continue;
		verdict = device_query_one(login->device, login->options.bait,
					   0, &key, NULL);
		if (verdict < 0)
			return verdict;
		if (verdict == BLOOMGATE_LISTED || verdict == BLOOMGATE_MAYBE)
			return 1;
	}
	return 0;
}

static int is_stranger(const struct login *login,
		       const struct bloomgate_key *address)
{
	/* Not F_ENFORCED, which skips sets that allow on some ports only. */
	const int verdict =
		device_query_one(login->device, NULL, 0, address, NULL);
	struct local_table local;
	int result;

	if (verdict < 0 || verdict == BLOOMGATE_ALLOWED)
		return verdict < 0 ? verdict : 0;
	result = local_read(&local) ?: !local_holds(&local, address);
	local_free(&local);
	return result;
}

static int ban(const struct login *login, struct bloomgate_key *address)
{
	int32_t change;
	const struct device_batch batch = { .owner = BAN_OWNER,
					    .count = 1,
					    .keys = address,
					    .results = &change };

	address->seconds = login->options.ban_seconds;
	return device_add(login->device, &batch) ?: (change < 0 ? change : 1);
}

static int ban_if_baited(const struct login *login)
{
	struct bloomgate_key address;
	int result;

	if (strchr(login->host, '/') || prefix_parse(login->host, &address))
		return 0;
	if (login->device < 0)
		return login->device;
	result = is_bait(login);
	if (result <= 0)
		return result;
	if (account_may_be_meant(login))
		return 0;
	result = is_stranger(login, &address);
	return result <= 0 ? result : ban(login, &address);
}

void bait_spring(const struct login *login)
{
	const struct options *options = &login->options;
	const int result = ban_if_baited(login);

	if (result < 0)
		pam_syslog(login->pam, LOG_ERR, "bait=%s cannot ban: %s",
			   escaped(options->bait), bloomgate_strerror(result));
	else if (result)
		pam_syslog(login->pam, LOG_NOTICE,
			   "banned for %s: service=%s rhost=%s set=%s user=%s",
			   units_duration(options->ban_seconds).text,
			   escaped(login->service), login->host,
			   escaped(options->bait), escaped(login->user));
}
