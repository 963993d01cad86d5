// SPDX-License-Identifier: GPL-2.0
#include "service/restore.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "service/store.h"

#define BATCH 1024

/* Bans of one set and owner, on their way to the device. */
struct restore {
	struct kernel *kernel;
	const struct kernel_sets *sets;
	const struct kernel_set *set;
	char owner[BLOOMGATE_OWNER_SIZE];
	size_t count;
	struct bloomgate_key keys[BATCH];
	int32_t results[BATCH];
	char names[BATCH][BLOOMGATE_MAX_NAME];
};

static int submit(struct restore *restore)
{
	const struct device_batch batch = {
		.set = restore->set ? restore->set->name : NULL,
		.owner = restore->owner,
		.count = restore->count,
		.keys = restore->keys,
		.results = restore->results,
	};
	int err = device_add(restore->kernel->device, &batch);

	for (size_t i = 0; !err && i < batch.count; i++)
		if (batch.results[i] == -ENOMEM || batch.results[i] == -ENOSPC)
			err = batch.results[i];
	restore->count = 0;
	return err;
}

static int add_ban(const struct netlink_ban *ban, const char *reason,
		   void *context)
{
	struct restore *restore = context;
	const struct kernel_set *set = kernel_find_set(restore->sets, ban->set);
	struct bloomgate_key *key;
	int err = 0;

	(void)reason;
	if (!set || set->policy.bloom)
		return 0;
	if (restore->count == BATCH || set != restore->set ||
	    strcmp(ban->owner, restore->owner)) {
		err = submit(restore);
		restore->set = set;
		snprintf(restore->owner, sizeof(restore->owner), "%s",
			 ban->owner);
	}
	key = &restore->keys[restore->count];
	*key = ban->key;
	if (key->type == BLOOMGATE_KEY_NAME)
		key->name = (uintptr_t)memcpy(restore->names[restore->count],
					      (void *)(uintptr_t)key->name,
					      key->length);
	restore->count++;
	return err;
}

int restore_bans(struct kernel *kernel, const struct kernel_sets *sets)
{
	struct restore *restore = calloc(1, sizeof(*restore));
	int err;

	if (!restore)
		return -ENOMEM;
	restore->kernel = kernel;
	restore->sets = sets;
	err = store_each(add_ban, restore) ?: submit(restore);
	free(restore);
	return err;
}
