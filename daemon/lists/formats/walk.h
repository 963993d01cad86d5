/* SPDX-License-Identifier: GPL-2.0 */
/* What walk.c, record.c and pending.c share. */
#ifndef LISTS_FORMATS_WALK_H
#define LISTS_FORMATS_WALK_H

#include "lists/formats/json.h"

struct pending {
	struct range range; /* of no family for a name, or once rejected */
	uint64_t line;
	size_t name; /* an offset into the pending names */
	size_t name_length;
	unsigned int met;
};

void pending_add(struct json_walk *walk, struct pending key);
void pending_settle(struct json_walk *walk, const struct json_frame *frame);

void record_add(struct json_walk *walk, const struct range *range,
		struct text text);
void record_complete(struct json_walk *walk, struct json_frame *frame);
void record_report(struct json_walk *walk, struct json_frame *frame);

static inline struct text name_text(const struct json_name *name)
{
	return (struct text){ name->text, name->text + name->length };
}

static inline void name_set(struct json_name *name, struct text text)
{
	name->length = text_length(text) < JSON_NAME_SIZE ? text_length(text) :
							    JSON_NAME_SIZE;
	memcpy(name->text, text.start, name->length);
}

static inline struct json_frame *top(struct json_walk *walk)
{
	return &walk->frames[walk->depth];
}

/* An array's elements belong to the object around it. */
static inline struct json_frame *record_of(struct json_walk *walk)
{
	struct json_frame *frame = top(walk);

	return frame->container == JSON_ARRAY && walk->depth ? frame - 1 :
							       frame;
}

static inline struct text parent_field(struct json_walk *walk)
{
	const struct json_frame *record = record_of(walk);

	return record > walk->frames ? name_text(&record[-1].field) : NO_TEXT;
}

static inline struct pending *pending_at(const struct json_walk *walk,
					 size_t index)
{
	return (struct pending *)walk->pending.data + index;
}

static inline size_t pending_count(const struct json_walk *walk)
{
	return walk->pending.size / sizeof(struct pending);
}

#endif
