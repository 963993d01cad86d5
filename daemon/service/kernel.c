// SPDX-License-Identifier: GPL-2.0
#include "service/kernel.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/libbloomgate.h"

#define DUMP_ATTEMPTS 10

static _Atomic uint64_t attached_instance;

int kernel_device_failed(int err, struct failure *failure)
{
	return err < 0 ?
		       fail_with(failure, err, "%s", bloomgate_strerror(err)) :
		       0;
}

int kernel_link_failed(const struct kernel *kernel, int err,
		       struct failure *failure)
{
	if (!err || err == -EPERM)
		return kernel_device_failed(err, failure);
	return fail_with(failure, err, "the kernel refused: %s",
			 netlink_error(kernel->link, err));
}

int kernel_open_device(struct kernel *kernel, struct failure *failure)
{
	*kernel = (struct kernel){};
	kernel->device = device_open(&kernel->info);
	return kernel_device_failed(kernel->device, failure);
}

int kernel_open(struct kernel *kernel, struct failure *failure)
{
	int err = kernel_open_device(kernel, failure);

	if (err)
		return err;
	err = netlink_open(&kernel->link);
	/* With the module there, its family is missing only in a container. */
	return kernel_link_failed(kernel, err == -ENOENT ? -EPERM : err,
				  failure);
}

void kernel_close(struct kernel *kernel)
{
	netlink_close(kernel->link);
	if (kernel->device >= 0)
		close(kernel->device);
	*kernel = (struct kernel){ .device = -1 };
}

static void copy_array(void *to, const void *from, size_t count, size_t size)
{
	if (count)
		memcpy(to, from, count * size);
}

static void keep_policy(const struct netlink_set *found, struct config_set *set)
{
	const struct netlink_policy *policy = &found->policy;

	*set = (struct config_set){
		.type = policy->type,
		.action = policy->action,
		.mark = policy->mark,
		.directions = policy->directions ?: BLOOMGATE_IN,
		.drop_replies = policy->flags & BLOOMGATE_SET_DROP_REPLIES,
		.unlisted = policy->flags & BLOOMGATE_SET_UNLISTED,
		.bloom = found->bloom,
		.interface_count = policy->interface_count,
		.port_count = policy->port_count,
	};
	snprintf(set->name, sizeof(set->name), "%s", policy->set);
	copy_array(set->interfaces, policy->interfaces, policy->interface_count,
		   sizeof(*set->interfaces));
	copy_array(set->ports, policy->ports, policy->port_count,
		   sizeof(*set->ports));
}

static int keep_set(const struct netlink_set *found, void *context)
{
	struct kernel_sets *sets = context;
	struct kernel_set *set = &sets->items[sets->count++];

	keep_policy(found, &set->policy);
	set->name = set->policy.name;
	set->incomplete = found->policy.flags & BLOOMGATE_SET_INCOMPLETE;
	set->stats = found->stats;
	set->list_count = found->list_count;
	copy_array(set->lists, found->lists, found->list_count,
		   sizeof(*set->lists));
	if (found->bloom)
		set->bloom = *found->bloom;
	return 0;
}

/* The kernel flags a reload within one dump, but not one between two. */
static int dump_once(struct kernel *kernel, struct kernel_sets *sets,
		     kernel_dump_fn *dump, void *context)
{
	struct bloomgate_info before = {}, after = {};
	int err = device_info(kernel->device, &before) ?:
			  netlink_get_sets(kernel->link, keep_set, sets);

	if (err || !dump)
		return err;
	err = dump(kernel, sets, context);
	device_info(kernel->device, &after);
	return before.generation == after.generation ? err : -EINTR;
}

static int dump_into(struct kernel *kernel, struct kernel_sets *sets,
		     kernel_dump_fn *dump, void *context)
{
	int err = -EINTR;

	for (int i = 0; err == -EINTR && i < DUMP_ATTEMPTS; i++) {
		/* What is left of an interrupted dump goes with its socket. */
		if (i) {
			netlink_close(kernel->link);
			kernel->link = NULL;
		}
		sets->count = 0;
		err = kernel->link ? 0 : netlink_open(&kernel->link);
		err = err ?: dump_once(kernel, sets, dump, context);
	}
	return err;
}

int kernel_dump(struct kernel *kernel, kernel_dump_fn *dump, void *context)
{
	struct kernel_sets *sets = malloc(sizeof(*sets));
	int err = sets ? dump_into(kernel, sets, dump, context) : -ENOMEM;

	free(sets);
	return err;
}

int kernel_read_sets(struct kernel *kernel, struct kernel_sets **sets)
{
	*sets = malloc(sizeof(**sets));
	return *sets ? dump_into(kernel, *sets, NULL, NULL) : -ENOMEM;
}

int kernel_inspect(struct kernel *kernel, struct kernel_sets **sets,
		   struct failure *failure)
{
	int err = kernel_open(kernel, failure);

	*sets = NULL;
	if (err)
		return err;
	return kernel_link_failed(kernel, kernel_read_sets(kernel, sets),
				  failure);
}

const struct kernel_set *kernel_find_set(const struct kernel_sets *sets,
					 const char *name)
{
	for (size_t i = 0; i < sets->count; i++)
		if (!strcmp(sets->items[i].name, name))
			return &sets->items[i];
	return NULL;
}

int kernel_query(const struct kernel *kernel, const char *set,
		 const struct bloomgate_key *key, struct bloomgate_match *match)
{
	int32_t verdict = 0;
	const struct device_batch batch = {
		.set = set,
		.count = 1,
		.keys = key,
		.results = &verdict,
		.matches = match,
	};

	return device_query(kernel->device, &batch) ?: verdict;
}

bool kernel_is_attached(const struct kernel *kernel)
{
	return kernel->info.instance == attached_instance;
}

void kernel_mark_attached(const struct kernel *kernel)
{
	attached_instance = kernel->info.instance;
}
