/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_DEVICE_H
#define BG_DEVICE_H

int bg_device_init(void);
void bg_device_exit(void);

#endif /* BG_DEVICE_H */
