// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/survey.h"

#include "keys/number.h"
#include "lists/formats/key.h"

/* Smaller numbers are counts, ports or AS numbers, or lie in 0.0.0.0/8. */
#define FIRST_PUBLIC_ADDRESS (1U << 24)

static bool parse_integer(struct text text, struct number *number)
{
	uint32_t words[FAMILY_IPV6] = { 0 };

	for (const char *at = text.start; at < text.end; at++) {
		uint64_t carry = *at - '0';

		for (int i = FAMILY_IPV6 - 1; i >= 0; i--, carry >>= 32) {
			carry += 10 * (uint64_t)words[i];
			words[i] = (uint32_t)carry;
		}
		if (carry)
			return false;
	}
	*number = number_load(words, FAMILY_IPV6);
	return true;
}

const char *range_from_cells(struct text first, struct text last,
			     struct range *range)
{
	struct span span;

	if (!text_is_number(first) || !text_is_number(last))
		return key_from_ends(first, last, range);
	if (!parse_integer(first, &span.first) ||
	    !parse_integer(last, &span.last))
		return "too large for an address";
	if (number_less(span.last, span.first))
		return "the range is reversed";
	range_set(range,
		  number_less(number_ones(32), span.last) ? FAMILY_IPV6 :
							    FAMILY_IPV4,
		  span);
	range_unmap(range);
	return NULL;
}

static bool is_block(const struct range *range)
{
	struct range first = *range, last = *range;

	memcpy(first.last, range->first, sizeof(first.last));
	memcpy(last.first, range->last, sizeof(last.first));
	return bounds_a_block(&first, &last);
}

/* Country databases write a block's ends as integers, in the first columns. */
static bool starts_with_integers(const struct row *row)
{
	struct range range;

	return row->count >= 2 && text_is_number(row->cells[0]) &&
	       !range_from_cells(row->cells[0], row->cells[1], &range) &&
	       is_block(&range) && !range_is_address(&range) &&
	       (range.family == FAMILY_IPV6 ||
		range.last[0] >= FIRST_PUBLIC_ADDRESS - 1);
}

/* Marks the row's keys in @is_key, and returns whether it has any. */
static bool find_keys(const struct row *row, bool is_key[MAX_COLUMNS])
{
	struct range range;
	bool any = false;

	for (int i = 0; i < row->count; i++) {
		is_key[i] = !key_parse(row->cells[i], &range);
		any |= is_key[i];
	}
	if (any || !starts_with_integers(row))
		return any;
	is_key[0] = is_key[1] = true;
	return true;
}

/* "192.0.2.0/24 ; SBL1" is a key with a comment, not two cells. */
static bool is_commented_key(const struct row *row, struct text line)
{
	const char *mark = text_find(line, ';');
	struct range range;

	return row->count == 2 && mark && mark > line.start &&
	       is_blank(mark[-1]) && !key_parse(row->cells[0], &range);
}

static void count_row(struct survey *survey, const struct row *row,
		      const bool is_key[MAX_COLUMNS])
{
	bool labels = false;

	for (int i = 0; i < row->count; i++) {
		const struct text cell = row->cells[i];
		const bool is_filled = !text_is_empty(cell);

		survey->keys[i] += is_key[i];
		survey->filled[i] += is_filled;
		survey->levels[i] += text_number(cell) >= 0 &&
				     text_number(cell) <= EMULE_MAX_LEVEL;
		labels |= is_filled && (!is_key[i] || text_is_number(cell)) &&
			  !resembles_address(cell);
	}
	survey->keys_only += !labels;
	if (!survey->rows++ || row->count < survey->narrowest)
		survey->narrowest = row->count;
	if (row->count > survey->width)
		survey->width = row->count;
}

static void survey_with(const struct sample *sample, char separator,
			struct survey *survey)
{
	bool is_key[MAX_COLUMNS];
	struct row row;

	*survey = (struct survey){ .sample = sample, .separator = separator };
	for (size_t i = 0; i < sample->count; i++) {
		const struct text line = sample->lines[i];

		row_split(&row, line, separator);
		if (!find_keys(&row, is_key))
			continue;
		if (!survey->rows && !survey->lone_keys)
			survey->first = i;
		if (row.count == 1 ||
		    (!is_key[0] && starts_with_key(row.cells[0])) ||
		    (separator == ';' && is_commented_key(&row, line)))
			survey->lone_keys++;
		else
			count_row(survey, &row, is_key);
	}
}

static bool holds_separator(const struct sample *sample, char separator)
{
	for (size_t i = 0; i < sample->count; i++)
		if (text_find(sample->lines[i], separator))
			return true;
	return false;
}

bool survey_sample(const struct sample *sample, struct survey *survey)
{
	struct survey other;

	*survey = (struct survey){ 0 };
	for (const char *separator = SEPARATORS; *separator; separator++) {
		if (!holds_separator(sample, *separator))
			continue;
		survey_with(sample, *separator, &other);

		/* Blanks also split the rows that tabs and ", " do. */
		if (other.rows > (*separator == ' ' ? 2 : 1) * survey->rows)
			*survey = other;
	}
	return survey->rows;
}

static void count_range(struct pairing *pairing, const struct range *range,
			struct span *previous)
{
	const struct span span = span_of(range);
	const struct number width = number_minus(span.last, span.first);

	pairing->ordered++;
	pairing->ascending += number_less(previous->last, span.first);
	if (width.high || width.low > 1) {
		pairing->wide++;
		pairing->blocks +=
			is_block(range) ||
			number_equal(number_next(previous->last), span.first);
		pairing->near += !width.high && width.low < SMALL_RANGE;
	}
	*previous = span;
}

struct pairing survey_pair(const struct survey *survey, int left, int right)
{
	struct pairing pairing = { 0 };
	struct span previous = { 0 };
	struct range range;
	struct row row;

	for (size_t i = survey->first; i < survey->sample->count; i++) {
		struct text first, second;

		row_split(&row, survey->sample->lines[i], survey->separator);
		first = row_cell(&row, left);
		second = row_cell(&row, right);
		if (text_is_empty(first) || text_is_empty(second))
			continue;
		pairing.rows++;
		if (!range_from_cells(first, second, &range))
			count_range(&pairing, &range, &previous);
		if (!key_from_extent(first, second, &range)) {
			pairing.extents++;
			pairing.netmasks += text_starts(second, "255.");
		}
	}
	return pairing;
}
