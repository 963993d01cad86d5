/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the bans of the owner "crowdsec" those that the decisions call for. */
#ifndef SERVICE_MIRROR_H
#define SERVICE_MIRROR_H

#include "service/decisions.h"
#include "service/log.h"
#include "service/state.h"

/**
 * struct mirror_job - one run
 * @wary: do not lift more than half of a hundred bans or more
 * @held_back: filled in: how many bans it left for that reason
 * @left_out: filled in: what the protections have to say, or empty
 */
struct mirror_job {
	const struct decisions *decisions;
	const struct state *state;
	bool wary;
	size_t held_back;
	char left_out[PLAN_TEXT_SIZE];
};

int mirror_run(struct mirror_job *job, struct failure *failure);

#endif
