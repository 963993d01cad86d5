/* SPDX-License-Identifier: GPL-2.0 */
/*
 * CrowdSec's decisions to ban, kept by id as its stream adds and deletes them.
 * No clock, network or kernel: times are milliseconds on the caller's clock.
 */
#ifndef SERVICE_DECISIONS_H
#define SERVICE_DECISIONS_H

#include <jansson.h>

#include "keys/keys.h"

struct decision {
	int64_t id;
	int64_t ends;
	json_t *reason; /* "ORIGIN: SCENARIO", shared with its like */
	char *name; /* normalised; NULL if the decision is on @range */
	struct range range;
};

/* Ascending by id. A zeroed struct is empty. */
struct decisions {
	struct buffer items;
};

/* What one answer did. */
struct decisions_change {
	size_t added;
	size_t deleted;
	size_t unreadable; /* bans that were skipped */
};

/*
 * Applies an answer of /v1/decisions/stream. Returns 0, -EBADMSG for what is no
 * such answer, or -ENOMEM, after which some of it may be missing.
 */
int decisions_apply(struct decisions *decisions, const json_t *answer,
		    int64_t now, struct decisions_change *change);
void decisions_free(struct decisions *decisions);

/* A duration as Go prints it, such as "-3h59m51.2s". False if it is not one. */
bool decisions_parse_duration(const char *text, int64_t *msecs);

static inline size_t decisions_count(const struct decisions *decisions)
{
	return decisions->items.size / sizeof(struct decision);
}

static inline struct decision *decisions_at(const struct decisions *decisions,
					    size_t index)
{
	return (struct decision *)decisions->items.data + index;
}

#endif
