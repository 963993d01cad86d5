/* SPDX-License-Identifier: GPL-2.0 */
/*
 * JSON and JSON Lines. json.c runs the parser, which streams, so that memory
 * does not grow with the file; walk.c finds the keys in what it reports.
 */
#ifndef LISTS_FORMATS_JSON_H
#define LISTS_FORMATS_JSON_H

#include "lists/scan.h"

#define JSON_MAX_DEPTH 64
#define JSON_NAME_SIZE 64
#define JSON_KEY_FIELDS 16

struct json_name {
	char text[JSON_NAME_SIZE];
	size_t length;
};

/* Where a record has shown addresses of one family. */
struct json_slot {
	struct json_name field;
	struct json_name parent; /* the field that holds @field's object */
	struct range range; /* of a lone value */
	size_t pending; /* its index, while its own object is open */
	enum {
		SLOT_EMPTY,
		SLOT_VALUE,
		SLOT_NESTED,
		SLOT_ARRAY
	} state;
};

enum json_container {
	JSON_OBJECT,
	JSON_ARRAY,
	JSON_ROW, /* an array in an array, whose fields are positions */
};

struct json_frame {
	enum json_container container;
	struct json_name field; /* of the value at hand */
	struct json_slot slots[2];
	struct json_name extent; /* a prefix length or netmask of its own */
	size_t values;
	size_t first_pending;
	uint64_t keys_before; /* how many the walk had found when this opened */
	unsigned int met; /* conditions of "only" */
	unsigned int tested;
	bool broken; /* one end of its range is bad */
	bool in_record; /* it is, or lies in, an element of a list */
	bool is_label; /* it describes an address that is its field's name */
	struct json_name label; /* a field whose address was passed over */
	struct json_name opposed; /* a value that verdict_opposes() */
	size_t notes_length;
	char notes[READER_TEXT_SIZE]; /* its other fields, for "why" */
};

struct json_walk {
	struct scan *scan;
	struct json_frame frames[JSON_MAX_DEPTH]; /* the first is the file */
	unsigned int depth;
	struct buffer pending; /* keys whose record has not closed yet */
	struct buffer pending_names;
	struct json_name key_fields[JSON_KEY_FIELDS]; /* have held addresses */
	unsigned int key_field_count;
	struct text
		line; /* of JSON Lines, which holds its keys until its end */
	struct range field_key;
	bool field_is_key;
	uint64_t keys;
	bool saw_as_number;
	bool saw_empty_array;
	bool saw_elements;
};

bool starts_json(struct text text);

void walk_open(struct json_walk *walk, bool object);
void walk_field(struct json_walk *walk, struct text name);
void walk_value(struct json_walk *walk, struct text value, bool is_string);
void walk_close(struct json_walk *walk);

/* Ends a document or a line; unless it was @whole, its keys are dropped. */
void walk_finish(struct json_walk *walk, bool whole);

#endif
