/* SPDX-License-Identifier: GPL-2.0 */
/* What is wrong right now, apart from lists: one sentence a topic. */
#ifndef SERVICE_PROBLEMS_H
#define SERVICE_PROBLEMS_H

#include <jansson.h>

#include "service/log.h"

enum problem {
	PROBLEM_CONFIG, /* the files are not what is in force */
	PROBLEM_LOAD, /* a load that nobody asked for failed */
	PROBLEM_BANS,
	PROBLEM_COPIES,
	PROBLEM_BLOOMS,
	PROBLEM_PURGE,
	PROBLEM_DENIED,
	PROBLEM_METRICS,
	PROBLEM_CROWDSEC,
	PROBLEM_COUNT,
};

/* Raises @topic if @err, logging what is new, or clears it. Returns @err. */
int problem_report(enum problem topic, int err, const struct failure *failure);
void problems_append(json_t *array);

#endif
