/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From the config and the keys of its lists to what each set holds, with the
 * safe defaults applied. The daemon and `bloomgate check` both go this way:
 *
 *	for each list:	plan_request(), reader_read(), plan_protect()
 *	for each set:	plan_set()
 *
 * Only plan_request() looks outside its arguments. Functions that return int
 * give 0 or a negative errno.
 */
#ifndef BLOOMGATE_PLAN_H
#define BLOOMGATE_PLAN_H

#include "config/config.h"
#include "keys/union.h"
#include "lists/reader.h"
#include "plan/host.h"

#define PLAN_TEXT_SIZE 512
/* The label of the local addresses in an unlisted set; no list is named so. */
#define PLAN_LOCAL_LABEL "(local)"

struct plan_request {
	struct reader_request reader;
	struct buffer sources; /* struct reader_source[], each with its path */
	char error[PLAN_TEXT_SIZE];
};

/*
 * Says how the reader is to read @list. For a list of files that includes its
 * sources, with globs expanded: one that matches nothing is empty, unless its
 * directory cannot be read. Free @request after a failure too.
 */
int plan_request(const struct config *config, const struct config_list *list,
		 struct plan_request *request);
void plan_request_free(struct plan_request *request);

/* Whether a failure of @list, or a rejected line in its files, fails all. */
bool plan_is_strict(const struct config *config,
		    const struct config_list *list);

/* Whether what is local is kept out of @list. */
bool plan_leaves_out(const struct config_set *set,
		     const struct config_list *list);

/* What the protections found in one list. Start with zeros. Both are merged. */
struct plan_findings {
	struct keys left_out; /* local addresses or accounts */
	struct keys denied; /* accounts that stay in */
};

/*
 * The merged @keys without what @list of @set must not block. That is @keys
 * itself or else @scratch, which starts empty and is the caller's to free; NULL
 * if memory ran out.
 */
const struct keys *plan_protect(const struct config_set *set,
				const struct config_list *list,
				const struct host *host,
				const struct keys *keys, struct keys *scratch,
				struct plan_findings *findings);
/* The same for a bloom set's keys, which come piece by piece in any order. */
const struct keys *
plan_protect_piece(const struct config_set *set, const struct config_list *list,
		   const struct host *host, const struct keys *piece,
		   struct keys *scratch, struct plan_findings *findings);
/* One printable sentence, or false if there is nothing to say. */
bool plan_describe(const struct plan_findings *findings,
		   char sentence[PLAN_TEXT_SIZE]);
void plan_findings_free(struct plan_findings *findings);

/**
 * struct plan_set - what to load into an exact set
 * @labels: the names of its lists and, if it is unlisted, PLAN_LOCAL_LABEL
 * @incomplete: for BLOOMGATE_SET_INCOMPLETE: a list is missing
 * @refusal: empty, or why a reload must fail. Where nobody can be refused, as
 *           at boot or after a download, load the set, which then lets in
 *           the family that it lacks, and report this as a problem.
 */
struct plan_set {
	struct labelled snapshot;
	char labels[BLOOMGATE_MAX_LISTS][BLOOMGATE_LIST_SIZE];
	size_t label_count;
	bool incomplete;
	char refusal[PLAN_TEXT_SIZE];
};

/* @lists has the protected keys by label, and NULL for a list with no copy. */
int plan_set(const struct config *config, const struct config_set *set,
	     const struct keys *const lists[], const struct host *host,
	     struct plan_set *plan);
void plan_set_free(struct plan_set *plan);
bool plan_set_holds(const struct plan_set *plan, const struct range *address);

/* A login that must survive a change. */
struct plan_session {
	struct range peer;
	uint16_t port; /* the local TCP port, or 0 if it is not known */
};

/*
 * The set that would drop @session, or NULL. @holds says of each set of the
 * config whether its lists or bans would hold the peer; give true for an
 * unlisted set that is incomplete. What is not known, such as the interface,
 * counts against the session.
 */
const struct config_set *plan_find_cut(const struct config *config,
				       const bool holds[],
				       const struct plan_session *session);

#endif
