// SPDX-License-Identifier: GPL-2.0
/* The first lines of a file, and which of them are comments. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"
#include "lists/formats/titles.h"

#define SAMPLE_LINE_SIZE 4096

struct text sample_clip(struct text text)
{
	if (text_length(text) > SAMPLE_LINE_SIZE)
		text.end = text.start + SAMPLE_LINE_SIZE;
	return text;
}

size_t sample_count(const struct sample *sample, bool (*test)(struct text line))
{
	size_t count = 0;

	for (size_t i = 0; i < sample->count; i++)
		count += test(text_trim(sample->lines[i]));
	return count;
}

/* Whether a line could be a row of a table whose first column is empty. */
static bool has_empty_cell(struct text line)
{
	if (!text_take(&line, ";"))
		return false;
	while (text_take(&line, ";"))
		;
	return !text_starts(line, " ") && !text_is_digits_or(line, ";-=*");
}

/* The semicolons of each line, if all are rows with an empty first cell. */
static size_t semicolons_of_all(struct lines lines, struct text *top)
{
	struct text line;
	size_t rows = 0;

	do {
		if (!lines_take(&lines, top))
			return 0;
	} while (text_count(*top, ';') == text_length(*top));
	if (!has_empty_cell(*top))
		return 0;
	for (; rows < SAMPLE_LINES && lines_take(&lines, &line); rows++)
		if (!text_starts(line, ";") ||
		    count_semicolons(line) != count_semicolons(*top))
			return 0;
	return rows ? count_semicolons(*top) : 0;
}

/* Reads past a heading of comments that would leave too little to judge. */
static void skip_long_heading(struct input *input)
{
	struct text top;

	while (!input->ended && !semicolons_of_all(input->lines, &top)) {
		const size_t half = text_length(input->lines.rest) / 2;
		struct lines ahead = input->lines;
		struct text line;
		bool whole;

		while ((whole = lines_take(&ahead, &line)) &&
		       is_comment(line) && text_length(ahead.rest) > half)
			;
		if (whole ? !is_comment(line) :
			    !is_comment(ahead.rest) &&
				    text_length(ahead.rest) > half)
			return;
		input->lines = ahead;
		if (!input_fill(input))
			return;
	}
}

static void add_comment(struct sample *sample, struct text line)
{
	if (sample->comment_count == SAMPLE_COMMENTS)
		memmove(sample->comments, sample->comments + 1,
			--sample->comment_count * sizeof(line));
	sample->comments[sample->comment_count++] =
		sample_clip(comment_body(line));
}

static void add_line(struct sample *sample, struct text line, uint64_t number)
{
	if (!sample->count)
		sample->text.start = line.start;
	sample->lines[sample->count] = sample_clip(line);
	sample->numbers[sample->count++] = number;
}

static void take_lines(const struct input *input, struct sample *sample)
{
	struct lines lines = input->lines;
	struct text line;

	sample->count = sample->comment_count = 0;
	sample->text = lines.rest;
	while (sample->count < SAMPLE_LINES && lines_take(&lines, &line))
		if (!input_skips(input, line))
			add_line(sample, line, lines.number);
		else if (!sample->count)
			add_comment(sample, line);

	/* The start of a line that is longer than the window. */
	if (sample->count < SAMPLE_LINES &&
	    text_length(lines.rest) > SAMPLE_LINE_SIZE &&
	    !is_comment(lines.rest))
		add_line(sample, lines.rest, lines.number + 1);
}

void sample_take(struct input *input, struct sample *sample)
{
	skip_long_heading(input);
	take_lines(input, sample);
}

/* In "192.0.2.1;scanner", the semicolon starts a comment. */
static bool has_plain_line(const struct sample *sample)
{
	struct text key, comment;

	for (size_t i = 0; i < sample->count; i++) {
		text_split(sample->lines[i], ";", &key, &comment);
		if (starts_with_key(key) && !starts_with_key(comment))
			return true;
	}
	return false;
}

/* How many semicolons at least half of the lines have; or 0. */
static size_t usual_semicolons(const struct sample *sample)
{
	size_t counts[SAMPLE_LINES];

	for (size_t i = 0; i < sample->count; i++)
		counts[i] = count_semicolons(sample->lines[i]);
	for (size_t i = 0; i < sample->count; i++) {
		size_t same = 0;

		for (size_t j = 0; counts[i] && j < sample->count; j++)
			same += counts[j] == counts[i];
		if (2 * same >= sample->count)
			return counts[i] == 1 && has_plain_line(sample) ?
				       0 :
				       counts[i];
	}
	return 0;
}

static size_t semicolons_of_comments(struct scan *scan)
{
	struct text top;
	const size_t count = semicolons_of_all(scan->input.lines, &top);

	if (!count || *scan->request->column)
		return count;
	if (count == 1 && text_find(top, ' '))
		return 0;
	if (scan->request->names ? is_names_title(top) : is_address_header(top))
		return count;
	if (count > 1)
		scan_fail(
			scan,
			"every line starts with ';': are they comments, or rows with an empty first cell? Use '#' for comments, or pick a column with --column or 'column ='");
	return 0;
}

void sample_find_rows(struct scan *scan, struct sample *sample)
{
	struct input *input = &scan->input;

	input->semicolons = sample->count ? usual_semicolons(sample) :
					    semicolons_of_comments(scan);
	if (input->semicolons)
		take_lines(input, sample);
}
