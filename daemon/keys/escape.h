/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Users' text, made safe for a terminal, a log or a tab-separated line. */
#ifndef KEYS_ESCAPE_H
#define KEYS_ESCAPE_H

#include <stddef.h>

/* Room for @length bytes, however many of them need escaping. */
#define ESCAPED_SIZE(length) (4 * (length) + 1)

/*
 * Copies @text, with \xNN for each byte of a control or invisible formatting
 * character or of invalid UTF-8. The result is valid UTF-8, and escaping it
 * again changes nothing. What does not fit in @size (at least 4) is cut and
 * ends in "...". Returns @out.
 */
char *escape_text(char *out, size_t size, const char *text, size_t length);

/* For a printf() argument: lives until the end of the enclosing block. */
#define ESCAPED_MAX 1100
#define escaped(string) escape_string((char[ESCAPED_MAX]){ 0 }, string)
char *escape_string(char out[ESCAPED_MAX], const char *string);

#endif
