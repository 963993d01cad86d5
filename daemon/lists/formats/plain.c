// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/plain.h"

#include "lists/formats/key.h"
#include "lists/formats/titles.h"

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

/* In a row of keys, the bad ones are reported and the good ones count. */
static void read_further_keys(struct scan *scan, struct text rest, bool urls,
			      struct text comment)
{
	for (size_t taken = 0; !text_is_empty(rest); taken++) {
		struct range range;
		struct text key;
		const char *problem = key_take(&rest, &key, &range);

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
	} else if (text_is_empty(line)) {
		scan_entry(scan, ENTRY_LISTED, &range, comment);
	} else if (is_bare_range(&range, line)) {
		scan_reject(scan, "two keys or a range? Join a range with '-'",
			    (struct text){ key.start, line.end });
	} else {
		scan_entry(scan, ENTRY_LISTED, &range,
			   text_is_empty(comment) ? line : comment);
		read_further_keys(scan, line, is_url(key), comment);
	}
}

/* Such as the error message "Sorry, invalid IP". */
static bool is_prose(struct text line)
{
	const char *comma = text_find(line, ',');

	return text_find(line, ' ') && !text_find(line, '\t') &&
	       (!comma || text_starts((struct text){ comma, line.end }, ", "));
}

/* The number of the header's line, or 0. A header alone is an empty list. */
static uint64_t find_header(const struct sample *sample)
{
	size_t first = 0;

	while (first < sample->count && !starts_with_key(sample->lines[first]))
		first++;
	if (!first || !is_address_header(sample->lines[first - 1]))
		return 0;

	if (first == sample->count && (first > 1 || is_prose(sample->lines[0])))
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
