/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_HOOK_H
#define BG_HOOK_H

int bg_hook_init(void);
void bg_hook_exit(void);

#endif /* BG_HOOK_H */
