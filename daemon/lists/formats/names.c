// SPDX-License-Identifier: GPL-2.0
/* Lists of names: one a line, or a table's first column that is not a count. */
#include "lists/formats/format.h"
#include "lists/formats/row.h"
#include "lists/formats/titles.h"
#include "lists/formats/verdict.h"

/* So many rows of counts show that the row above them is a header. */
#define CONVINCING_ROWS 5

struct names_table {
	struct header header;
	uint64_t first_line;
	int column;
	char separator;
};

/* 12940, 12,940, 12 940 or 4.5%; but not an IPv4 address. */
static bool is_count(struct text cell)
{
	return text_is_digits_or(cell, ",. '%") && is_digit(*cell.start) &&
	       text_count(cell, '.') < 3;
}

static bool has_count(const struct row *row)
{
	for (int i = 0; i < row->count; i++)
		if (is_count(row->cells[i]))
			return true;
	return false;
}

/* A "#" inside a word is part of the name. */
static struct text cut_remark(struct text *line)
{
	struct text rest = *line, remark = { line->end, line->end };
	const char *mark;

	while ((mark = text_find(rest, '#'))) {
		if (mark > line->start && is_blank(mark[-1])) {
			remark.start = mark;
			break;
		}
		rest.start = mark + 1;
	}
	*line = text_trim((struct text){ line->start, remark.start });
	return remark;
}

/* Names may hold blanks, so those only split a name from its count. */
static size_t count_rows(const struct sample *sample, char separator)
{
	size_t rows = 0;
	struct row row;

	for (size_t i = 0; i < sample->count; i++) {
		struct text line = sample->lines[i];

		cut_remark(&line);
		if (!text_find(line, separator))
			continue;
		row_split(&row, line, separator);
		if (separator == ' ')
			rows += row.count > 1 && has_count(&row);
		else
			rows += row.count > 1 || line.end[-1] == separator;
	}
	return rows;
}

static char find_separator(const struct sample *sample)
{
	size_t most = 0;
	char best = '\0';

	for (const char *separator = SEPARATORS; *separator; separator++) {
		const size_t rows = count_rows(sample, *separator);

		if (*separator == ' ' &&
		    (best || rows < 2 || 10 * (rows + 1) < 9 * sample->count))
			break;
		if (rows > most && 2 * rows > sample->count) {
			most = rows;
			best = *separator;
		}
	}
	return best;
}

/* A weak title counts one, "username" three, and any other two. */
static int weigh_titles(const struct scan *scan, const struct row *row)
{
	int weight = 0;

	for (int i = 0; i < row->count; i++)
		if (is_names_title(row->cells[i]) ||
		    text_is(row->cells[i], scan->request->column) ||
		    only_naming(&scan->only, row->cells[i]))
			weight += text_is(row->cells[i], "username") ? 3 : 2;
		else
			weight += is_weak_names_title(row->cells[i]);
	return weight;
}

static bool all_have_counts(const struct sample *sample, size_t first,
			    char separator)
{
	struct row row;

	for (size_t i = first; i < sample->count; i++) {
		row_split(&row, sample->lines[i], separator);
		if (!has_count(&row))
			return false;
	}
	return first < sample->count;
}

/*
 * The index of the first row of data, which follows any header. Taking a row
 * for the header drops those above it, so it needs more proof if there are any.
 */
static size_t find_data(const struct scan *scan, const struct sample *sample,
			char separator)
{
	int widest = 1;
	struct row row;

	for (size_t i = 0; i < sample->count && i < CONVINCING_ROWS; i++) {
		int proof;

		row_split(&row, sample->lines[i], separator);
		if (has_count(&row) && (i || separator != ' '))
			break;
		if (has_count(&row)) {
			widest = MAX_COLUMNS; /* perhaps "Top 10 logins" */
			continue;
		}
		proof = weigh_titles(scan, &row);
		if (all_have_counts(sample, i + 1, separator))
			proof += sample->count - i > CONVINCING_ROWS ? 2 : 1;
		if (row.count > 1 && proof >= (row.count > widest ? 2 : 3))
			return i + 1;
		if (row.count > widest)
			widest = row.count;
	}
	return 0;
}

/* A header that plainly puts the names in another column is believed. */
static int prefer_titled(const struct row *titles, int column)
{
	if (is_login_title(row_cell(titles, column)))
		return column;
	for (int i = 0; i < titles->count; i++)
		if (is_username_title(titles->cells[i]))
			return i;
	return column;
}

static int find_column(const struct sample *sample, size_t first,
		       const struct names_table *table)
{
	const struct row *titles = &table->header.titles;
	unsigned int words[MAX_COLUMNS] = { 0 };
	struct row row;

	for (size_t i = first; i < sample->count; i++) {
		if (text_count(sample->lines[i], '"') % 2)
			continue; /* part of a row */
		row_split(&row, sample->lines[i], table->separator);
		for (int j = 0; j < row.count; j++)
			words[j] += !text_is_empty(row.cells[j]) &&
				    !is_count(row.cells[j]);
	}
	for (int j = 0; j < MAX_COLUMNS; j++)
		if (10 * (size_t)words[j] > sample->count - first)
			return prefer_titled(titles, j);
	return 0;
}

static bool is_lone_row(const struct sample *sample, char separator)
{
	struct row row;

	row_split(&row, sample->lines[0], separator);
	return sample->count == 1 && row.count > 1 && !has_count(&row);
}

static void lay_out(struct scan *scan, const struct sample *sample,
		    struct names_table *table)
{
	const struct text column = text_of(scan->request->column);
	const size_t first = find_data(scan, sample, table->separator);

	table->first_line = first ? sample->numbers[first - 1] + 1 : 0;
	header_set(&table->header, first ? sample->lines[first - 1] : NO_TEXT,
		   table->separator);
	header_bind(scan, &table->header);
	table->column = text_is_empty(column) ?
				find_column(sample, first, table) :
				header_find(&table->header, column);
	if (table->column == NO_COLUMN)
		header_fail(scan, &table->header, column);
	if (!first && text_is_empty(column) &&
	    is_lone_row(sample, table->separator))
		scan_fail(
			scan,
			"is its one line several names, or a row of a table? Put each name on a line, or pick one with --column or 'column ='");
}

/* Inside quotes, a quote is written twice. */
static void add_cell(struct scan *scan, struct text cell, struct text line)
{
	char name[4 * BLOOMGATE_MAX_NAME];
	size_t length = 0;

	if (cell.start == line.start || cell.start[-1] != '"' ||
	    !text_find(cell, '"') || text_length(cell) > sizeof(name)) {
		scan_name(scan, cell, line);
		return;
	}
	for (const char *at = cell.start; at < cell.end;
	     at += *at == '"' ? 2 : 1)
		name[length++] = *at;
	scan_name(scan, (struct text){ name, name + length }, line);
}

/* Between blanks, the name runs on to the next count. */
static struct text name_in(const struct names_table *table,
			   const struct row *row)
{
	struct text name = row_cell(row, table->column);

	for (int i = table->column + 1;
	     table->separator == ' ' && !table->header.titles.count &&
	     i < row->count && !is_count(row->cells[i]);
	     i++)
		name.end = row->cells[i].end;
	return name;
}

static void read_table(struct scan *scan, const struct names_table *table)
{
	struct text line;
	struct row row;

	while (row_read(scan, &row, &line, table->separator)) {
		struct text name;

		if (scan->line < table->first_line ||
		    header_repeats(&table->header, &row) ||
		    !header_picks(scan, &table->header, &row))
			continue;
		name = name_in(table, &row);
		cut_remark(&name);
		if (text_is_empty(name))
			scan_reject(scan, "no name in this row", line);
		else if (table->separator != ' ' &&
			 row_is_opposed(scan, &table->header, &row,
					table->separator, table->column))
			scan_reject(scan, verdict_cause(scan), line);
		else
			add_cell(scan, name, line);
	}
}

static void read_lines(struct scan *scan, const struct sample *sample)
{
	const uint64_t header =
		text_is(sample->lines[0], scan->request->column) ?
			sample->numbers[0] :
			0;
	struct text line;

	format_lacks_fields(scan);
	while (scan_line(scan, &line)) {
		const struct text remark = cut_remark(&line);

		if (text_length(line) > 2 && *line.start == '"' &&
		    line.end[-1] == '"')
			line = (struct text){ line.start + 1, line.end - 1 };
		if (scan->line > header)
			scan_name(scan, line, remark);
	}
}

static const char *names_read(struct scan *scan, const struct sample *sample)
{
	struct names_table table = { .separator = find_separator(sample) };

	if (!table.separator) {
		read_lines(scan, sample);
		return "names";
	}
	lay_out(scan, sample, &table);
	read_table(scan, &table);
	return table_name(table.separator);
}

const struct format format_names = {
	.read = names_read,
	.has_fields = true,
};
