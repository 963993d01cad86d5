// SPDX-License-Identifier: GPL-2.0
#include "service/grace.h"

#include "config/units.h"
#include "service/logins.h"

#define SET "allow"
#define OWNER "logged-in"
#define DAY_SECONDS (24 * 3600)
#define GRACE_SECONDS (7 * DAY_SECONDS)

/* Straight to the device: the store learns of it as of any program's ban. */
static int allow(const struct kernel *kernel, const struct range *peer)
{
	struct bloomgate_key key;
	int32_t result = 0;
	const struct device_batch batch = {
		.set = SET,
		.owner = OWNER,
		.count = 1,
		.keys = &key,
		.results = &result,
	};

	range_to_key(peer, &key);
	key.seconds = GRACE_SECONDS;
	return device_add(kernel->device, &batch) ?: result;
}

int grace_grant(const struct kernel *kernel, const struct range *peer,
		const char *set, struct failure *failure)
{
	const int err = kernel_device_failed(allow(kernel, peer), failure);
	char text[RANGE_TEXT_SIZE];

	range_format(peer, text);
	if (!err)
		log_say(LOG_WARNING,
			"the set %s would drop an administrator's login from %s, which is allowed for now",
			set, text);
	return err;
}

static int note_aged(const struct netlink_ban *ban, void *aged)
{
	if (!strcmp(ban->owner, OWNER) &&
	    ban->key.seconds < GRACE_SECONDS - DAY_SECONDS)
		*(bool *)aged = true;
	return 0;
}

void grace_renew(void)
{
	struct failure ignored;
	struct sessions logins;
	struct kernel kernel;
	int err;

	logins_find(&logins);
	if (!logins.count)
		return;
	err = kernel_open(&kernel, &ignored);
	for (size_t i = 0; !err && i < logins.count; i++) {
		struct bloomgate_key peer;
		bool aged = false;

		range_to_key(&logins.items[i].peer, &peer);
		err = netlink_get_bans(kernel.link, SET, &peer, note_aged,
				       &aged);
		if (aged)
			allow(&kernel, &logins.items[i].peer);
	}
	kernel_close(&kernel);
}

static int describe(const struct netlink_ban *ban, void *warnings)
{
	char text[RANGE_TEXT_SIZE];
	struct range peer;

	if (strcmp(ban->owner, OWNER))
		return 0;
	range_from_key(&peer, &ban->key);
	range_format(&peer, text);
	json_array_append_new(
		warnings,
		json_sprintf(
			"a load would have dropped an administrator's login from %s, which is allowed for %s more: `bloomgate add --set " SET
			" %s` allows it for good, and `bloomgate flush --owner " OWNER
			"` ends this",
			text, units_duration(ban->key.seconds).text, text));
	return 0;
}

void grace_describe(const struct kernel *kernel, json_t *warnings)
{
	netlink_get_bans(kernel->link, SET, NULL, describe, warnings);
}
