/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_DUMP_H
#define BG_DUMP_H

#include <net/genetlink.h>

int bg_dump_start(struct netlink_callback *cb);
int bg_dump(struct sk_buff *skb, struct netlink_callback *cb);
int bg_dump_positions(struct sk_buff *skb, struct genl_info *info);

#endif /* BG_DUMP_H */
