/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The last good copy of a list: its keys as they were read, before protections.
 * They stay in memory until they are saved, and after that only while in use.
 * Copies are counted references, which threads share.
 */
#ifndef SERVICE_COPY_H
#define SERVICE_COPY_H

#include <jansson.h>

#include "config/config.h"
#include "keys/keys.h"
#include "service/log.h"

struct copy;

/* Takes over @keys. @reading, as in &struct list_state, is saved with them. */
struct copy *copy_new(const struct config *config,
		      const struct config_list *list, struct keys *keys,
		      json_t *reading);
/* The saved copy, with when it was read and how that went; or NULL. */
struct copy *copy_find(const struct config *config,
		       const struct config_list *list, json_t **reading,
		       time_t *loaded);
/* False if the list's keys now mean something else: allowed, or names. */
bool copy_suits(const struct copy *copy, const struct config *config,
		const struct config_list *list);
/* Both take NULL. */
struct copy *copy_get(struct copy *copy);
void copy_put(struct copy *copy);

/* NULL if the keys cannot be read back; otherwise end with copy_done(). */
const struct keys *copy_use(struct copy *copy);
void copy_done(struct copy *copy);

/* Does nothing for a copy that is saved, or is larger than @most bytes. */
int copy_save(struct copy *copy, size_t most, struct failure *failure);
/* Removes the saved copies of lists that @config lacks. */
void copy_prune(const struct config *config);

#endif
