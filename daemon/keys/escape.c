// SPDX-License-Identifier: LGPL-2.1-or-later
#include "keys/escape.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#define ELLIPSIS "..."

static bool is_visible(utf8proc_int32_t character)
{
	switch (utf8proc_category(character)) {
	case UTF8PROC_CATEGORY_CC:
	case UTF8PROC_CATEGORY_CF:
	case UTF8PROC_CATEGORY_ZL:
	case UTF8PROC_CATEGORY_ZP:
		return false;
	default:
		return true;
	}
}

/* The size of the visible character that starts @text, or 0. */
static size_t visible_size(const char *text, size_t length)
{
	utf8proc_int32_t character;
	const utf8proc_ssize_t size =
		utf8proc_iterate((const utf8proc_uint8_t *)text,
				 (utf8proc_ssize_t)length, &character);

	return size > 0 && is_visible(character) ? size : 0;
}

char *escape_text(char *out, size_t size, const char *text, size_t length)
{
	size_t used = 0, cut = 0;

	for (size_t i = 0; i < length;) {
		const size_t visible = visible_size(text + i, length - i);
		const size_t needed = visible ? visible : strlen("\\xNN");

		if (used + needed >= size) {
			memcpy(out + cut, ELLIPSIS, sizeof(ELLIPSIS));
			return out;
		}
		if (visible)
			memcpy(out + used, text + i, visible);
		else
			snprintf(out + used, size - used, "\\x%02x",
				 (unsigned char)text[i]);
		i += visible ? visible : 1;
		used += needed;
		if (used + sizeof(ELLIPSIS) <= size)
			cut = used;
	}
	out[used] = '\0';
	return out;
}

char *escape_string(char out[ESCAPED_MAX], const char *string)
{
	return escape_text(out, ESCAPED_MAX, string, strlen(string));
}
