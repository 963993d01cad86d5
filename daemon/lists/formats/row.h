/* SPDX-License-Identifier: GPL-2.0 */
/* A table's rows, and its columns by title or number. */
#ifndef LISTS_FORMATS_ROW_H
#define LISTS_FORMATS_ROW_H

#include "lists/scan.h"

#define MAX_COLUMNS 256
#define NO_COLUMN (-1)

/* Tried in this order. A blank stands for any run of spaces and tabs. */
#define SEPARATORS "\t,;| "

struct row {
	struct text cells[MAX_COLUMNS]; /* trimmed, and without their quotes */
	int count; /* up to the last that is not empty */
};

struct header {
	struct row titles; /* none if the table has no header */
	char text[4096];
	unsigned int conditions[MAX_COLUMNS]; /* of "only", for each column */
};

void row_split(struct row *row, struct text line, char separator);

/* Empty past the row's end. */
struct text row_cell(const struct row *row, int column);

/* As scan_line() and row_split(), but a quoted cell may run over lines. */
bool row_read(struct scan *scan, struct row *row, struct text *line,
	      char separator);

/* Whether @text holds a separator, other than a blank or a sentence's comma. */
bool has_cells(struct text text);

const char *table_name(char separator);

/* Keeps a copy of @line, which may be empty. */
void header_set(struct header *header, struct text line, char separator);
bool header_repeats(const struct header *header, const struct row *row);

/* By title, or by number from 1; or NO_COLUMN. */
int header_find(const struct header *header, struct text name);
void header_fail(struct scan *scan, const struct header *header,
		 struct text name);

/* Ties the conditions of "only" to columns, for header_picks(). */
void header_bind(struct scan *scan, struct header *header);
bool header_picks(struct scan *scan, const struct header *header,
		  const struct row *row);

/* Whether verdict_opposes() any cell but that in @key_column. */
bool row_is_opposed(const struct scan *scan, const struct header *header,
		    const struct row *row, char separator, int key_column);

#endif
