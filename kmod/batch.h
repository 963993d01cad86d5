/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_BATCH_H
#define BG_BATCH_H

#include "../uapi/bloomgate.h"

enum bg_verb {
	BG_ADD,
	BG_REMOVE,
	BG_QUERY
};

int bg_batch_run(enum bg_verb verb, const struct bloomgate_request *request,
		 bool admin);

#endif /* BG_BATCH_H */
