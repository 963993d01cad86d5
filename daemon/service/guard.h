/* SPDX-License-Identifier: GPL-2.0 */
/* Holds back a download that is suspect beside the last good one. */
#ifndef SERVICE_GUARD_H
#define SERVICE_GUARD_H

#include "lists/reader.h"
#include "service/log.h"

/* @reader has just given @new for @request. Returns 0, or a refusal. */
int guard_check(struct reader *reader, const struct reader_request *request,
		const struct reader_result *old,
		const struct reader_result *new, struct failure *failure);

#endif
