/* SPDX-License-Identifier: GPL-2.0 */
/* The saved bits of bloom sets. A few keys are added to them in place. */
#ifndef SERVICE_BLOOMS_H
#define SERVICE_BLOOMS_H

#include "config/config.h"
#include "service/kernel.h"
#include "service/record.h"
#include "service/task.h"

/**
 * struct bloom_history - how the bits of a set came about
 * @rate: with the shape's capacity, what the config asked for
 * @added: keys came from elsewhere than lists
 * @lists: by name, the reading of each list that is in, with a "stamp"
 */
struct bloom_history {
	double rate;
	bool added;
	json_t *lists;
};

struct bloom_file {
	enum bloomgate_set_type type;
	struct bloomgate_bloom shape;
	uint64_t bits_set;
	struct bloom_history history;
};

/* Held across whatever replaces a set's bits, or saves them. */
pthread_mutex_t *blooms_lock(void);

struct path blooms_path(const char *set);
/* Errors are as for records. Release the history's lists in either case. */
int blooms_read(const char *set, struct bloom_file *file);
/* Sends the saved bits to a set that is defined with the file's shape. */
int blooms_restore(struct netlink *link, const char *set);
/* The history of @live, or a cautious one if its file is not to be had. */
struct bloom_history blooms_history(const struct kernel_set *live);
/*
 * An error if @live, which may be NULL, started afresh beside a file that could
 * not be loaded. That has keys which the set lacks, and must not be replaced.
 */
int blooms_stand_in_for(const struct kernel_set *live);
/* With the lock held. Does nothing if the file is up to date. */
int blooms_save(struct kernel *kernel, const struct kernel_set *live,
		const struct bloom_history *history, struct failure *failure);

/* Adds keys, durably if it returns 0. */
int blooms_add(struct kernel *kernel, const struct device_batch *batch,
	       struct failure *failure);
/* Saves what other programs have added. */
void blooms_save_all(void);
/* Removes the files of sets that @config lacks. */
void blooms_prune(const struct config *config);

#endif
