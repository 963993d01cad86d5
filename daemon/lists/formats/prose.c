// SPDX-License-Identifier: GPL-2.0
/* Logs and error messages, which would pass for tables and for names. */
#include <ctype.h>

#include "lists/formats/format.h"
#include "lists/formats/key.h"
#include "lists/formats/row.h"

#define MESSAGE_LINES 5
#define SENTENCE_WORDS 6

/* 10:00 with any date and zone joined to it, or seconds since 1970. */
static bool is_timestamp(struct text word)
{
	struct text seconds, fraction;

	if (text_split(word, ".", &seconds, &fraction) &&
	    text_is_number(fraction) && text_is_number(seconds))
		return text_length(seconds) == strlen("1700000000");
	text_take(&word, "[");
	for (const char *at = word.start; word.end - at > 3; at++)
		if (is_digit(*word.start) && is_digit(at[0]) && at[1] == ':' &&
		    is_digit(at[3]))
			return !resembles_address(word) &&
			       (is_digit(word.end[-1]) ||
				strchr("Z]:", word.end[-1]));
	return false;
}

/* A server quotes it, if the line starts with the client. A label does not. */
static bool has_request(struct text line, bool must_be_quoted)
{
	while (!text_is_empty(line)) {
		struct text word = text_take_word(&line);

		if ((text_take(&word, "\"") || !must_be_quoted) &&
		    text_is_one_of(word, WORDS("GET", "POST", "HEAD")) &&
		    (text_starts(line, " /") || text_starts(line, " http")))
			return true;
	}
	return false;
}

/* Words that come before any address, and before a table's next cell. */
static bool starts_with_words(struct text line)
{
	int words = 0;

	while (words < 2 && text_starts(line, " ")) {
		const struct text word = text_take_word(&line);

		if (starts_with_key(word) || has_cells(word))
			return false;
		words += !text_is_digits_or(word, "+-[]:");
	}
	return words == 2;
}

static bool is_log_line(struct text line)
{
	const bool labelled = starts_with_key(line);
	struct text before = { line.start, line.start };

	cut_comment(&line);
	while (!text_is_empty(line)) {
		before.end = line.start;
		if (is_timestamp(text_take_word(&line)))
			return !has_cells(before) &&
			       (has_request(line, labelled) ||
				(!labelled && starts_with_words(line)));
	}
	return false;
}

static size_t count_words(struct text line)
{
	size_t words = 0;

	while (!text_is_empty(text_take_word(&line)))
		words++;
	return words;
}

/* Neither a row, nor a name with its count, nor a name in quotes. */
static bool is_phrase(struct text line)
{
	const size_t words = count_words(line);

	return words > 1 && !has_cells(line) && *line.start != '"' &&
	       (words > 2 ||
		(!is_digit(*line.start) && !is_digit(line.end[-1])));
}

static bool tells_of_failure(struct text line)
{
	while (!text_is_empty(line)) {
		struct text word = text_take_word(&line);

		if (!text_is_empty(word) && strchr(".,:!", word.end[-1]))
			word.end--;
		if (text_is_one_of(
			    word,
			    WORDS("error", "not", "no", "forbidden",
				  "unauthorized", "unauthorised", "denied",
				  "invalid", "limit", "limited", "exceeded",
				  "quota", "unavailable", "bad", "many",
				  "timeout", "time-out", "timed", "expired",
				  "failed", "required", "missing",
				  "maintenance", "sorry", "please")))
			return true;
	}
	return false;
}

/* Such as the account "maintenance". */
static bool is_lone_name(struct text line)
{
	return count_words(line) == 1 && islower((unsigned char)*line.start) &&
	       is_letter(line.end[-1]) &&
	       !text_is_one_of(line, WORDS("forbidden", "unauthorized",
					   "unauthorised"));
}

static bool is_error_message(const struct sample *sample)
{
	struct text top = sample->lines[0], remark;

	text_split(top, " #", &top, &remark);
	if (sample->count > MESSAGE_LINES || has_cells(top) ||
	    text_starts(top, "\"") || is_lone_name(text_trim(top)))
		return false;
	for (size_t i = 1; i < sample->count; i++)
		if (!is_phrase(text_trim(sample->lines[i])))
			return false;
	return count_words(top) >= SENTENCE_WORDS || tells_of_failure(top);
}

const char *sample_prose(const struct sample *sample, bool names)
{
	if (2 * sample_count(sample, is_log_line) > sample->count)
		return "a log, which names friends too; pick from it with --column and --only, or 'column =' and 'only ='";
	if (names && is_error_message(sample))
		return "an error message; if that is a name, put it in double quotes";
	return NULL;
}
