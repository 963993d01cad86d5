/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The daemon's hold on the module. An open device pins the module, so it is
 * open only for the length of one job, during which the instance cannot change.
 */
#ifndef SERVICE_KERNEL_H
#define SERVICE_KERNEL_H

#include "config/config.h"
#include "lib/device.h"
#include "netlink/client.h"
#include "service/log.h"

struct kernel {
	int device;
	struct netlink *link;
	struct bloomgate_info info;
};

/* A set as the kernel has it, with its policy in the config's terms. */
struct kernel_set {
	const char *name;
	struct config_set policy;
	bool incomplete;
	struct bloomgate_stats stats;
	struct bloomgate_bloom bloom;
	size_t list_count;
	struct bloomgate_list_stats lists[BLOOMGATE_MAX_LISTS];
};

struct kernel_sets {
	size_t count;
	struct kernel_set items[BLOOMGATE_MAX_SETS];
};

/* Close @kernel after a failure too. Only the first leaves @link NULL. */
int kernel_open_device(struct kernel *kernel, struct failure *failure);
int kernel_open(struct kernel *kernel, struct failure *failure);
void kernel_close(struct kernel *kernel);

/* Says why a call on the device, or on the link, gave @err, if it did. */
int kernel_device_failed(int err, struct failure *failure);
int kernel_link_failed(const struct kernel *kernel, int err,
		       struct failure *failure);

/*
 * Runs @dump with the sets as they are now, and again if a reload came in
 * between.
 */
typedef int kernel_dump_fn(struct kernel *kernel,
			   const struct kernel_sets *sets, void *context);
int kernel_dump(struct kernel *kernel, kernel_dump_fn *dump, void *context);

/* The caller frees *@sets. The second starts with kernel_open(). */
int kernel_read_sets(struct kernel *kernel, struct kernel_sets **sets);
int kernel_inspect(struct kernel *kernel, struct kernel_sets **sets,
		   struct failure *failure);
const struct kernel_set *kernel_find_set(const struct kernel_sets *sets,
					 const char *name);

/* A verdict or a negative errno. @set and @match may be NULL. */
int kernel_query(const struct kernel *kernel, const char *set,
		 const struct bloomgate_key *key,
		 struct bloomgate_match *match);

/* Whether this instance of the module has been given its sets and bans. */
bool kernel_is_attached(const struct kernel *kernel);
void kernel_mark_attached(const struct kernel *kernel);

#endif
