/* SPDX-License-Identifier: GPL-2.0 */
/* Sets go into a load's transaction, which notes the sessions that they hold. */
#ifndef SERVICE_SEND_H
#define SERVICE_SEND_H

#include "service/load.h"

#define SEND_CHUNKS 3

int send_exact_sets(struct load *load);
void send_chunks(const struct plan_set *plan,
		 struct netlink_chunk chunks[SEND_CHUNKS]);

/* Bloom sets need these too. */
struct netlink_policy send_policy(const struct config_set *set,
				  bool incomplete);
/* Notes the sessions that a set holds now, if it is @kept. */
void send_note_kept(struct load *load, size_t set, bool kept);
/* Says why the kernel gave @err for @set, if it did. */
int send_failed(struct load *load, const struct config_set *set, int err);

#endif
