// SPDX-License-Identifier: GPL-2.0
#include "lists/list.h"

#include <stdio.h>

#include "lists/formats/format.h"

void list_begin(struct scan *scan, const struct wire_read *request,
		send_fn *send)
{
	*scan = (struct scan){
		.request = request,
		.collector = { .send = send, .unsorted = request->unsorted },
		.allowance = READER_MAX_BYTES,
	};
	if (!only_parse(&scan->only, request->only))
		scan_fail(
			scan,
			"cannot understand 'only = %s': write FIELD=VALUE,VALUE",
			request->only);
}

static void note_format(struct reader_report *report, const char *name)
{
	struct text known = text_of(report->format), one;
	const size_t used = text_length(known);

	while (!text_is_empty(known)) {
		text_split(known, ", ", &one, &known);
		if (text_is(one, name))
			return;
	}
	snprintf(report->format + used, sizeof(report->format) - used, "%s%s",
		 used ? ", " : "", name);
}

static bool files_stand_alone(const struct scan *scan)
{
	return scan->request->separate || scan->request->unsorted;
}

static void read_member(struct scan *scan, struct unpack *unpack)
{
	struct sample sample;
	const struct format *format;

	scan->tally = (struct tally){ 0 };
	input_open(&scan->input, unpack);
	format = format_choose(scan, &sample);
	if (format) {
		scan->holding = format->has_exceptions &&
				files_stand_alone(scan);
		note_format(&scan->report, format->read(scan, &sample));
	}

	/* Damage explains whatever else was wrong with the file. */
	if (unpack->error)
		*scan->report.error = '\0';
	else
		scan_judge(scan);
	input_close(&scan->input);
}

static int collect_all(struct collector *collector, const struct keys *keys)
{
	struct range range;

	for (size_t i = 0; i < keys_range_count(keys); i++) {
		keys_range_at(keys, i, &range);
		if (collect_range(collector, &range))
			return -ENOMEM;
	}
	return 0;
}

/* Keeps a file's exceptions from reaching any other file's entries. */
static int release_held(struct scan *scan)
{
	struct keys left = { 0 };
	int err = 0;

	if (keys_range_count(&scan->exceptions)) {
		if (keys_merge(&scan->held) || keys_merge(&scan->exceptions) ||
		    keys_subtract(&scan->held, &scan->exceptions, &left))
			err = -ENOMEM;
		keys_free(&scan->held);
		scan->held = left;
	}
	if (!err)
		err = collect_all(&scan->collector, &scan->held);
	keys_free(&scan->held);
	keys_free(&scan->exceptions);
	return err;
}

static void set_name(struct scan *scan, const char *name, const char *member)
{
	if (member)
		snprintf(scan->name, sizeof(scan->name), "%s (%s)", name,
			 member);
	else
		snprintf(scan->name, sizeof(scan->name), "%s", name);
}

void list_read(struct scan *scan, int file, const char *name)
{
	struct unpack unpack;

	unpack_open(&unpack, file, scan->allowance, scan->request->unsorted);
	while (!scan_failed(scan) && unpack_next(&unpack)) {
		set_name(scan, name, unpack.member);
		read_member(scan, &unpack);
	}
	set_name(scan, name, NULL);
	if (unpack.error)
		scan_fail(scan, "%s", unpack.error);
	if (files_stand_alone(scan))
		scan_check(scan, release_held(scan));
	else
		scan->allowance = unpack.allowance;
	unpack_close(&unpack);
	scan->source++;
}

void list_end(struct scan *scan)
{
	struct reader_report *report = &scan->report;

	if (scan->source > 1)
		*scan->name = '\0';
	if (scan->unpicked && !report->entries && !report->exceptions)
		scan_fail(
			scan,
			"no record matches 'only = %s'; check the spelling of FIELD=VALUE,VALUE",
			scan->request->only);
	if (!scan_failed(scan))
		scan_check(scan, keys_merge(&scan->exceptions));
	if (!scan_failed(scan))
		scan_check(scan,
			   collect_finish(&scan->collector, &scan->exceptions));
	if (!*report->format)
		note_format(report, "empty");
	collect_free(&scan->collector);
	keys_free(&scan->exceptions);
	keys_free(&scan->held);
	buffer_free(&scan->joined);
}
