// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/plain.h"

#include "lists/formats/key.h"
#include "lists/formats/row.h"
#include "lists/formats/titles.h"
#include "lists/formats/verdict.h"

#define LONGEST_JOINT 16
#define TWO_KEYS "two keys or a range? Join a range with '-'"

static bool is_url(struct text key)
{
	struct text scheme, rest;

	return text_split(key, "://", &scheme, &rest);
}

/* Two keys or one range? Either guess could be badly wrong. */
static bool is_bare_range(const struct range *first, struct text rest)
{
	struct range last;

	return !(first->first[first->family - 1] & 0xff) &&
	       !key_parse(rest, &last) && bounds_a_block(first, &last) &&
	       (last.last[last.family - 1] & 0xff) == 0xff;
}

/* Unlike starts_with_key(), this does not look at all of a long line. */
static bool is_key_next(struct text rest)
{
	struct range range;
	struct text key;

	return !key_take(&rest, &key, &range);
}

/* As in "A -> B", which could also be a source and its victim. Not "A (B)". */
static bool is_joined_to_key(struct text rest)
{
	struct text after = rest;
	const struct text joint = take_token(&after);

	if (text_is_empty(joint) || is_digit(*joint.start) ||
	    strchr("([", *joint.start) || is_key_next(rest))
		return false;
	if (text_is_one_of(joint, WORDS("through", "thru", "until", "till",
					"bis", "and", "or")))
		return is_key_next(after);
	rest.start = joint.start;
	while (!text_is_empty(rest) &&
	       rest.start - joint.start < LONGEST_JOINT &&
	       !is_letter(*rest.start) && !is_digit(*rest.start)) {
		rest.start++;
		if (is_key_next(rest))
			return true;
	}
	return false;
}

static bool is_cell_next(struct text rest)
{
	return !text_starts(rest, " ") || text_starts(text_trim(rest), "|");
}

/* By its first word. Among friends, "block of the office" is only a label. */
static bool is_opposed(const struct scan *scan, struct text label)
{
	enum standing standing = STANDS_ALONE;
	struct text word;

	label = text_trim(label);
	text_take(&label, "-");
	word = take_token(&label);
	if (!text_is_empty(label))
		standing = is_cell_next(label) ? STANDS_IN_CELL :
						 STANDS_IN_PHRASE;
	return (standing != STANDS_IN_PHRASE || !scan->request->allowing) &&
	       verdict_opposes(scan, 0, NO_TEXT, word, standing);
}

/* In "192.0.2.1;allow", the semicolon is a spreadsheet's. */
static bool is_cell(struct text key, struct text comment)
{
	return comment.start == key.end && text_starts(comment, ";") &&
	       !text_starts(comment, "; ");
}

/* In a row of keys, the bad ones are reported and the good ones count. */
static void read_further_keys(struct scan *scan, struct text rest, bool urls,
			      struct text comment)
{
	for (size_t taken = 0; !text_is_empty(rest); taken++) {
		struct range range;
		struct text key;
		const char *problem = key_take(&rest, &key, &range);

		if (!problem && is_joined_to_key(rest)) {
			scan_reject(scan, TWO_KEYS,
				    (struct text){ key.start, rest.end });
			return;
		}
		if (!problem && (urls || !is_url(key)))
			scan_entry(scan, ENTRY_LISTED, &range, comment);
		else if (problem && resembles_address(key))
			scan_reject(scan, problem, key);
		else if (taken && text_find(rest, ',') == rest.start &&
			 resembles_domain(key))
			scan_reject(scan, "not an address", key);
		else
			return;
	}
}

void plain_line(struct scan *scan, struct text line)
{
	const struct text comment = cut_comment(&line);
	struct range range;
	struct text key;
	const char *problem = key_take(&line, &key, &range);

	if (text_is_empty(key))
		return;
	if (problem) {
		scan_reject(scan, problem, key);
	} else if (is_cell(key, comment) &&
		   is_opposed(scan, comment_body(comment))) {
		scan_reject(scan, verdict_cause(scan),
			    (struct text){ key.start, comment.end });
	} else if (text_is_empty(line)) {
		scan_entry(scan, ENTRY_LISTED, &range, comment);
	} else if (is_bare_range(&range, line) || is_joined_to_key(line)) {
		scan_reject(scan, TWO_KEYS,
			    (struct text){ key.start, line.end });
	} else if (is_opposed(scan, line)) {
		scan_reject(scan, verdict_cause(scan),
			    (struct text){ key.start, line.end });
	} else {
		scan_entry(scan, ENTRY_LISTED, &range,
			   text_is_empty(comment) ? line : comment);
		read_further_keys(scan, line, is_url(key), comment);
	}
}

/* The number of the header's line, or 0. A header alone is an empty list. */
static uint64_t find_header(const struct sample *sample)
{
	size_t first = 0;

	while (first < sample->count && !starts_with_key(sample->lines[first]))
		first++;
	if (!first || !is_address_header(sample->lines[first - 1]))
		return 0;

	/* Not the error message "Sorry, invalid IP". */
	if (first == sample->count &&
	    (first > 1 || (text_find(sample->lines[0], ' ') &&
			   !has_cells(sample->lines[0]))))
		return 0;
	return sample->numbers[first - 1];
}

const char *plain_read(struct scan *scan, const struct sample *sample)
{
	const uint64_t header = find_header(sample);
	struct text line;

	format_lacks_fields(scan);
	while (scan_line(scan, &line)) {
		struct text rest = line;

		if (scan->line > header || resembles_address(take_token(&rest)))
			plain_line(scan, line);
		plain_quickly(scan);
	}
	return "plain";
}
