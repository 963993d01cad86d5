// SPDX-License-Identifier: GPL-2.0
/* Finds the keys in JSON of any shape, wherever they stand. */
#include <stddef.h>
#include <stdio.h>

#include "lists/formats/key.h"
#include "lists/formats/titles.h"
#include "lists/formats/verdict.h"
#include "lists/formats/walk.h"

/* Whether "column" names the field at hand, as FIELD or PARENT.FIELD. */
static bool is_chosen(struct json_walk *walk)
{
	const struct text field = name_text(&record_of(walk)->field);
	struct text rest = text_of(walk->scan->request->column), item;

	while (!text_is_empty(rest)) {
		struct text parent, child;

		text_split(rest, ",", &item, &rest);
		item = text_trim(item);
		if (text_equal(item, field) ||
		    text_equal(item, parent_field(walk)) ||
		    (text_split(item, ".", &parent, &child) &&
		     text_equal(parent, parent_field(walk)) &&
		     text_equal(child, field)))
			return true;
	}
	return false;
}

static bool is_key_field(const struct json_walk *walk, struct text field)
{
	for (unsigned int i = 0; i < walk->key_field_count; i++)
		if (text_equal(name_text(&walk->key_fields[i]), field))
			return true;
	return text_is_empty(field);
}

/* Versions such as 1.2.3 are common in JSON, and are not broken addresses. */
static bool was_meant_as_key(const struct json_walk *walk, struct text field,
			     struct text value)
{
	return !text_is_empty(value) &&
	       (is_key_field(walk, field) ||
		text_is_one_of(field, WORDS("ip", "cidr", "ipAddress",
					    "ip_address")) ||
		(resembles_address(value) && text_count(value, '.') != 2));
}

/* Outside the list's records, a URL says where the list came from. */
static bool is_label(struct json_walk *walk, struct text field,
		     struct text value)
{
	return !*walk->scan->request->column &&
	       (is_label_title(field) || text_is(field, "name") ||
		(top(walk)->container == JSON_OBJECT && !top(walk)->in_record &&
		 text_starts(value, "http")));
}

static bool take_address(struct json_walk *walk, struct text value)
{
	struct json_frame *record = record_of(walk);
	const struct text field = name_text(&record->field);
	struct range range;
	const char *problem = key_parse(value, &range);

	if (problem && !was_meant_as_key(walk, field, value))
		return false;
	if (!is_key_field(walk, field) && is_label(walk, field, value)) {
		if (!problem)
			record->label = record->field;
		return false;
	}
	if (problem) {
		scan_reject(walk->scan, problem, value);
		record->broken |= is_start_title(field) || is_end_title(field);
		return false;
	}
	if (!is_key_field(walk, field) &&
	    walk->key_field_count < JSON_KEY_FIELDS)
		walk->key_fields[walk->key_field_count++] = record->field;
	record_add(walk, &range, value);
	return true;
}

/*
 * Of a list's own elements each is a name, and of a record its username, or
 * else its first string.
 */
static bool take_name(struct json_walk *walk, struct text value, bool is_string)
{
	const bool in_array = top(walk)->container == JSON_ARRAY;
	const struct pending key = { .name = walk->pending_names.size,
				     .name_length = text_length(value) };
	const bool in_record = top(walk)->in_record && !top(walk)[-1].in_record;
	const bool overrules = in_record && !in_array &&
			       !*walk->scan->request->column &&
			       is_username_title(name_text(&top(walk)->field));
	const bool starts_record =
		in_record && is_string &&
		walk->keys == top(walk)->keys_before &&
		!is_label_title(name_text(&top(walk)->field));

	if (text_is_empty(value) || (!is_string && !text_is_number(value)))
		return false;
	if (overrules)
		walk->pending.size = top(walk)->first_pending * sizeof(key);
	else if (!*walk->scan->request->column &&
		 !(in_array ? !top(walk)->in_record : starts_record))
		return false;
	if (buffer_append(&walk->pending_names, value.start, key.name_length))
		scan_check(walk->scan, -ENOMEM);
	else
		pending_add(walk, key);
	return true;
}

static void add_note(struct json_frame *record, struct text value)
{
	const size_t room = sizeof(record->notes) - record->notes_length;
	const int length = snprintf(record->notes + record->notes_length, room,
				    "%s%.*s=%.*s",
				    record->notes_length ? " " : "",
				    TEXT_ARGS(name_text(&record->field)),
				    TEXT_ARGS(value));

	if (length > 0 && (size_t)length < room)
		record->notes_length += length;
}

/* Servers send {"error": "...", "ip": "..."} with status 200, too. */
static void check_for_error(struct json_walk *walk)
{
	if (walk->depth && record_of(walk) == &walk->frames[1] &&
	    text_is_empty(walk->line) &&
	    text_is_one_of(name_text(&walk->frames[1].field),
			   WORDS("error", "errors")))
		scan_not_a_list(walk->scan, "an error message in JSON");
}

/* Its empty "data" would otherwise pass for an empty list. */
static void check_for_failure(struct json_walk *walk, struct text value)
{
	const struct text field = name_text(&top(walk)->field);

	if (walk->depth != 1 || !text_is_empty(walk->line))
		return;
	if (text_is_one_of(field, WORDS("success", "ok", "status")) &&
	    text_is_one_of(value, WORDS("false", "error", "fail", "failed")))
		scan_not_a_list(walk->scan, "an error message in JSON");
}

static void begin_value(struct json_walk *walk)
{
	struct json_frame *frame = top(walk);

	frame->values++;
	if (frame->container == JSON_ROW)
		frame->field.length = snprintf(frame->field.text,
					       JSON_NAME_SIZE, "%zu",
					       frame->values);
	if (frame->container == JSON_ARRAY && walk->depth)
		walk->saw_elements = true;
}

/* Returns those that name the field at hand. */
static unsigned int test_conditions(struct json_walk *walk, struct text value)
{
	const struct only *only = &walk->scan->only;
	struct json_frame *record = record_of(walk);
	const unsigned int naming =
		only_naming(only, name_text(&record->field));

	record->tested |= naming;
	record->met |= only_met(only, naming, value);
	return naming;
}

static bool is_extent(struct text field, struct text value)
{
	return (text_is_number(value) || text_starts(value, "255.") ||
		text_starts(value, "/")) &&
	       is_extent_title(field);
}

static bool take_key(struct json_walk *walk, struct text value, bool is_string)
{
	struct json_frame *record = record_of(walk);

	if (walk->scan->request->names)
		return walk->depth &&
		       (!*walk->scan->request->column || is_chosen(walk)) &&
		       take_name(walk, value, is_string);
	if (is_extent(name_text(&record->field), value)) {
		name_set(&record->extent, value);
		return true;
	}
	if (*walk->scan->request->column ? !is_chosen(walk) : record->is_label)
		return false;
	return is_string && take_address(walk, value);
}

static void read_value(struct json_walk *walk, struct text value,
		       bool is_string)
{
	struct json_frame *record = record_of(walk);
	unsigned int naming;

	begin_value(walk);
	if (is_string && !text_is_empty(value))
		check_for_error(walk);
	check_for_failure(walk, value);
	naming = test_conditions(walk, value);
	if (take_key(walk, value, is_string))
		return;
	if ((record->in_record || record->is_label) &&
	    verdict_opposes(walk->scan, naming, name_text(&record->field),
			    value, STANDS_ALONE))
		name_set(&record->opposed, value);
	walk->saw_as_number |= text_is(name_text(&record->field), "asn");
	if (walk->scan->request->find && !text_is_empty(value))
		add_note(record, value);
}

/* In {"192.0.2.1": "label"}, the value is a record of its own. */
void walk_value(struct json_walk *walk, struct text value, bool is_string)
{
	const bool is_record = walk->field_is_key;

	if (is_record)
		walk_open(walk, true);
	read_value(walk, value, is_string);
	if (is_record && !scan_failed(walk->scan))
		walk_close(walk);
}

void walk_field(struct json_walk *walk, struct text name)
{
	const struct wire_read *request = walk->scan->request;
	const char *problem;

	name_set(&top(walk)->field, name);
	if (request->names || *request->column || top(walk)->is_label)
		return;
	problem = key_parse(name, &walk->field_key);
	walk->field_is_key = !problem;
	if (problem && resembles_address(name) && text_count(name, '.') != 2)
		scan_reject(walk->scan, problem, name);

	/* It has prefixes and ranges in forms of its own. */
	if (walk->depth == 1 && text_is(name, "nftables"))
		scan_not_a_list(walk->scan,
				"the output of 'nft -j'; leave out the -j");
}

void walk_open(struct json_walk *walk, bool object)
{
	struct json_frame *outer = top(walk), *frame = outer + 1;
	const bool nested = outer->container != JSON_OBJECT && walk->depth;

	if (walk->depth + 1 == JSON_MAX_DEPTH) {
		scan_fail(walk->scan, "its JSON nests deeper than %d levels",
			  JSON_MAX_DEPTH - 1);
		return;
	}
	begin_value(walk);
	if (object)
		check_for_error(walk);
	memset(frame, 0, offsetof(struct json_frame, notes));
	frame->container = object || walk->field_is_key ? JSON_OBJECT :
			   nested			? JSON_ROW :
							  JSON_ARRAY;
	frame->first_pending = pending_count(walk);
	frame->keys_before = walk->keys;
	frame->is_label = outer->is_label || walk->field_is_key;
	frame->in_record = outer->in_record || nested ||
			   !text_is_empty(walk->line);
	if (frame->container == JSON_ARRAY)
		frame->field = outer->field;
	walk->depth++;
	if (walk->field_is_key)
		pending_add(walk, (struct pending){ .range = walk->field_key });
	walk->field_is_key = false;
}

void walk_close(struct json_walk *walk)
{
	struct json_frame *frame = top(walk);

	walk->depth--;
	if (frame->container == JSON_ARRAY) {
		walk->saw_empty_array |= !frame->values;
		return;
	}
	record_complete(walk, frame);
	frame->met |=
		only_met(&walk->scan->only, 0, name_text(&frame[-1].field));
	pending_settle(walk, frame);
	record_report(walk, frame);
}

void walk_finish(struct json_walk *walk, bool whole)
{
	if (!whole)
		walk->pending.size = 0;
	pending_settle(walk, walk->frames);
	walk->frames[0] = (struct json_frame){ .container = JSON_ARRAY };
	walk->depth = 0;
	walk->field_is_key = false;
}
