// SPDX-License-Identifier: GPL-2.0
/* The first lines of a file, and the files that only look like lists. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

#define SAMPLE_LINE_SIZE 4096

static struct text clipped(struct text text)
{
	if (text_length(text) > SAMPLE_LINE_SIZE)
		text.end = text.start + SAMPLE_LINE_SIZE;
	return text;
}

/* Reads past a heading of comments that would leave too little to judge. */
static void skip_long_heading(struct input *input)
{
	while (!input->ended) {
		const size_t half = text_length(input->lines.rest) / 2;
		struct lines ahead = input->lines;
		struct text line;
		bool whole;

		while ((whole = lines_take(&ahead, &line)) &&
		       is_comment(line) && text_length(ahead.rest) > half)
			;
		if (whole ? !is_comment(line) :
			    !is_comment(ahead.rest) &&
				    text_length(ahead.rest) > half)
			return;
		input->lines = ahead;
		if (!input_fill(input))
			return;
	}
}

static void add_comment(struct sample *sample, struct text line)
{
	if (sample->comment_count == SAMPLE_COMMENTS)
		memmove(sample->comments, sample->comments + 1,
			--sample->comment_count * sizeof(line));
	sample->comments[sample->comment_count++] = clipped(comment_body(line));
}

static void add_line(struct sample *sample, struct text line, uint64_t number)
{
	if (!sample->count)
		sample->text.start = line.start;
	sample->lines[sample->count] = clipped(line);
	sample->numbers[sample->count++] = number;
}

void sample_take(struct input *input, struct sample *sample)
{
	struct lines lines;
	struct text line;

	skip_long_heading(input);
	lines = input->lines;
	sample->count = sample->comment_count = 0;
	sample->text = lines.rest;
	while (sample->count < SAMPLE_LINES && lines_take(&lines, &line))
		if (!is_comment(line))
			add_line(sample, line, lines.number);
		else if (!sample->count)
			add_comment(sample, line);

	/* The start of a line that is longer than the window. */
	if (sample->count < SAMPLE_LINES &&
	    text_length(lines.rest) > SAMPLE_LINE_SIZE &&
	    !is_comment(lines.rest))
		add_line(sample, lines.rest, lines.number + 1);
}

static bool is_binary(struct text text)
{
	size_t controls = 0;

	text = clipped(text);
	for (const char *at = text.start; at < text.end; at++)
		controls += (unsigned char)*at < ' ' && !is_blank(*at) &&
			    *at != '\033';
	return controls >= 4 && controls > text_length(text) / 20;
}

static bool is_markup(struct text line)
{
	static const char *const tags[] = {
		"!doctype", "?xml",   "html",  "head",	"body", "title",
		"script",   "meta",   "pre",   "h1",	"div",	"br",
		"p",	    "center", "table", "error", NULL
	};
	struct text tag;

	if (!text_take(&line, "<"))
		return false;
	for (tag.start = tag.end = line.start;
	     tag.end < line.end && !is_blank(*tag.end) && *tag.end != '>';)
		tag.end++;
	return text_is_one_of(tag, tags);
}

static bool sinks_a_domain(struct text line)
{
	return text_is_one_of(text_take_word(&line),
			      WORDS("0.0.0.0", "127.0.0.1", "::", "::1")) &&
	       resembles_domain(text_take_word(&line));
}

/* Those that accept would be read as entries. */
static bool is_firewall_rule(struct text line)
{
	if (text_starts(line, "ufw "))
		return true;
	return text_is_one_of(text_take_word(&line),
			      WORDS("-A", "-I", "iptables", "ip6tables")) &&
	       memmem(line.start, text_length(line), " -j ", strlen(" -j "));
}

static size_t count_lines(const struct sample *sample,
			  bool (*test)(struct text line))
{
	size_t count = 0;

	for (size_t i = 0; i < sample->count; i++)
		count += test(text_trim(sample->lines[i]));
	return count;
}

const char *sample_impostor(const struct sample *sample, bool names)
{
	const size_t tags = count_lines(sample, is_markup);

	if (is_binary(sample->text))
		return "binary data";

	/* People try <script> as a login, so it can stand in a list of names. */
	if (tags && (!names || text_starts(text_trim(sample->lines[0]), "<")))
		return "an HTML or XML page";
	if (names)
		return NULL;
	if (3 * count_lines(sample, sinks_a_domain) > sample->count)
		return "a hosts file of domain names";
	if (count_lines(sample, is_firewall_rule))
		return "iptables or ufw rules";
	return NULL;
}
