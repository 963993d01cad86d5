/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_MEMORY_H
#define BG_MEMORY_H

#include <linux/types.h>

/* Would @bytes more take most of the memory that the host has left? */
bool bg_memory_is_short(size_t bytes);

#endif /* BG_MEMORY_H */
