// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "lists/formats/format.h"

/* The parser keeps an unfinished value, and scans it again with each window. */
#define MAX_VALUE_BYTES (4 << 20)

struct parser {
	struct json_walk walk;
	yajl_handle handle;
	struct text chunk;
	const char
		*counted; /* newlines in @chunk before this are in the line */
	size_t silent_bytes; /* since the parser last reported anything */
};

bool starts_json(struct text text)
{
	const bool array = text_take(&text, "[");
	const char *digits;

	if (!array && !text_take(&text, "{"))
		return false;
	text = text_trim(text);
	for (digits = text.start;
	     array && text.start < text.end && is_digit(*text.start);)
		text.start++;
	if (text_is_empty(text))
		return true;
	if (text.start > digits)
		return *text.start == ',';
	return *text.start && strchr(array ? "\"{[]" : "\"}", *text.start);
}

static void count_lines_to(struct parser *parser, const char *position)
{
	if (position <= parser->counted || position > parser->chunk.end)
		return;
	parser->walk.scan->line +=
		text_count((struct text){ parser->counted, position }, '\n');
	parser->counted = position;
}

static struct json_walk *arrive(void *context)
{
	struct parser *parser = context;

	count_lines_to(parser, parser->chunk.start +
				       yajl_get_bytes_consumed(parser->handle));
	parser->silent_bytes = 0;
	return &parser->walk;
}

static int proceed(const void *context)
{
	const struct parser *parser = context;

	return !scan_failed(parser->walk.scan);
}

static struct text text_at(const void *start, size_t length)
{
	return (struct text){ start, (const char *)start + length };
}

static int on_null(void *context)
{
	walk_value(arrive(context), NO_TEXT, false);
	return proceed(context);
}

static int on_boolean(void *context, int value)
{
	walk_value(arrive(context), text_of(value ? "true" : "false"), false);
	return proceed(context);
}

static int on_number(void *context, const char *text, size_t length)
{
	walk_value(arrive(context), text_at(text, length), false);
	return proceed(context);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
	walk_value(arrive(context), text_trim(text_at(text, length)), true);
	return proceed(context);
}

static int on_field(void *context, const unsigned char *text, size_t length)
{
	walk_field(arrive(context), text_at(text, length));
	return proceed(context);
}

static int on_object(void *context)
{
	walk_open(arrive(context), true);
	return proceed(context);
}

static int on_array(void *context)
{
	walk_open(arrive(context), false);
	return proceed(context);
}

static int on_close(void *context)
{
	walk_close(arrive(context));
	return proceed(context);
}

static bool start(struct parser *parser)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_start_map = on_object,
		.yajl_map_key = on_field,
		.yajl_end_map = on_close,
		.yajl_start_array = on_array,
		.yajl_end_array = on_close,
	};

	parser->handle = yajl_alloc(&callbacks, NULL, parser);
	scan_check(parser->walk.scan, !parser->handle);
	return parser->handle &&
	       yajl_config(parser->handle, yajl_allow_comments, 1) &&
	       yajl_config(parser->handle, yajl_allow_multiple_values, 1) &&
	       yajl_config(parser->handle, yajl_dont_validate_strings, 1);
}

static bool feed(struct parser *parser, struct text chunk)
{
	bool valid;

	parser->chunk = chunk;
	parser->counted = chunk.start;
	parser->silent_bytes += text_length(chunk);
	valid = yajl_parse(parser->handle, (const unsigned char *)chunk.start,
			   text_length(chunk)) == yajl_status_ok;
	if (valid)
		count_lines_to(parser, chunk.end);
	else
		arrive(parser);
	parser->chunk.end = parser->counted;
	return valid;
}

static bool complete(struct parser *parser)
{
	return yajl_complete_parse(parser->handle) == yajl_status_ok &&
	       !parser->walk.depth;
}

static void read_lines(struct parser *parser)
{
	struct json_walk *walk = &parser->walk;

	while (scan_line(walk->scan, &walk->line) && start(parser)) {
		const bool whole = feed(parser, walk->line) && complete(parser);

		yajl_free(parser->handle);
		walk_finish(walk, whole);
		if (!whole)
			scan_reject(walk->scan, "not valid JSON", walk->line);
	}
}

static void read_document(struct parser *parser, const struct sample *sample)
{
	struct scan *scan = parser->walk.scan;
	struct text *rest = &scan->input.lines.rest;

	rest->start = sample->text.start;
	scan->line = sample->numbers[0];
	if (!start(parser))
		return;
	do {
		if (!feed(parser, *rest))
			scan_fail(scan, "not valid JSON, on line %" PRIu64,
				  scan->line);
		if (parser->silent_bytes > MAX_VALUE_BYTES)
			scan_fail(
				scan,
				"a JSON value is longer than the limit of 4 MiB");
		rest->start = rest->end;
	} while (!scan_failed(scan) && input_fill(&scan->input));
	if (!scan_failed(scan) && !complete(parser))
		scan_fail(scan, "cut short: its JSON does not end");
	yajl_free(parser->handle);
	walk_finish(&parser->walk, !scan_failed(scan));
}

static bool is_json_lines(const struct sample *sample)
{
	const struct text first = text_trim(sample->lines[0]);

	return sample->count > 1 && *first.start == '{' &&
	       first.end[-1] == '}' &&
	       text_count(first, '{') == text_count(first, '}');
}

/* An answer such as {"data": []} is a list that happens to be empty. */
static void check_content(const struct json_walk *walk)
{
	struct scan *scan = walk->scan;

	if (walk->keys || scan->tally.rejected ||
	    (walk->saw_empty_array && !walk->saw_elements))
		return;
	if (*scan->request->column)
		scan_fail(scan, "no field '%s' in its JSON holds a key",
			  scan->request->column);
	else if (walk->saw_as_number)
		scan_not_a_list(scan, "AS numbers, in JSON");
	else
		scan_not_a_list(scan, "JSON that holds none");
}

static const char *json_read(struct scan *scan, const struct sample *sample)
{
	struct parser *parser = calloc(1, sizeof(*parser));
	const bool lines = is_json_lines(sample);

	scan_check(scan, !parser);
	if (!parser)
		return "json";
	parser->walk.scan = scan;
	parser->walk.line = NO_TEXT;
	parser->walk.frames[0].container = JSON_ARRAY;
	if (lines)
		read_lines(parser);
	else
		read_document(parser, sample);
	check_content(&parser->walk);
	buffer_free(&parser->walk.pending);
	buffer_free(&parser->walk.pending_names);
	free(parser);
	return lines ? "json-lines" : "json";
}

const struct format format_json = {
	.read = json_read,
	.has_fields = true,
};
