/* SPDX-License-Identifier: GPL-2.0 */
/* A stretch of somebody else's bytes, which need not end in a NUL. */
#ifndef KEYS_TEXT_H
#define KEYS_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#define EN_DASH "\xe2\x80\x93"
#define EM_DASH "\xe2\x80\x94"

struct text {
	const char *start;
	const char *end;
};

#define NO_TEXT text_of("")

/* The arguments of "%.*s". */
#define TEXT_ARGS(text) (int)text_length(text), (text).start

/* For text_is_one_of(). */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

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

static inline bool text_is_one_of(struct text text, const char *const words[])
{
	for (; *words; words++)
		if ((text_is_empty(text) ||
		     (*text.start | ' ') == (**words | ' ')) &&
		    text_is(text, *words))
			return true;
	return false;
}

static inline size_t text_count(struct text text, char c)
{
	size_t count = 0;

	for (const char *at = text.start; at < text.end; at++)
		count += *at == c;
	return count;
}

/* Whether @text is nothing but digits and the characters of @others. */
static inline bool text_is_digits_or(struct text text, const char *others)
{
	for (const char *at = text.start; at < text.end; at++)
		if (!is_digit(*at) && !(*at && strchr(others, *at)))
			return false;
	return !text_is_empty(text);
}

static inline bool text_is_number(struct text text)
{
	return text_is_digits_or(text, "");
}

/* The value of a number of up to 18 digits, or -1. */
static inline int64_t text_number(struct text text)
{
	int64_t value = 0;

	if (!text_is_number(text) || text_length(text) > 18)
		return -1;
	for (const char *at = text.start; at < text.end; at++)
		value = 10 * value + (*at - '0');
	return value;
}

#endif
