// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the keys in JSON of any shape. A string that is an address is an entry,
 * wherever it stands. A record is an object with the objects nested in it; if it
 * has two addresses of one family, other than a start and an end, the file is
 * refused. Arrays side by side are no conflict: providers publish those.
 *
 * The field that "only" asks about may come after a key, or in an enclosing
 * object, so keys are pending until the object that decides about them closes.
 */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

#include "lists/formats/json.h"
#include "lists/formats/key.h"
#include "lists/formats/titles.h"

struct pending {
	struct range range; /* of no family for a name, or once rejected */
	uint64_t line;
	size_t name; /* an offset into the pending names */
	size_t name_length;
	unsigned int met;
};

static struct text name_text(const struct json_name *name)
{
	return (struct text){ name->text, name->text + name->length };
}

static void name_set(struct json_name *name, struct text text)
{
	name->length = text_length(text) < JSON_NAME_SIZE ? text_length(text) :
							    JSON_NAME_SIZE;
	memcpy(name->text, text.start, name->length);
}

static struct json_frame *top(struct json_walk *walk)
{
	return &walk->frames[walk->depth];
}

/* An array's elements belong to the object around it. */
static struct json_frame *record_of(struct json_walk *walk)
{
	struct json_frame *frame = top(walk);

	return frame->container == JSON_ARRAY && walk->depth ? frame - 1 :
							       frame;
}

static struct text parent_field(struct json_walk *walk)
{
	const struct json_frame *record = record_of(walk);

	return record > walk->frames ? name_text(&record[-1].field) : NO_TEXT;
}

static struct pending *pending_at(const struct json_walk *walk, size_t index)
{
	return (struct pending *)walk->pending.data + index;
}

static size_t pending_count(const struct json_walk *walk)
{
	return walk->pending.size / sizeof(struct pending);
}

static void emit(struct json_walk *walk, const struct pending *key,
		 struct text comment)
{
	struct scan *scan = walk->scan;
	const uint64_t line = scan->line;
	const char *names = walk->pending_names.data;

	scan->line = key->line;
	if (key->range.family)
		scan_entry(scan, ENTRY_LISTED, &key->range, comment);
	else if (key->name_length)
		scan_name(scan,
			  (struct text){ names + key->name,
					 names + key->name + key->name_length },
			  comment);
	scan->line = line;
}

/* Emits or drops the keys that @frame decides about; the file decides all. */
static void settle(struct json_walk *walk, const struct json_frame *frame)
{
	const bool last = frame == walk->frames;
	const bool in_line = !text_is_empty(walk->line);
	const struct text notes = { frame->notes,
				    frame->notes + frame->notes_length };
	size_t kept = frame->first_pending;

	for (size_t i = kept; i < pending_count(walk); i++) {
		struct pending key = *pending_at(walk, i);
		bool decided;

		key.met |= frame->met;
		decided = key.met == walk->scan->only.all ?
				  !in_line :
				  frame->tested & ~key.met;
		if (!decided && !last)
			*pending_at(walk, kept++) = key;
		else if (scan_picks(walk->scan, key.met))
			emit(walk, &key, in_line ? walk->line : notes);
	}
	walk->pending.size = kept * sizeof(struct pending);
	if (!kept)
		walk->pending_names.size = 0;
}

/* Without a field to wait for, an array of any length takes no memory. */
static void add_key(struct json_walk *walk, struct pending key)
{
	struct scan *scan = walk->scan;
	const struct json_frame *record = record_of(walk);

	walk->keys++;
	key.line = scan->line;
	key.met = only_met(&scan->only, 0, name_text(&record->field));
	if (top(walk)->container == JSON_ARRAY && !scan->only.count &&
	    !scan->request->find && text_is_empty(walk->line)) {
		emit(walk, &key, NO_TEXT);
		walk->pending_names.size = key.name;
	} else {
		scan_check(scan,
			   buffer_append(&walk->pending, &key, sizeof(key)));
	}
}

static void refuse_fields(struct json_walk *walk, const struct json_slot *a,
			  const struct json_slot *b)
{
	const bool same =
		text_equal(name_text(&a->field), name_text(&b->field));

	scan_fail(
		walk->scan,
		"line %" PRIu64
		" has addresses in the fields '%.*s%s%.*s' and '%.*s%s%.*s'; say which to use with --column or 'column ='",
		walk->scan->line, same ? (int)a->parent.length : 0,
		a->parent.text, same ? "." : "", (int)a->field.length,
		a->field.text, same ? (int)b->parent.length : 0, b->parent.text,
		same ? "." : "", (int)b->field.length, b->field.text);
}

static bool conflict(const struct json_slot *a, const struct json_slot *b)
{
	if (a->state == SLOT_ARRAY && b->state == SLOT_ARRAY)
		return false;
	if (a->state == SLOT_ARRAY || b->state == SLOT_ARRAY)
		return !text_equal(name_text(&a->field), name_text(&b->field));
	return memcmp(&a->range, &b->range, sizeof(a->range)) != 0;
}

static void occupy(struct json_walk *walk, struct json_slot *slot,
		   const struct json_slot *newcomer)
{
	if (newcomer->state == SLOT_EMPTY)
		return;
	if (slot->state == SLOT_EMPTY)
		*slot = *newcomer;
	else if (!*walk->scan->request->column && conflict(slot, newcomer))
		refuse_fields(walk, slot, newcomer);
}

static bool are_ends(const struct json_slot *first,
		     const struct json_slot *last)
{
	const struct text left = name_text(&first->field);
	const struct text right = name_text(&last->field);

	return (is_start_title(left) && is_end_title(right)) ||
	       (are_from_and_to(left, right) &&
		first->range.family == FAMILY_IPV4 &&
		last->range.first[0] - first->range.first[0] < SMALL_RANGE) ||
	       bounds_a_block(&first->range, &last->range);
}

/* Gives the pending address in @slot its other end, or its extent. */
static void
extend(struct json_walk *walk, struct json_slot *slot, struct text other,
       const char *(*join)(struct text, struct text, struct range *))
{
	struct pending *key = pending_at(walk, slot->pending);
	char text[RANGE_TEXT_SIZE];
	const char *problem;

	range_format(&slot->range, text);
	problem = join(text_of(text), other, &key->range);
	slot->state = SLOT_NESTED;
	if (!problem)
		return;
	scan_reject(walk->scan, problem, other);
	key->range.family = 0;
}

static const char *key_from_ends_reversed(struct text last, struct text first,
					  struct range *range)
{
	return key_from_ends(first, last, range);
}

static void add_address(struct json_walk *walk, const struct range *range,
			struct text text)
{
	struct json_frame *record = record_of(walk);
	struct json_slot *slot = &record->slots[range->family == FAMILY_IPV6];
	struct json_slot found = { .field = record->field,
				   .range = *range,
				   .pending = pending_count(walk),
				   .state = SLOT_VALUE };

	name_set(&found.parent, parent_field(walk));
	if (top(walk)->container == JSON_ARRAY)
		found.state = SLOT_ARRAY;
	if (slot->state == SLOT_VALUE && found.state == SLOT_VALUE) {
		if (!conflict(slot, &found))
			return;
		if (are_ends(slot, &found) || are_ends(&found, slot)) {
			extend(walk, slot, text,
			       are_ends(slot, &found) ? key_from_ends :
							key_from_ends_reversed);
			return;
		}
	}
	occupy(walk, slot, &found);
	add_key(walk, (struct pending){ .range = *range });
}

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
		(resembles_address(value) && text_count(value, '.') != 2));
}

static bool take_address(struct json_walk *walk, struct text value)
{
	struct json_frame *record = record_of(walk);
	const struct text field = name_text(&record->field);
	struct range range;
	const char *problem = key_parse(value, &range);

	if (problem) {
		if (!was_meant_as_key(walk, field, value))
			return false;
		scan_reject(walk->scan, problem, value);
		record->broken |= is_start_title(field) || is_end_title(field);
		return false;
	}
	if (!is_key_field(walk, field) &&
	    walk->key_field_count < JSON_KEY_FIELDS)
		walk->key_fields[walk->key_field_count++] = record->field;
	add_address(walk, &range, value);
	return true;
}

/* Of a list's own elements each is a name, and of a record its first string. */
static bool take_name(struct json_walk *walk, struct text value, bool is_string)
{
	const bool in_array = top(walk)->container == JSON_ARRAY;
	const struct pending key = { .name = walk->pending_names.size,
				     .name_length = text_length(value) };
	const bool starts_record = top(walk)->in_record &&
				   !top(walk)[-1].in_record && is_string &&
				   walk->keys == top(walk)->keys_before;

	if (text_is_empty(value) || (!is_string && !text_is_number(value)))
		return false;
	if (!*walk->scan->request->column &&
	    !(in_array ? !top(walk)->in_record : starts_record))
		return false;
	if (buffer_append(&walk->pending_names, value.start, key.name_length))
		scan_check(walk->scan, -ENOMEM);
	else
		add_key(walk, key);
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

static void test_conditions(struct json_walk *walk, struct text value)
{
	const struct only *only = &walk->scan->only;
	struct json_frame *record = record_of(walk);
	const unsigned int naming =
		only_naming(only, name_text(&record->field));

	record->tested |= naming;
	record->met |= only_met(only, naming, value);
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

	begin_value(walk);
	if (is_string && !text_is_empty(value))
		check_for_error(walk);
	test_conditions(walk, value);
	if (take_key(walk, value, is_string))
		return;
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

	name_set(&top(walk)->field, name);
	if (request->names || *request->column || top(walk)->is_label)
		return;
	walk->field_is_key = !key_parse(name, &walk->field_key);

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
		add_key(walk, (struct pending){ .range = walk->field_key });
	walk->field_is_key = false;
}

/* Tells the record around @frame, which has just closed, what it held. */
static void report_outward(struct json_walk *walk, struct json_frame *frame)
{
	const bool is_element = top(walk)->container == JSON_ARRAY;
	struct json_frame *outer = record_of(walk);

	/* An object without keys, such as "geo": {...}, describes its parent. */
	if (walk->keys == frame->keys_before && walk->depth) {
		outer->met |= frame->met;
		outer->tested |= frame->tested;
	}
	for (size_t i = 0; i < 2; i++) {
		struct json_slot *slot = &frame->slots[i];

		if (slot->state == SLOT_EMPTY)
			continue;
		if (is_element)
			slot->state = SLOT_ARRAY;
		else if (slot->state == SLOT_VALUE)
			slot->state = SLOT_NESTED;
		occupy(walk, &outer->slots[i], slot);
	}
}

void walk_close(struct json_walk *walk)
{
	struct json_frame *frame = top(walk);

	walk->depth--;
	if (frame->container == JSON_ARRAY) {
		walk->saw_empty_array |= !frame->values;
		return;
	}
	for (size_t i = 0; i < 2; i++) {
		struct json_slot *slot = &frame->slots[i];

		if (slot->state != SLOT_VALUE)
			continue;
		if (frame->broken)
			pending_at(walk, slot->pending)->range.family = 0;
		else if (frame->extent.length && range_is_address(&slot->range))
			extend(walk, slot, name_text(&frame->extent),
			       key_from_extent);
	}
	frame->met |=
		only_met(&walk->scan->only, 0, name_text(&frame[-1].field));
	settle(walk, frame);
	report_outward(walk, frame);
}

void walk_finish(struct json_walk *walk, bool whole)
{
	if (!whole)
		walk->pending.size = 0;
	settle(walk, walk->frames);
	walk->frames[0] = (struct json_frame){ .container = JSON_ARRAY };
	walk->depth = 0;
	walk->field_is_key = false;
}
