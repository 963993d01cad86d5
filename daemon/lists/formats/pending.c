// SPDX-License-Identifier: GPL-2.0
/*
 * The JSON field that "only" asks about may come after a key, or in an enclosing
 * object, so keys are pending until the object that decides about them closes.
 */
#include "lists/formats/walk.h"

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
void pending_settle(struct json_walk *walk, const struct json_frame *frame)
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
void pending_add(struct json_walk *walk, struct pending key)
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
