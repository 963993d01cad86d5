/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between the kernels from 6.1 on. The module keeps clear of
 * the other interfaces that have changed: timers, device classes, no_llseek,
 * system_wq, namespaced symbols, and generic netlink's split operations and
 * per-dump attributes.
 */
#ifndef BG_COMPAT_H
#define BG_COMPAT_H

#include <linux/version.h>
#include <net/genetlink.h>

#if LINUX_VERSION_MAJOR == 6 && LINUX_VERSION_PATCHLEVEL < 12
#include <asm/unaligned.h>
#else
#include <linux/unaligned.h>
#endif

/* Missing from the first releases of 6.1. */
#ifndef __uninitialized
#define __uninitialized
#endif

/* Backported, so test for the flag: the wrong one leaves a group open. */
#ifndef GENL_MCAST_CAP_NET_ADMIN
#define GENL_MCAST_CAP_NET_ADMIN GENL_UNS_ADMIN_PERM
#endif

#endif /* BG_COMPAT_H */
