// SPDX-License-Identifier: GPL-2.0
/*
 * Two addresses side by side may be two keys, a range, or a source and its
 * victim. Taking the last for a range would block half the Internet, so a range
 * needs evidence: the titles, or ends that mostly bound blocks. What stays in
 * doubt is left as two columns of keys, which table.c refuses.
 */
#include "lists/formats/layout.h"

#include "lists/formats/key.h"
#include "lists/formats/survey.h"
#include "lists/formats/titles.h"

static bool is_header(const struct survey *survey, struct text line,
		      bool commented)
{
	const bool spaced = survey->separator == ' ';
	struct row row;

	row_split(&row, line, survey->separator);
	for (int i = 0; i < row.count; i++)
		if (resembles_address(row.cells[i]) ||
		    starts_with_key(row.cells[i]) ||
		    (text_is_number(row.cells[i]) && !is_address_header(line)))
			return false;
	if (spaced && (text_find(line, ':') ||
		       !(is_address_header(line) || is_start_title(line))))
		return false;
	if (spaced || commented)
		return row.count >= survey->narrowest &&
		       (row.count <= survey->width || !spaced) && row.count > 1;
	return row.count >= survey->narrowest;
}

/* The number of its line; 0 if there is none, or it is a comment. */
static uint64_t find_header(const struct survey *survey, struct header *header)
{
	const struct sample *sample = survey->sample;
	bool names_addresses = false;
	uint64_t line = 0;

	for (size_t i = 0; i < survey->first; i++) {
		if (!is_header(survey, sample->lines[i], false) ||
		    (names_addresses && !is_address_header(sample->lines[i])))
			continue;
		header_set(header, sample->lines[i], survey->separator);
		names_addresses = is_address_header(sample->lines[i]);
		line = sample->numbers[i];
	}
	if (line)
		return line;
	header_set(header, NO_TEXT, survey->separator);
	for (size_t i = 0; i < sample->comment_count; i++)
		if (is_header(survey, sample->comments[i], true) &&
		    (is_address_header(sample->comments[i]) ||
		     is_start_title(sample->comments[i])))
			header_set(header, sample->comments[i],
				   survey->separator);
	return 0;
}

/* Between blanks, a label of several words moves the key from row to row. */
static bool is_ragged(const struct survey *survey)
{
	for (int i = 0; i < survey->width; i++)
		if (10 * survey->keys[i] >= 9 * survey->rows)
			return false;
	return survey->separator == ' ';
}

static void assign_roles(const struct survey *survey, struct layout *layout)
{
	const bool ragged = is_ragged(survey);

	for (int i = 0; i < MAX_COLUMNS; i++) {
		if (ragged || (!survey->filled[i] && survey->separator != ' '))
			layout->roles[i] = ROLE_SPARE;
		else if (survey->keys[i] &&
			 2 * survey->keys[i] >= survey->filled[i])
			layout->roles[i] = ROLE_KEY;
		else
			layout->roles[i] = ROLE_LABEL;
	}
}

static void join(struct layout *layout, int column, enum role role, int partner)
{
	layout->roles[column] = role;
	layout->roles[partner] = ROLE_IGNORED;
	layout->partners[column] = partner;
}

static bool mostly_blocks(const struct pairing *pairing)
{
	return pairing->blocks && 2 * pairing->blocks >= pairing->wide &&
	       3 * pairing->ordered >= 2 * pairing->rows;
}

static bool all_small_ranges(const struct pairing *pairing)
{
	return pairing->near && pairing->near == pairing->wide &&
	       pairing->ordered == pairing->rows;
}

static bool is_end(const struct survey *survey, const struct layout *layout,
		   int start, int end)
{
	const struct text first = row_cell(&layout->header.titles, start);
	const struct text last = row_cell(&layout->header.titles, end);
	const bool labelled = survey->keys_only < survey->rows;
	struct pairing pairing;

	if (layout->roles[end] != ROLE_KEY)
		return false;
	if (is_start_title(first) && is_end_title(last))
		return true;
	if (end != start + 1 || is_party_title(last) ||
	    (survey->narrowest > 2 && !labelled))
		return false;
	pairing = survey_pair(survey, start, end);
	if (2 * pairing.rows <= survey->rows + survey->lone_keys)
		return false;
	if (mostly_blocks(&pairing))
		return true;

	/* Weaker evidence will do where little is at stake. */
	return all_small_ranges(&pairing) &&
	       (text_is_empty(first) ?
			labelled && pairing.ascending > 1 &&
				pairing.ascending == pairing.rows :
			are_from_and_to(first, last));
}

static bool is_extent(const struct survey *survey, const struct layout *layout,
		      int network, int extent)
{
	const bool titled =
		is_extent_title(row_cell(&layout->header.titles, extent));
	struct pairing pairing;

	if (!titled && (extent != network + 1 || !survey->keys[extent]))
		return false;
	pairing = survey_pair(survey, network, extent);
	return 2 * (titled ? pairing.extents : pairing.netmasks) > pairing.rows;
}

static bool find_partner(const struct survey *survey, struct layout *layout,
			 int column, enum role role)
{
	for (int i = 0; i < survey->width; i++) {
		if (i == column || layout->roles[i] > ROLE_KEY ||
		    (role == ROLE_START &&
		     !is_end(survey, layout, column, i)) ||
		    is_extent(survey, layout, column, i) !=
			    (role == ROLE_NETWORK))
			continue;
		join(layout, column, role, i);
		return true;
	}
	return false;
}

/* Ends first: a table that has them may give the prefix length too. */
static bool find_partners(const struct survey *survey, struct layout *layout)
{
	bool found = false;

	for (enum role role = ROLE_START; role <= ROLE_NETWORK; role++)
		for (int i = 0; i < survey->width; i++)
			if (layout->roles[i] == ROLE_KEY)
				found |= find_partner(survey, layout, i, role);
	return found;
}

/* Rows of nothing but addresses are lines of keys, unless they look made. */
static bool has_address_columns(const struct survey *survey)
{
	const struct text line = survey->sample->lines[survey->first];
	struct pairing pairing;

	if (survey->separator == ';')
		return true;
	if (survey->width != 2 || survey->lone_keys || survey->rows < 2)
		return false;
	if (!text_find(line, ' '))
		return true;
	pairing = survey_pair(survey, 0, 1);
	return pairing.rows > 2 && all_small_ranges(&pairing);
}

/* For a sample without a pair of columns, and with no option about them. */
static bool is_plain(const struct survey *survey, bool has_header)
{
	const unsigned int lines = survey->rows + survey->lone_keys;
	const bool spaced = survey->separator == ' ';

	if (!has_header && 2 * survey->lone_keys >= lines)
		return true;
	if (!has_header && survey->separator == ';' && survey->narrowest == 2 &&
	    survey->keys[0] == survey->rows)
		return true; /* with comments */
	if (!has_header && 2 * survey->keys_only >= survey->rows)
		return !has_address_columns(survey);
	if (!spaced)
		return false;

	/* One sentence with an address in it is a message, not a table. */
	if (2 * (survey->keys[0] + survey->lone_keys) <= lines)
		return !has_header && survey->rows < 2;
	for (int i = 1; i < survey->width; i++)
		if (10 * survey->keys[i] >= 9 * lines)
			return false;
	return true;
}

static int find_levels(const struct survey *survey, const struct layout *layout)
{
	const int column = layout->roles[0] == ROLE_START ? 2 : 1;
	const struct text title = row_cell(&layout->header.titles, column);

	if (!survey->keys[0] ||
	    (column == 1 &&
	     !text_find(survey->sample->lines[survey->first], '-')) ||
	    !survey->levels[column] ||
	    survey->levels[column] < survey->filled[column] ||
	    !(text_is_empty(title) || text_is(title, "level")))
		return NO_COLUMN;
	return column;
}

/* One item of "column": a column, or "START-END". */
static bool choose_item(struct layout *layout, const struct layout *found,
			struct text item)
{
	const int column = header_find(&layout->header, item);
	struct text first, last;
	int start, end;

	if (column != NO_COLUMN) {
		layout->roles[column] = found->roles[column] == ROLE_NETWORK ?
						ROLE_NETWORK :
						ROLE_KEY;
		return true;
	}
	text_split(item, "-", &first, &last);
	start = header_find(&layout->header, first);
	end = header_find(&layout->header, last);
	if (start == NO_COLUMN || end == NO_COLUMN || start == end)
		return false;
	join(layout, start, ROLE_START, end);
	return true;
}

static void choose_columns(struct scan *scan, struct layout *layout)
{
	struct text rest = text_of(scan->request->column), item;
	const struct layout found = *layout;

	for (int i = 0; i < MAX_COLUMNS; i++)
		layout->roles[i] = ROLE_IGNORED;
	while (!text_is_empty(rest)) {
		text_split(rest, ",", &item, &rest);
		if (!choose_item(layout, &found, item))
			header_fail(scan, &layout->header, item);
	}

	/* Naming both ends of a range means the range. */
	for (int i = 0; i < MAX_COLUMNS; i++)
		if (found.roles[i] == ROLE_START &&
		    layout->roles[i] == ROLE_KEY &&
		    layout->roles[found.partners[i]] == ROLE_KEY)
			join(layout, i, ROLE_START, found.partners[i]);
}

bool layout_find(struct scan *scan, const struct sample *sample,
		 struct layout *layout)
{
	struct survey survey;
	bool paired;

	if (!survey_sample(sample, &survey))
		return false;
	memset(layout->partners, 0, sizeof(layout->partners));
	layout->separator = survey.separator;
	layout->first_line = sample->numbers[survey.first];
	layout->chosen = *scan->request->column;
	layout->narrowest = survey.narrowest;
	layout->header_line = find_header(&survey, &layout->header);
	assign_roles(&survey, layout);
	paired = find_partners(&survey, layout);
	layout->level_column = find_levels(&survey, layout);
	if (!paired && !layout->chosen && !scan->only.count &&
	    (layout->level_column == NO_COLUMN || survey.lone_keys) &&
	    is_plain(&survey, layout->header_line))
		return false;
	if (layout->chosen)
		choose_columns(scan, layout);
	header_bind(scan, &layout->header);
	return true;
}
