/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps PAM's file of denied names in step with the kernel's sets of names. */
#ifndef SERVICE_DENIED_H
#define SERVICE_DENIED_H

#include "service/log.h"

/* Notes that those sets may have changed. */
void denied_touch(void);
/* Rewrites the file if they have. */
int denied_sync(struct failure *failure);

#endif
