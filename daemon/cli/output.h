/* SPDX-License-Identifier: GPL-2.0 */
/* Standard output, for people and as JSON. */
#ifndef BLOOMGATE_CLI_OUTPUT_H
#define BLOOMGATE_CLI_OUTPUT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "keys/escape.h"
#include "uapi/bloomgate.h"

enum colour {
	PLAIN,
	BOLD,
	RED,
	GREEN,
	YELLOW
};

bool is_terminal(FILE *stream);
/* The code that switches to @colour; empty where colour is not wanted. */
const char *colour(enum colour which);
/* Prints escaped text in a colour. */
void paint(enum colour which, const char *text);
/* Starts an indented line with "label: ". */
void print_label(const char *label);
/* Prints each string of an array on a line of its own, after "label: ". */
void print_sentences(const char *indent, enum colour which, const char *label,
		     const json_t *sentences);
/* "1 ban", "2,000 bans" */
void print_counted(uint64_t count, const char *one, const char *many);

/* The text of a key, which is escaped if it is a name. */
#define key_text(key) key_format((char[ESCAPED_MAX]){ 0 }, key)
char *key_format(char text[ESCAPED_MAX], const struct bloomgate_key *key);
const char *verdict_name(int verdict);

static inline bool is_listed(int verdict)
{
	return verdict == BLOOMGATE_LISTED || verdict == BLOOMGATE_MAYBE;
}

/* Members of an object; "", 0 or false if it has no such one. */
const char *text_at(const json_t *object, const char *member);
uint64_t count_at(const json_t *object, const char *member);
double real_at(const json_t *object, const char *member);
bool flag_at(const json_t *object, const char *member);
bool word_is(const json_t *object, const char *member, const char *word);

/* Any bytes as a JSON string: those that are not UTF-8 get escaped. */
json_t *json_text(const char *text, size_t length);
json_t *json_key(const struct bloomgate_key *key);
/* These take over @value: as a document, and on one line with no end. */
void print_json(json_t *value);
void print_json_inline(json_t *value);
/* An array too long to build: call the first before each item. */
void print_json_next(size_t *printed);
void print_json_end(size_t printed);

#endif
