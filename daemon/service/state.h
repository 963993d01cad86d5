/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A config, and what became of each of its lists and sets. A load builds a new
 * state and publishes it; from then on it never changes, and whoever holds a
 * reference reads it without a lock.
 */
#ifndef SERVICE_STATE_H
#define SERVICE_STATE_H

#include <stdatomic.h>

#include "plan/plan.h"
#include "service/copy.h"

/**
 * struct list_state - one list of a state
 * @copy: what is in force; NULL if nothing is, and for a bloom set's lists
 * @reading: of what is in force, or NULL: "entries", "rejected", "rejects"
 * @loaded: when that was read
 * @attempted: when the list was last read, well or not
 * @download: the ledger's serial number at that time
 * @failing_since: 0 unless there is an @error
 * @finding: what the protections have to say, or empty
 */
struct list_state {
	struct copy *copy;
	json_t *reading;
	time_t loaded;
	time_t attempted;
	uint64_t download;
	time_t failing_since;
	char error[READER_TEXT_SIZE];
	char finding[PLAN_TEXT_SIZE];
};

struct set_state {
	uint64_t entries;
	bool incomplete;
	char problem[PLAN_TEXT_SIZE];
};

struct state {
	atomic_uint references;
	char *text;
	struct config *config;
	struct host host;
	struct list_state *lists; /* as in @config */
	struct set_state sets[BLOOMGATE_MAX_SETS];
};

/* A state that has only its config so far, or NULL. */
struct state *state_new(const char *text, struct failure *failure);
struct state *state_read(const char *config_path, struct failure *failure);
struct state *state_get(struct state *state);
void state_put(struct state *state);

/* A reference to the state in force; NULL before the first load. */
struct state *state_current(void);
void state_publish(struct state *state);

/* NULL unless @state, which may be NULL, has a list of that name. */
const struct list_state *state_find_list(const struct state *state,
					 const char *name);

/* Records how a reading of @list went. */
void state_list_read(struct list_state *list,
		     const struct reader_report *report);
/* It is still what was read last time. */
void state_list_fresh(struct list_state *list);
void state_list_failed(struct list_state *list, const char *error);

#endif
