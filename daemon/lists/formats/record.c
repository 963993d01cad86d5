// SPDX-License-Identifier: GPL-2.0
/*
 * A JSON record is an object with the objects nested in it. If it has two
 * addresses of one family, other than a start and an end, the file is refused.
 * Arrays side by side are no conflict, as providers publish those, unless one
 * is named like a list of exceptions.
 */
#include <inttypes.h>

#include "lists/formats/key.h"
#include "lists/formats/titles.h"
#include "lists/formats/verdict.h"
#include "lists/formats/walk.h"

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
		return is_exception_title(name_text(&a->field)) !=
		       is_exception_title(name_text(&b->field));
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
	       (bounds_a_block(&first->range, &last->range) &&
		!is_party_title(left) && !is_party_title(right));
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

void record_add(struct json_walk *walk, const struct range *range,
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
	pending_add(walk, (struct pending){ .range = *range });
}

/* Keys of nested arrays and objects may have been sent on already. */
static void withdraw_keys(struct json_walk *walk, struct json_frame *frame)
{
	const size_t pending = pending_count(walk) - frame->first_pending;
	const struct text verdict = name_text(&frame->opposed);
	struct scan *scan = walk->scan;

	if (pending < walk->keys - frame->keys_before && !scan->request->names)
		scan_fail(scan, "line %" PRIu64 ": %s: '%.*s'", scan->line,
			  verdict_cause(scan), TEXT_ARGS(verdict));
	scan_reject(scan, verdict_cause(scan), verdict);
	walk->pending.size = frame->first_pending * sizeof(struct pending);
}

/* A prefix length may stand anywhere in its record, so it waits for the end. */
void record_complete(struct json_walk *walk, struct json_frame *frame)
{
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
	if (!frame->in_record && !frame->is_label)
		return;
	if (walk->keys > frame->keys_before) {
		if (frame->opposed.length && frame->met == walk->scan->only.all)
			withdraw_keys(walk, frame);
	} else if (frame->label.length && top(walk)->container == JSON_ARRAY) {
		scan_reject(
			walk->scan,
			"the only address is in a label or URL; to take it, name the field with --column or 'column ='",
			name_text(&frame->label));
	}
}

/* Tells the record around @frame, which has just closed, what it held. */
void record_report(struct json_walk *walk, struct json_frame *frame)
{
	const bool is_element = top(walk)->container == JSON_ARRAY;
	struct json_frame *outer = record_of(walk);

	/* An object without keys, such as "geo": {...}, describes its parent. */
	if (walk->keys == frame->keys_before && walk->depth) {
		outer->met |= frame->met;
		outer->tested |= frame->tested;
		if (frame->opposed.length)
			outer->opposed = frame->opposed;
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
