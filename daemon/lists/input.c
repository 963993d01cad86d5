// SPDX-License-Identifier: GPL-2.0
#include "lists/input.h"

#define WINDOW_SIZE ((size_t)128 << 10)

/* Kept in the window after a line, for a quoted cell that runs on. */
#define LOOKAHEAD (16 << 10)

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static size_t fail(struct input *input, const char *error)
{
	if (!input->unpack->error)
		input->unpack->error = error;
	return 0;
}

/* Returns 0 at the end. @room must hold any one character. */
static size_t read_utf16(struct input *input, char *to, size_t room)
{
	struct buffer *raw = &input->utf16;
	size_t left = room;

	while (left == room) {
		const size_t got = unpack_read(input->unpack, buffer_end(raw),
					       raw->capacity - raw->size);
		char *from = raw->data;

		raw->size += got;
		if (!raw->size)
			return 0;
		iconv(input->converter, &from, &raw->size, &to, &left);
		if (left == room && !got)
			return fail(input, "not valid UTF-16, or cut short");
		memmove(raw->data, from, raw->size);
	}
	return room - left;
}

static void replace_cr(char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (text[i] == '\r')
			text[i] = '\n';
}

static void read_more(struct input *input, size_t wanted)
{
	struct buffer *window = &input->window;
	const size_t slack = sizeof(uint32_t);
	char *to = buffer_end(window);
	const size_t room = wanted + slack - window->size;
	const size_t size = input->converting ?
				    read_utf16(input, to, room) :
				    unpack_read(input->unpack, to, room);

	if (input->ends_lines_with_cr)
		replace_cr(to, size);
	window->size += size;
	input->ended = !size;
	if (input->ended && window->size && to[-1] != '\n') {
		*to = '\n';
		window->size++;
	}
}

static void fill_to(struct input *input, size_t wanted)
{
	struct buffer *window = &input->window;
	const size_t slack = sizeof(uint64_t);

	window->size = text_length(input->lines.rest);
	if (window->size)
		memmove(window->data, input->lines.rest.start, window->size);
	input->lines.rest = NO_TEXT;
	if (buffer_reserve(window, wanted + slack - window->size))
		fail(input, "out of memory");
	while (!input->unpack->error && !input->ended && window->size < wanted)
		read_more(input, wanted);
	if (input->unpack->error || !window->data)
		input->ended = true;
	else
		input->lines.rest =
			(struct text){ window->data, buffer_end(window) };
}

static bool is_ascii(char c)
{
	return !(c & 0x80);
}

/* Where @space starts, if it ends at @last; or NULL. */
static const char *find_space(struct text text, const char *last,
			      struct text space)
{
	const size_t before = text_length(space) - 1;

	if ((size_t)(last - text.start) >= before &&
	    !memcmp(last - before, space.start, before))
		return last - before;

	/* In Latin-1 it is one byte, which UTF-8 has only after another. */
	if (*last == '\xa0' && (last == text.start || is_ascii(last[-1])) &&
	    last + 1 < text.end && (is_ascii(last[1]) || last[1] == *last))
		return last;
	return NULL;
}

static void replace_space(struct buffer *window, struct text space)
{
	struct text rest = { window->data, buffer_end(window) }, ahead = rest;
	char *to = window->data;
	const char *last;

	/* The first byte may be the rest of any character. */
	ahead.start += !text_is_empty(ahead);
	while ((last = text_find(ahead, space.end[-1]))) {
		const char *first = find_space(rest, last, space);

		ahead.start = last + 1;
		if (!first)
			continue;
		memmove(to, rest.start, first - rest.start);
		to += first - rest.start;
		*to++ = ' ';
		rest.start = ahead.start;
	}
	if (to != rest.start)
		memmove(to, rest.start, text_length(rest));
	window->size -= rest.start - to;
}

/* Text pasted from a page or a word processor has them anywhere. */
static void replace_no_break_spaces(struct input *input)
{
	for (const char *const *space =
		     WORDS("\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x87");
	     *space; space++)
		replace_space(&input->window, text_of(*space));
	input->lines.rest.end = buffer_end(&input->window);
}

bool input_fill(struct input *input)
{
	const size_t kept = text_length(input->lines.rest);
	size_t wanted = kept < WINDOW_SIZE / 2 ? WINDOW_SIZE : 2 * kept;

	if (input->ended)
		return false;
	if (kept >= INPUT_MAX_LINE)
		return fail(input, INPUT_LINE_TOO_LONG);
	fill_to(input, wanted < INPUT_MAX_LINE ? wanted : INPUT_MAX_LINE);
	if (input->unpack->error || !input->window.data)
		return false;
	replace_no_break_spaces(input);
	return true;
}

/* Windows saves "Unicode text" like this, and PowerShell's ">" does too. */
static void convert_from_utf16(struct input *input)
{
	const struct text read = input->lines.rest;

	input->converter = iconv_open("UTF-8", "UTF-16");
	input->converting = (intptr_t)input->converter != -1;
	if (!input->converting || buffer_reserve(&input->utf16, WINDOW_SIZE) ||
	    buffer_append(&input->utf16, read.start, text_length(read)))
		fail(input, "cannot convert it from UTF-16");
	input->lines.rest = NO_TEXT;
}

void input_open(struct input *input, struct unpack *unpack)
{
	struct text *rest = &input->lines.rest;

	*input = (struct input){ .lines.rest = NO_TEXT, .unpack = unpack };
	fill_to(input, 2);
	if (text_starts(*rest, "\xff\xfe") || text_starts(*rest, "\xfe\xff"))
		convert_from_utf16(input);
	input_fill(input);
	text_take(rest, BYTE_ORDER_MARK);
	if (text_is_empty(*rest))
		return;

	/* The last byte may be the newline that read_more() added. */
	input->ends_lines_with_cr =
		!text_find((struct text){ rest->start, rest->end - 1 }, '\n') &&
		text_find(*rest, '\r');
	if (input->ends_lines_with_cr)
		replace_cr(input->window.data, input->window.size);
}

void input_close(struct input *input)
{
	if (input->converting)
		iconv_close(input->converter);
	buffer_free(&input->utf16);
	buffer_free(&input->window);
}

/* Files that were joined have marks inside. */
static struct text trim_line(struct text line)
{
	text_take(&line, BYTE_ORDER_MARK);
	while (text_take(&line, " "))
		;
	while (!text_is_empty(line) && is_blank(line.end[-1]))
		line.end--;
	return line;
}

bool lines_take(struct lines *lines, struct text *line)
{
	struct text *rest = &lines->rest;

	do {
		const char *start = rest->start, *end;

		while (start < rest->end && *start == '\n')
			start++;
		lines->number += start - rest->start;
		rest->start = start;
		end = text_find(*rest, '\n');
		if (!end)
			return false;
		*line = trim_line((struct text){ start, end });
		rest->start = end + 1;
		lines->number++;
	} while (text_is_empty(*line));
	return true;
}

bool is_comment(struct text line)
{
	line = text_trim(line);
	return text_starts(line, "#") || text_starts(line, ";") ||
	       text_starts(line, "//") || text_starts(line, "```");
}

size_t count_semicolons(struct text line)
{
	size_t count = 0;
	bool quoted = false;

	for (const char *at = line.start; at < line.end; at++) {
		quoted ^= *at == '"';
		count += *at == ';' && !quoted;
	}
	return count;
}

/* A row that was commented out has one semicolon more than the others. */
bool input_skips(const struct input *input, struct text line)
{
	if (!input->semicolons || *line.start != ';' ||
	    count_semicolons(line) != input->semicolons)
		return is_comment(line);
	return input->semicolons == 1 && text_starts(line, "; ");
}

bool input_line(struct input *input, struct text *line)
{
	for (;;) {
		if (text_length(input->lines.rest) < LOOKAHEAD)
			input_fill(input);
		if (!lines_take(&input->lines, line)) {
			if (!input_fill(input))
				return false;
		} else if (!input_skips(input, *line)) {
			return true;
		}
	}
}
