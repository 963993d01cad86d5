/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_NETLINK_H
#define BG_NETLINK_H

#include <net/genetlink.h>

enum bg_group {
	BG_GROUP_BANS,
	BG_GROUP_DROPS
};

extern struct genl_family bg_family;

int bg_reply(struct genl_info *info, int type, const void *data, size_t size);
int bg_netlink_init(void);
void bg_netlink_exit(void);

#endif /* BG_NETLINK_H */
