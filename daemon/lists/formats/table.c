// SPDX-License-Identifier: GPL-2.0
/* Tables of addresses, row by row. A row gives all of its keys or none. */
#include <inttypes.h>
#include <stdio.h>

#include "lists/formats/key.h"
#include "lists/formats/layout.h"
#include "lists/formats/plain.h"
#include "lists/formats/survey.h"
#include "lists/formats/verdict.h"

#define COLUMN_NAME_SIZE 80

struct found {
	struct range range;
	int column;
};

struct record {
	struct found found[MAX_COLUMNS]; /* labels' addresses too */
	int count;
	int entries;
	const char *problem; /* of the first key cell that holds no key */
	struct text culprit;
	enum role role;
	bool broken; /* and that cell looks like an address */
};

static const char *parse_column(const struct layout *layout,
				const struct row *row, int column,
				struct text *text, struct range *range)
{
	const struct text partner = row_cell(row, layout->partners[column]);
	const enum role role = layout->roles[column];
	const struct text cell = *text;

	if (role != ROLE_START && role != ROLE_NETWORK)
		return key_parse(cell, range);
	if (text_is_empty(partner))
		return "the row ends too soon, as if cut off";
	if (layout->partners[column] > column)
		text->end = partner.end;
	return role == ROLE_START ? range_from_cells(cell, partner, range) :
				    key_from_extent(cell, partner, range);
}

static void parse_row(const struct layout *layout, const struct row *row,
		      struct record *record)
{
	record->count = record->entries = 0;
	record->problem = NULL;
	record->broken = false;
	for (int i = 0; i < row->count && !record->broken; i++) {
		struct found *found = &record->found[record->count];
		const enum role role = layout->roles[i];
		struct text text = row->cells[i];
		const char *problem;

		if (role == ROLE_IGNORED || text_is_empty(text))
			continue;
		problem = parse_column(layout, row, i, &text, &found->range);
		if (!problem) {
			found->column = i;
			record->count++;
			record->entries += role != ROLE_LABEL;
			continue;
		}
		record->broken = role != ROLE_LABEL &&
				 resembles_address(row->cells[i]) &&
				 (role != ROLE_SPARE || !record->entries);
		if (record->broken || (role >= ROLE_KEY && !record->problem)) {
			record->problem = problem;
			record->culprit = text;
			record->role = role;
		}
	}
}

static const char *name_column(const struct layout *layout, int column,
			       char name[COLUMN_NAME_SIZE])
{
	const struct text title = row_cell(&layout->header.titles, column);

	if (text_is_empty(title))
		snprintf(name, COLUMN_NAME_SIZE, "%d", column + 1);
	else
		snprintf(name, COLUMN_NAME_SIZE, "%d (%.*s)", column + 1,
			 TEXT_ARGS(title));
	return name;
}

static void refuse_columns(struct scan *scan, const struct layout *layout,
			   int left, int right)
{
	char first[COLUMN_NAME_SIZE], second[COLUMN_NAME_SIZE];

	scan_fail(
		scan,
		"line %" PRIu64
		" has addresses in columns %s and %s; say which to use with --column or 'column =': %d for one, %d,%d for both, %d-%d for a range",
		scan->line, name_column(layout, left, first),
		name_column(layout, right, second), left + 1, left + 1,
		right + 1, left + 1, right + 1);
}

static void check_conflicts(struct scan *scan, const struct layout *layout,
			    const struct record *record)
{
	const struct found *firsts[FAMILY_IPV6 + 1] = { NULL };

	for (int i = 0; i < record->count; i++) {
		const struct found *found = &record->found[i];
		const struct found **first = &firsts[found->range.family];

		if (!*first)
			*first = found;
		else if (memcmp(&(*first)->range, &found->range,
				sizeof(found->range)) != 0)
			refuse_columns(scan, layout, (*first)->column,
				       found->column);
	}
}

/* eMule would let this row pass, but its number could as well be a count. */
static void check_level(struct scan *scan, const struct layout *layout,
			const struct row *row)
{
	const int column = layout->level_column;

	if (column == NO_COLUMN ||
	    text_number(row_cell(row, column)) <= EMULE_BLOCKED_LEVEL ||
	    (column == 1 && !text_find(row->cells[0], '-')))
		return;
	scan_fail(
		scan,
		"line %" PRIu64
		" has %.*s after its range: an eMule level that lets it pass, or a count? Write levels as 'FIRST - LAST , LEVEL', or take every row with --column or 'column =': %s",
		scan->line, TEXT_ARGS(row->cells[column]),
		column == 1 ? "1" : "1-2");
}

/* What follows a key that starts its row; otherwise the whole row. */
static struct text comment_of(const struct layout *layout,
			      const struct row *row, struct text line,
			      int column)
{
	const int last = layout->roles[column] >= ROLE_START ?
				 layout->partners[column] :
				 column;

	if (column || last > 1)
		return line;
	line.start = row->cells[last].end;
	text_take(&line, "\"");
	return line;
}

static void add_entries(struct scan *scan, const struct layout *layout,
			const struct row *row, struct text line,
			const struct record *record)
{
	unsigned int families = 0;

	for (int i = 0; i < record->count; i++) {
		const struct found *found = &record->found[i];

		if (layout->roles[found->column] == ROLE_LABEL ||
		    (families & found->range.family && !layout->chosen))
			continue;
		families |= found->range.family;
		scan_entry(scan, ENTRY_LISTED, &found->range,
			   comment_of(layout, row, line, found->column));
	}
}

static bool is_title(const struct scan *scan, const struct layout *layout,
		     const struct row *row)
{
	if (starts_with_key(row->cells[0]))
		return false;
	return scan->line <= layout->header_line ||
	       (scan->line < layout->first_line &&
		row->count < layout->narrowest) ||
	       header_repeats(&layout->header, row);
}

static void read_row(struct scan *scan, const struct layout *layout,
		     const struct row *row, struct text line)
{
	struct record record;

	parse_row(layout, row, &record);
	if (!record.entries && !record.broken && is_title(scan, layout, row))
		return;
	if (!header_picks(scan, &layout->header, row))
		return;

	if (row_is_opposed(scan, &layout->header, row, layout->separator,
			   NO_COLUMN)) {
		scan_reject(scan, verdict_cause(scan), line);
	} else if (record.entries && !record.broken) {
		if (!layout->chosen) {
			check_conflicts(scan, layout, &record);
			check_level(scan, layout, row);
		}
		add_entries(scan, layout, row, line, &record);
	} else if (record.problem && record.role == ROLE_KEY &&
		   starts_with_key(record.culprit)) {
		plain_line(scan, record.culprit); /* several keys, or a label */
	} else if (record.problem) {
		scan_reject(scan, record.problem, record.culprit);
	} else {
		scan_reject(scan, "no address in this row", line);
	}
}

static const char *table_read(struct scan *scan, const struct sample *sample)
{
	struct layout layout;
	struct text line;
	struct row row;
	bool quick;

	if (!layout_find(scan, sample, &layout))
		return plain_read(scan, sample);
	quick = layout.roles[0] == ROLE_KEY && !layout.chosen &&
		!scan->only.count && layout.separator != ';';
	while (row_read(scan, &row, &line, layout.separator)) {
		read_row(scan, &layout, &row, line);
		if (quick)
			plain_quickly(scan);
	}
	return table_name(layout.separator);
}

const struct format format_table = {
	.read = table_read,
	.has_fields = true,
};
