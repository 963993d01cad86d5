/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_CHUNK_H
#define BG_CHUNK_H

#include "draft.h"

int bg_chunk_take(struct bg_draft *draft, struct genl_info *info);

#endif /* BG_CHUNK_H */
