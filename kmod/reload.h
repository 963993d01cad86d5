/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_RELOAD_H
#define BG_RELOAD_H

#include <net/genetlink.h>

int bg_reload(struct sk_buff *skb, struct genl_info *info);
void bg_reload_init(void);
void bg_reload_exit(void);

#endif /* BG_RELOAD_H */
