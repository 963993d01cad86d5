// SPDX-License-Identifier: GPL-2.0
#include "lists/scan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "keys/escape.h"
#include "keys/ranges.h"
#include "lib/name.h"
#include "lists/formats/key.h"

#define QUOTE_SIZE 100
#define MANY_HELD_BYTES (1 << 20)

/* Short lines would take long to reach the limit in bytes. */
#define MAX_RULES_OR_NAMES 25000000
#define TOO_MANY "longer than the limit of 25 million "

/* With this many bad lines, and hardly a good one, there is no need to go on. */
#define HOPELESS_LINES 100000
#define HOPELESS_RATIO 10

void scan_fail(struct scan *scan, const char *format, ...)
{
	char message[2 * READER_TEXT_SIZE];
	va_list arguments;
	int used = 0;

	if (scan_failed(scan))
		return;
	if (*scan->name)
		used = snprintf(message, sizeof(message), "%s: ", scan->name);
	va_start(arguments, format);
	vsnprintf(message + used, sizeof(message) - used, format, arguments);
	va_end(arguments);
	escape_text(scan->report.error, sizeof(scan->report.error), message,
		    strlen(message));
}

void scan_not_a_list(struct scan *scan, const char *looks_like)
{
	scan_fail(scan, "not a list of %s: it looks like %s",
		  scan->request->names ? "names" : "addresses", looks_like);
}

void scan_check(struct scan *scan, int err)
{
	if (err)
		scan_fail(scan, "out of memory");
}

bool scan_line(struct scan *scan, struct text *line)
{
	const bool taken = !scan_failed(scan) && input_line(&scan->input, line);

	scan->line = scan->input.lines.number;
	return taken;
}

bool scan_continued_line(struct scan *scan, struct text *line)
{
	struct buffer *joined = &scan->joined;
	bool continued;

	if (!scan_line(scan, line))
		return false;
	if (line->end[-1] != '\\')
		return true;
	joined->size = 0;
	do {
		continued = line->end[-1] == '\\';
		if (joined->size > INPUT_MAX_LINE)
			scan_fail(scan, INPUT_LINE_TOO_LONG);
		scan_check(scan, buffer_append(joined, line->start,
					       text_length(*line) - continued));
		scan_check(scan, buffer_append(joined, " ", 1));
	} while (continued && !scan_failed(scan) &&
		 input_line(&scan->input, line));
	*line = (struct text){ joined->data, buffer_end(joined) };
	return !scan_failed(scan);
}

static void report_hit(struct scan *scan, const char *entry, bool is_exception,
		       struct text comment)
{
	struct reader_hit hit = { .line = scan->line,
				  .source = scan->source,
				  .is_exception = is_exception };
	char spaced[sizeof(hit.comment)];
	size_t length = 0;

	/* The last place is kept for an exception, which decides the matter. */
	scan->report.hits++;
	if (scan->hits_sent + !is_exception >= READER_MAX_HITS)
		return;
	comment = comment_body(comment);
	for (; length < sizeof(spaced) && !text_is_empty(comment);
	     comment.start++)
		spaced[length++] = *comment.start == '\t' ? ' ' :
							    *comment.start;
	escape_text(hit.entry, sizeof(hit.entry), entry, strlen(entry));
	escape_text(hit.comment, sizeof(hit.comment), spaced, length);
	scan->collector.send(WIRE_HIT, &hit, sizeof(hit));
	scan->hits_sent++;
}

/* Merging before growing keeps repeats from filling the memory. */
static void hold(struct scan *scan, struct keys *keys,
		 const struct range *range)
{
	struct buffer *ranges = range->family == FAMILY_IPV4 ? &keys->v4 :
							       &keys->v6;

	if (ranges->size >= MANY_HELD_BYTES &&
	    ranges->capacity - ranges->size < sizeof(*range))
		scan_check(scan, ranges_merge(ranges, range->family) ||
					 buffer_reserve(ranges, ranges->size));
	scan_check(scan, keys_add_range(keys, range));
}

static void take_range(struct scan *scan, const struct range *range,
		       bool is_exception, struct text comment)
{
	char text[RANGE_TEXT_SIZE];

	if (is_exception)
		scan->report.exceptions++;
	else
		scan->report.entries++;

	if (scan->request->find) {
		if (!range_overlaps(range, &scan->request->find_range))
			return;
		range_format(range, text);
		report_hit(scan, text, is_exception, comment);
	} else if (is_exception) {
		hold(scan, &scan->exceptions, range);
	} else if (scan->holding) {
		hold(scan, &scan->held, range);
	} else {
		scan_check(scan, collect_range(&scan->collector, range));
	}
}

void scan_entry(struct scan *scan, enum entry_kind kind,
		const struct range *range, struct text comment)
{
	const bool allowing = scan->request->allowing;

	scan->tally.good++;

	/* "allow 0.0.0.0/0" is "allow all", which closes a list of denials. */
	if (kind == (allowing ? ENTRY_DENIED : ENTRY_ALLOWED) &&
	    !range_prefix_length(range))
		return;
	if (kind != ENTRY_LISTED && scan->tally.good > MAX_RULES_OR_NAMES)
		scan_fail(scan, TOO_MANY "rules");
	else if (kind == ENTRY_DENIED && allowing)
		scan_fail(
			scan,
			"line %" PRIu64
			" is a deny rule, and deny rules never feed a set that allows",
			scan->line);
	else if (kind != ENTRY_UNUSED)
		take_range(scan, range,
			   kind == ENTRY_EXCEPTED ||
				   (kind == ENTRY_ALLOWED && !allowing),
			   comment);
}

static bool has_control(const char *name, size_t length)
{
	bool found = false;

	for (size_t i = 0; i < length; i++)
		found |= (unsigned char)name[i] < ' ';
	return found;
}

void scan_name(struct scan *scan, struct text text, struct text comment)
{
	char name[NAME_SIZE];
	const int length = name_normalise(text.start, text_length(text), name);

	if (length == -ENAMETOOLONG) {
		scan_reject(scan, "the name is longer than 256 bytes", text);
	} else if (length == -EINVAL) {
		scan_reject(scan, "the name is empty", text);
	} else if (length < 0) {
		scan_reject(scan, "the name is not UTF-8", text);
	} else if (has_control(name, length)) {
		scan_reject(scan, "the name holds a control character", text);
	} else if (scan->tally.good >= MAX_RULES_OR_NAMES &&
		   !scan->request->unsorted && !scan->request->find) {
		scan_fail(scan, TOO_MANY "names; a bloom set takes more");
	} else {
		scan->tally.good++;
		scan->report.entries++;
		if (!scan->request->find)
			scan_check(scan, collect_name(&scan->collector, name,
						      length));
		else if (!strcmp(name, scan->request->find_name))
			report_hit(scan, name, false, comment);
	}
}

void scan_skip(struct scan *scan)
{
	scan->tally.good++;
}

bool scan_picks(struct scan *scan, unsigned int met)
{
	if (met == scan->only.all)
		return true;
	scan->unpicked++;
	scan_skip(scan);
	return false;
}

static void note_rejected(struct scan *scan, const char *cause,
			  struct text text)
{
	const uint64_t index = scan->report.rejected;
	struct tally *tally = &scan->tally;
	char quote[QUOTE_SIZE];

	if (tally->rejected && index >= READER_MAX_REJECTS)
		return;
	escape_text(quote, sizeof(quote), text.start, text_length(text));
	if (!tally->rejected)
		snprintf(tally->first_rejected, sizeof(tally->first_rejected),
			 "line %" PRIu64 ": %s: '%s'", scan->line, cause,
			 quote);
	if (index < READER_MAX_REJECTS)
		snprintf(scan->report.rejects[index], READER_TEXT_SIZE,
			 "%s:%" PRIu64 ": %s: '%s'", scan->name, scan->line,
			 cause, quote);
}

void scan_reject(struct scan *scan, const char *cause, struct text text)
{
	struct tally *tally = &scan->tally;
	const bool is_domain = !scan->request->names && resembles_domain(text);

	if (tally->rejected && tally->last_rejected == scan->line)
		return;
	note_rejected(scan, is_domain ? "host names are never resolved" : cause,
		      text);
	scan->report.rejected++;
	tally->rejected++;
	tally->last_rejected = scan->line;
	tally->domains += is_domain;
	tally->as_numbers += resembles_as_number(text);
	if (tally->rejected >= HOPELESS_LINES &&
	    tally->rejected / HOPELESS_RATIO > tally->good)
		scan_judge(scan);
}

void scan_judge(struct scan *scan)
{
	const struct tally *tally = &scan->tally;
	char looks_like[READER_TEXT_SIZE];

	if (tally->rejected <= tally->good)
		return;
	if (2 * tally->domains > tally->rejected)
		snprintf(looks_like, sizeof(looks_like),
			 "domain names or URLs (%s)", tally->first_rejected);
	else if (2 * tally->as_numbers > tally->rejected)
		snprintf(looks_like, sizeof(looks_like), "AS numbers (%s)",
			 tally->first_rejected);
	else
		snprintf(looks_like, sizeof(looks_like),
			 "other text, with mostly bad lines (%" PRIu64
			 " of them; %s)",
			 tally->rejected, tally->first_rejected);
	scan_not_a_list(scan, looks_like);
}
