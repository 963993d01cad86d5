/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One load: from a config and its lists to one transaction in the kernel.
 *
 *	gather.c	each list of an exact set: read it, or take its copy
 *	load.c		each set: plan it and send it; check; commit
 *	stream.c	each bloom set: its saved bits, then its lists
 */
#ifndef SERVICE_LOAD_H
#define SERVICE_LOAD_H

#include "service/client.h"
#include "service/kernel.h"
#include "service/state.h"

enum load_scope {
	LOAD_EVERYTHING, /* read every list */
	LOAD_COPIES, /* read only the lists that are stale or have no copy */
	LOAD_CHANGES, /* likewise, and send only their sets */
};

/* A list while it is being loaded. */
struct input {
	bool reread;
	const struct keys *copied; /* from copy_use() */
	const struct keys *keys; /* those, after protections */
	struct keys scratch;
	json_t *diff;
	bool broken; /* a bloom set's list that failed in this load */
};

/**
 * struct load - what is asked of a load, and its workings
 * @next: has the config, and is filled in
 * @base: where lists that are not read, or fail, come from; NULL for the disk
 * @list: one more list to read, or NULL
 * @rebuild: a bloom set to start afresh, or NULL
 * @strict: refuse what an unattended load would load and report
 * @client: who waits for it, or NULL
 * @objections: for a dry run, what would have refused it
 * @sessions: the logins that it must not cut
 * @holds: for each session, whether each set would hold its peer
 */
struct load {
	struct state *next;
	struct state *base;
	enum load_scope scope;
	const char *list;
	const char *rebuild;
	bool strict;
	bool force;
	bool dry_run;
	struct client *client;
	struct failure *failure;

	struct kernel kernel;
	struct kernel_sets *live;
	struct input *inputs;
	bool resend[BLOOMGATE_MAX_SETS];
	struct stream *streams[BLOOMGATE_MAX_SETS];
	json_t *objections;
	struct sessions sessions;
	bool holds[MAX_SESSIONS][BLOOMGATE_MAX_SETS];
};

/* Nothing has changed if it fails. Call load_release() in either case. */
int load_run(struct load *load);
void load_release(struct load *load);

/* Notes the sessions that a set holds now, if it is @kept. */
void load_note_kept(struct load *load, size_t set, bool kept);
/* Returns @err, except that a dry run notes a refusal and goes on. */
int load_object(struct load *load, int err);
/* Says why the kernel gave @err for @set, if it did. */
int load_set_failed(struct load *load, const struct config_set *set, int err);
#define LOAD_CHUNKS 3
void load_chunks(const struct plan_set *plan,
		 struct netlink_chunk chunks[LOAD_CHUNKS]);
struct netlink_policy load_policy(const struct config_set *set,
				  bool incomplete);

/* The first half of load_run(), which needs no module. */
int gather_lists(struct load *load);
void gather_release(struct load *load);
/* plan_set() on what was gathered. Free @plan after a success. */
int gather_plan(struct load *load, size_t set, struct plan_set *plan);
/* Whether a list of @state has changed or is due, as far as is known. */
bool gather_is_stale(const struct state *state, size_t list);

#endif
