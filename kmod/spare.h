/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps lists from cutting off their own downloader. An incoming packet has no
 * socket yet and the host may track no connections, so the flows of the spared
 * user are noted on their way out.
 */
#ifndef BG_SPARE_H
#define BG_SPARE_H

#include <linux/uidgid.h>

#include "deadline.h"
#include "packet.h"

extern atomic64_t bg_spare_deadline;

void bg_spare(kuid_t uid, u32 seconds);
void bg_spare_note(struct bg_packet *packet);
bool bg_spare_covers(struct bg_packet *packet);

static inline bool bg_spare_is_on(void)
{
	return !bg_deadline_passed(atomic64_read(&bg_spare_deadline));
}

#endif /* BG_SPARE_H */
