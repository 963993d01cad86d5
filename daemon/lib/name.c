// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lib/name.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#define NFKC_CASEFOLD                                           \
	(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | \
	 UTF8PROC_CASEFOLD | UTF8PROC_IGNORE)

/* Four bytes can fold to one, and one character can decompose into four. */
#define MAX_UNFOLDED ((size_t)4 * BLOOMGATE_MAX_NAME)

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Folds up to eight bytes at once. Fails on NUL and on anything past ASCII. */
static inline bool fold_word(const char *text, size_t size, char *name)
{
	uint64_t word = EACH_BYTE(' ');
	uint64_t upper;

	memcpy(&word, text, size);
	if ((word | (word - EACH_BYTE(1))) & EACH_BYTE(0x80))
		return false;
	upper = (word + EACH_BYTE(0x80 - 'A')) ^ (word + EACH_BYTE(0x7f - 'Z'));
	word |= (upper & EACH_BYTE(0x80)) >> 2;
	memcpy(name, &word, size);
	return true;
}

/* The last step overlaps the one before it, so that no size is variable. */
static inline bool fold_by(size_t step, const char *text, size_t length,
			   char *name)
{
	const size_t last = length - step;

	for (size_t at = 0; at < last; at += step)
		if (!fold_word(text + at, step, name + at))
			return false;
	return fold_word(text + last, step, name + last);
}

static bool fold_ascii(const char *text, size_t length, char *name)
{
	if (length >= 8)
		return fold_by(8, text, length, name);
	if (length >= 4)
		return fold_by(4, text, length, name);
	return fold_by(1, text, length, name);
}

/* @name may be @text. */
static int fold_unicode(const char *text, size_t length, char *name)
{
	utf8proc_int32_t points[MAX_UNFOLDED + 1];
	utf8proc_ssize_t size;

	size = utf8proc_decompose((const utf8proc_uint8_t *)text,
				  (utf8proc_ssize_t)length, points,
				  MAX_UNFOLDED, NFKC_CASEFOLD);
	if (size < 0)
		return -EILSEQ;
	if ((size_t)size > MAX_UNFOLDED)
		return -ENAMETOOLONG;
	size = utf8proc_reencode(points, size, NFKC_CASEFOLD);
	if (size <= 0)
		return -EINVAL;
	if (size > BLOOMGATE_MAX_NAME)
		return -ENAMETOOLONG;
	memcpy(name, points, size + 1);
	return (int)size;
}

int name_normalise(const char *text, size_t length, char name[NAME_SIZE])
{
	if (!length)
		return -EINVAL;
	if (length <= BLOOMGATE_MAX_NAME && fold_ascii(text, length, name)) {
		name[length] = '\0';
		return (int)length;
	}
	if (length > MAX_UNFOLDED)
		return -ENAMETOOLONG;
	if (memchr(text, '\0', length))
		return -EILSEQ;
	return fold_unicode(text, length, name);
}
