/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LISTS_CLIENT_SIBLING_H
#define LISTS_CLIENT_SIBLING_H

#include <limits.h>

/* The path of @program beside the running one. Returns 0 or a negative errno. */
int sibling_find(const char *program, char path[PATH_MAX]);

#endif
