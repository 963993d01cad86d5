/* SPDX-License-Identifier: GPL-2.0 */
/* The reading of one list, as the formats see it: lines in, findings out. */
#ifndef LISTS_SCAN_H
#define LISTS_SCAN_H

#include "lists/collect.h"
#include "lists/input.h"
#include "lists/only.h"

enum entry_kind {
	ENTRY_LISTED,
	ENTRY_EXCEPTED,
	ENTRY_DENIED, /* listed, but never for a set that allows */
	ENTRY_ALLOWED, /* listed for a set that allows, otherwise excepted */
	ENTRY_UNUSED, /* well-formed, and not meant for us */
};

/* What decides whether one file is a list at all. */
struct tally {
	uint64_t good;
	uint64_t rejected;
	uint64_t domains; /* among the rejected */
	uint64_t as_numbers;
	uint64_t last_rejected; /* its line */
	char first_rejected[READER_TEXT_SIZE / 2];
};

struct scan {
	const struct wire_read *request;
	struct only only;
	struct reader_report report;
	struct collector collector;
	struct keys exceptions;
	struct keys held; /* entries that wait for their file's exceptions */
	bool holding;
	uint64_t allowance; /* bytes */
	uint64_t unpicked; /* records that "only" left out */
	uint32_t source;
	uint32_t hits_sent;

	/* The file at hand. */
	char name[READER_TEXT_SIZE / 2];
	struct input input;
	struct buffer joined;
	struct tally tally;
	uint64_t line;
};

static inline bool scan_failed(const struct scan *scan)
{
	return *scan->report.error;
}

/* The next line that is neither blank nor a comment, until the list fails. */
bool scan_line(struct scan *scan, struct text *line);

/* The same, joined with the lines that a final backslash continues it on. */
bool scan_continued_line(struct scan *scan, struct text *line);

void scan_entry(struct scan *scan, enum entry_kind kind,
		const struct range *range, struct text comment);
void scan_name(struct scan *scan, struct text name, struct text comment);

/* Counts a well-formed record that holds nothing for us. */
void scan_skip(struct scan *scan);

/* Whether a record that meets the conditions @met is wanted; counts it if not. */
bool scan_picks(struct scan *scan, unsigned int met);

/* Reports the line, once, quoting the @text in it that is wrong. */
void scan_reject(struct scan *scan, const char *cause, struct text text);

/* These fail the list; the first failure stands. All is escaped for you. */
void scan_fail(struct scan *scan, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void scan_not_a_list(struct scan *scan, const char *looks_like);
void scan_check(struct scan *scan, int err);

/* Fails a file whose lines are mostly bad. */
void scan_judge(struct scan *scan);

#endif
