/* SPDX-License-Identifier: GPL-2.0 */
/* A window of text that slides over one unpacked file, and its lines. */
#ifndef LISTS_INPUT_H
#define LISTS_INPUT_H

#include <iconv.h>

#include "keys/buffer.h"
#include "keys/text.h"
#include "lists/unpack.h"

#define INPUT_MAX_LINE ((size_t)64 << 20)
#define INPUT_LINE_TOO_LONG "a line is longer than the limit of 64 MiB"

struct lines {
	struct text rest;
	uint64_t number; /* of the line that was taken last */
};

/* Errors are the unpacker's. */
struct input {
	struct lines lines; /* what is in the window and not yet read */
	struct unpack *unpack;
	struct buffer window;
	struct buffer utf16; /* what @converter has yet to take */
	iconv_t converter;
	size_t semicolons; /* in each row, if they split a table */
	bool converting;
	bool ends_lines_with_cr;
	bool ended; /* the window holds all that is left, and ends in '\n' */
};

void input_open(struct input *input, struct unpack *unpack);
void input_close(struct input *input);

/* Adds to the window, which moves the text in it. False at the end. */
bool input_fill(struct input *input);

/* As lines_take(), but skips comments. The line lasts until the next call. */
bool input_line(struct input *input, struct text *line);

/* Takes the next whole line that is not blank, and trims it, but not of tabs. */
bool lines_take(struct lines *lines, struct text *line);

bool is_comment(struct text line);

/* Whether a line is a comment, and not a row whose first cell is empty. */
bool input_skips(const struct input *input, struct text line);

/* Those outside quotes. */
size_t count_semicolons(struct text line);

#endif
