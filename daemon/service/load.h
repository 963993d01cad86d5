/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One load: from a config and its lists to one transaction in the kernel.
 *
 *	gather.c	each list of an exact set: read it, or take its copy
 *	stream.c	each bloom set: its saved bits, then its lists
 *	send.c		each exact set: plan it and send it
 *	load.c		those in turn, the checks, and the commit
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

#endif
