/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every occasion for a load. They take turns, and each that succeeds publishes
 * its state, attaches a new module, and keeps the result unless it is on trial.
 * A *@report is a REPORT, set after a success.
 */
#ifndef SERVICE_RELOAD_H
#define SERVICE_RELOAD_H

#include "service/client.h"
#include "service/state.h"

/* What `reload` asks for, with the config in @next. @client may be NULL. */
int reload_config(struct state *next, struct client *client, json_t **report,
		  struct failure *failure);
/* At start: strictly or not, from the files or from the copies. */
int reload_first(struct state *next, bool strict, bool from_copies,
		 struct failure *failure);
/* One list of files, as @client asks. */
int reload_list(const char *list, struct client *client, json_t **report);
/* One bloom set from nothing. Only a @client can have added keys thrown away. */
int reload_bloom(const char *set, struct client *client, json_t **report,
		 struct failure *failure);

/* These load only if there is a need; a failure becomes a problem. */
void reload_changes(void); /* lists that are stale */
void reload_host(void); /* addresses, routes or accounts */
int reload_attach(struct failure *failure); /* a module that is new */

/* Milliseconds until the open try ends, at least 1; or 0 without one. */
int64_t reload_trial_left(void);
int reload_confirm(struct failure *failure);
/* Puts back what was there before the try, if its time is up or @now. */
void reload_end_trial(bool now);

/* Finishes the saving that loads leave for later, or could not do. */
void reload_keep(void);

#endif
