// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/row.h"

#include <stdio.h>

#include "lists/formats/key.h"
#include "lists/formats/verdict.h"

#define MAX_QUOTED 8192

static bool separates(char c, char separator)
{
	return separator == ' ' ? is_blank(c) : c == separator;
}

static const char *skip_padding(const char *at, const char *end, char separator)
{
	while (at < end && is_blank(*at) && *at != '\n' &&
	       !separates(*at, separator))
		at++;
	return at;
}

/* The quote that closes the cell that opens @text; NULL if it is not one. */
static const char *closing_quote(struct text text, char separator)
{
	const char quote = *text.start;
	const char *after;

	if (quote != '"' && quote != '\'')
		return NULL;
	for (const char *at = text.start + 1; at < text.end; at++) {
		if (*at != quote)
			continue;
		if (at + 1 < text.end && at[1] == quote) {
			at++;
			continue;
		}
		after = skip_padding(at + 1, text.end, separator);
		if (after == text.end || separates(*after, separator) ||
		    *after == '\n' || *after == '#')
			return at;
		if (at[-1] != '\\')
			break;
	}
	return NULL;
}

/* Between blanks, "A - B" and "A NETMASK" are one cell. */
static struct text take_spaced_cell(struct text *rest)
{
	struct text after = *rest, key;
	struct range range;

	if (text_starts(*rest, "#") || text_starts(*rest, ";") ||
	    text_starts(*rest, "//"))
		rest->start = rest->end;
	if (text_is_empty(*rest))
		return *rest;
	key_take(&after, &key, &range);
	if (key.start != rest->start || !text_find(key, ' '))
		return text_take_word(rest);
	*rest = after;
	return key;
}

static struct text take_cell(struct text *rest, char separator)
{
	const char ending[] = { separator, '\0' };
	const char *quote = NULL;
	struct text cell, padding;

	rest->start = skip_padding(rest->start, rest->end, separator);
	if (separator == ' ')
		*rest = text_trim(*rest);
	if (!text_is_empty(*rest))
		quote = closing_quote(*rest, separator);
	if (quote) {
		cell = (struct text){ rest->start + 1, quote };
		rest->start = quote + 1;
		if (separator != ' ')
			text_split(*rest, ending, &padding, rest);
	} else if (separator == ' ') {
		cell = take_spaced_cell(rest);
	} else {
		text_split(*rest, ending, &cell, rest);
	}
	return text_trim(cell);
}

/* A comment can only start after a key: labels may hold any mark. */
static bool cut_after_key(struct text *cell)
{
	struct text key = *cell;
	struct range range;

	if (text_is_empty(cut_comment(&key)) || key_parse(key, &range))
		return false;
	*cell = key;
	return true;
}

void row_split(struct row *row, struct text line, char separator)
{
	row->count = 0;
	for (int i = 0; i < MAX_COLUMNS && !text_is_empty(line); i++) {
		row->cells[i] = take_cell(&line, separator);
		if (!text_is_empty(row->cells[i]))
			row->count = i + 1;
		if (cut_after_key(&row->cells[i]))
			break;
	}
}

struct text row_cell(const struct row *row, int column)
{
	return column < row->count ? row->cells[column] : NO_TEXT;
}

/* Extends @line over the lines that its quoted cells run on to. */
static void join_lines(struct lines *lines, struct text *line, char separator)
{
	struct text rest = { line->start, lines->rest.end };
	struct text further;

	if (text_length(rest) > MAX_QUOTED)
		rest.end = rest.start + MAX_QUOTED;
	while (rest.start < line->end && !text_is_empty(rest)) {
		const char *quote = NULL, *next;

		rest.start = skip_padding(rest.start, rest.end, separator);
		if (text_starts(rest, "\""))
			quote = closing_quote(rest, separator);
		while (quote && quote >= line->end &&
		       lines_take(lines, &further))
			line->end = further.end;
		rest.start = quote ? quote : rest.start;
		next = text_find(rest, separator);
		if (!next)
			return;
		rest.start = next + 1;
	}
}

bool row_read(struct scan *scan, struct row *row, struct text *line,
	      char separator)
{
	do {
		if (!scan_line(scan, line))
			return false;
		if (separator != ' ' && text_count(*line, '"') % 2)
			join_lines(&scan->input.lines, line, separator);
		row_split(row, *line, separator);
	} while (!row->count);
	return true;
}

bool has_cells(struct text text)
{
	const char *comma = text_find(text, ',');

	return text_find(text, '\t') || text_find(text, ';') ||
	       text_find(text, '|') ||
	       (comma && !text_starts((struct text){ comma, text.end }, ", "));
}

const char *table_name(char separator)
{
	if (separator == '\t')
		return "tsv";
	return separator == ',' || separator == ';' ? "csv" : "table";
}

void header_set(struct header *header, struct text line, char separator)
{
	snprintf(header->text, sizeof(header->text), "%.*s", TEXT_ARGS(line));
	row_split(&header->titles, text_of(header->text), separator);
}

bool header_repeats(const struct header *header, const struct row *row)
{
	for (int i = 0; i < row->count; i++)
		if (!text_equal(row->cells[i], row_cell(&header->titles, i)))
			return false;
	return row->count == header->titles.count;
}

int header_find(const struct header *header, struct text name)
{
	int64_t number;

	name = text_trim(name);
	for (int i = 0; i < header->titles.count; i++)
		if (text_equal(header->titles.cells[i], name))
			return i;
	number = text_number(name);
	return number >= 1 && number <= MAX_COLUMNS ? (int)number - 1 :
						      NO_COLUMN;
}

void header_fail(struct scan *scan, const struct header *header,
		 struct text name)
{
	if (header->titles.count)
		scan_fail(scan, "has no column '%.*s'; its header is: %s",
			  TEXT_ARGS(name), header->text);
	else
		scan_fail(
			scan,
			"has no header to find the column '%.*s' in; give its number, counting from 1",
			TEXT_ARGS(name));
}

void header_bind(struct scan *scan, struct header *header)
{
	const struct only *only = &scan->only;

	memset(header->conditions, 0, sizeof(header->conditions));
	for (unsigned int i = 0; i < only->count; i++) {
		const struct text field = only->conditions[i].field;
		const int column = header_find(header, field);

		if (text_is_empty(field))
			continue;
		if (column != NO_COLUMN)
			header->conditions[column] |= 1U << i;
		else if (header->titles.count)
			header_fail(scan, header, field);
		else /* any column could be the one that was meant */
			for (int j = 0; j < MAX_COLUMNS; j++)
				header->conditions[j] |= 1U << i;
	}
}

bool header_picks(struct scan *scan, const struct header *header,
		  const struct row *row)
{
	unsigned int met = 0;

	for (int i = 0; scan->only.count && i < row->count; i++)
		met |= only_met(&scan->only, header->conditions[i],
				row->cells[i]);
	return scan_picks(scan, met);
}

static enum standing standing_in(const struct row *row, char separator)
{
	int words = 0;

	for (int i = 0; i < row->count; i++)
		words += !text_is_empty(row->cells[i]) &&
			 is_letter(*row->cells[i].start) &&
			 !text_find(row->cells[i], ':');
	if (words < 2)
		return STANDS_ALONE;
	return separator == ' ' ? STANDS_IN_PHRASE : STANDS_IN_CELL;
}

bool row_is_opposed(const struct scan *scan, const struct header *header,
		    const struct row *row, char separator, int key_column)
{
	const enum standing standing = standing_in(row, separator);

	for (int i = 0; i < row->count; i++)
		if (i != key_column &&
		    verdict_opposes(scan, header->conditions[i],
				    row_cell(&header->titles, i), row->cells[i],
				    standing))
			return true;
	return false;
}
