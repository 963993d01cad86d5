/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The one spelling of a name that lists, bans and logins are compared in. */
#ifndef LIB_NAME_H
#define LIB_NAME_H

#include <stddef.h>

#include "uapi/bloomgate.h"

#define NAME_SIZE (BLOOMGATE_MAX_NAME + 1)

/*
 * Writes @text, which needs no NUL, to @name in Unicode's NFKC_Casefold form,
 * with a NUL. The two must not overlap. Returns the length, or
 *   -EINVAL        nothing is left of it
 *   -EILSEQ        it is not UTF-8, or holds a NUL
 *   -ENAMETOOLONG  the result would pass BLOOMGATE_MAX_NAME bytes
 */
int name_normalise(const char *text, size_t length, char name[NAME_SIZE]);

#endif
