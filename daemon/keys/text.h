/* SPDX-License-Identifier: GPL-2.0 */
/* A stretch of somebody else's bytes, which need not end in a NUL. */
#ifndef KEYS_TEXT_H
#define KEYS_TEXT_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define EN_DASH "\xe2\x80\x93"
#define EM_DASH "\xe2\x80\x94"

struct text {
	const char *start;
	const char *end;
};

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static inline bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline struct text text_of(const char *string)
{
	return (struct text){ string, string + strlen(string) };
}

static inline size_t text_length(struct text text)
{
	return text.end - text.start;
}

static inline bool text_is_empty(struct text text)
{
	return text.start == text.end;
}

static inline const char *text_find(struct text text, char c)
{
	return memchr(text.start, c, text_length(text));
}

static inline const char *text_find_last(struct text text, char c)
{
	return memrchr(text.start, c, text_length(text));
}

/* Comparisons ignore the case of ASCII letters. */
static inline bool text_equal(struct text a, struct text b)
{
	return text_length(a) == text_length(b) &&
	       !strncasecmp(a.start, b.start, text_length(a));
}

static inline bool text_is(struct text text, const char *word)
{
	return text_equal(text, text_of(word));
}

static inline bool text_starts(struct text text, const char *prefix)
{
	const size_t length = strlen(prefix);

	if (text_length(text) < length)
		return false;
	/* Most prefixes are one sign, which needs no call. */
	if (!is_letter(*prefix) && *text.start != *prefix)
		return false;
	return (length == 1 && !is_letter(*prefix)) ||
	       !strncasecmp(text.start, prefix, length);
}

/* Steps over @prefix, if @text starts with it. */
static inline bool text_take(struct text *text, const char *prefix)
{
	if (!text_starts(*text, prefix))
		return false;
	text->start += strlen(prefix);
	return true;
}

static inline struct text text_trim(struct text text)
{
	while (text.start < text.end && is_blank(*text.start))
		text.start++;
	while (text.start < text.end && is_blank(text.end[-1]))
		text.end--;
	return text;
}

/* Splits at the first @separator; without one, all of @text is @left. */
static inline bool text_split(struct text text, const char *separator,
			      struct text *left, struct text *right)
{
	const size_t length = strlen(separator);
	const char *at = text_find(text, *separator);

	if (at && length > 1)
		at = memmem(at, text.end - at, separator, length);
	*left = (struct text){ text.start, at ? at : text.end };
	*right = (struct text){ at ? at + length : text.end, text.end };
	return at;
}

/* Takes what stands before the next blank; empty at the end. */
static inline struct text text_take_word(struct text *text)
{
	struct text word;

	*text = text_trim(*text);
	word.start = text->start;
	while (text->start < text->end && !is_blank(*text->start))
		text->start++;
	word.end = text->start;
	return word;
}

static inline bool text_is_number(struct text text)
{
	for (const char *at = text.start; at < text.end; at++)
		if (!is_digit(*at))
			return false;
	return !text_is_empty(text);
}

#endif
