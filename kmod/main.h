/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_MAIN_H
#define BG_MAIN_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

/*
 * Serialises all that changes a published set, or which sets are published.
 * Packets and queries never take it, and a reload builds its tables without it.
 */
extern struct mutex bg_lock;

extern struct workqueue_struct *bg_workqueue;

#endif /* BG_MAIN_H */
