// SPDX-License-Identifier: GPL-2.0
/* The files that only look like lists. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

static bool is_binary(struct text text)
{
	size_t controls = 0;

	text = sample_clip(text);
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
	if (text_starts(line, "ufw ") || text_starts(line, "access-list ") ||
	    text_starts(line, "permit "))
		return true;
	return text_is_one_of(text_take_word(&line),
			      WORDS("-A", "-I", "iptables", "ip6tables")) &&
	       memmem(line.start, text_length(line), " -j ", strlen(" -j "));
}

static bool names_localhost(struct text line)
{
	return text_is(text_take_word(&line), "127.0.0.1") &&
	       text_is(text_take_word(&line), "localhost");
}

/* The next run of digits and dots; empty at the end. */
static struct text take_dotted(struct text *rest)
{
	struct text run;

	while (!text_is_empty(*rest) && !is_digit(*rest->start))
		rest->start++;
	run.start = rest->start;
	while (!text_is_empty(*rest) &&
	       (is_digit(*rest->start) || *rest->start == '.'))
		rest->start++;
	run.end = rest->start;
	return run;
}

/* 3.221.225.984 is how some spreadsheets write a number of 32 bits. */
static bool is_in_thousands(struct text run)
{
	return text_length(run) == strlen("1.000.000.000") &&
	       *run.start >= '1' && *run.start <= '4' && run.start[1] == '.' &&
	       run.start[5] == '.' && run.start[9] == '.';
}

/* All addresses have that shape, and not all are written as addresses are. */
static bool has_grouped_integers(const struct sample *sample)
{
	size_t grouped = 0;
	struct range range;
	bool odd = false;

	for (size_t i = 0; i < sample->count; i++) {
		struct text rest = sample->lines[i];

		if (memmem(rest.start, text_length(rest), "::", 2))
			return false;
		while (!text_is_empty(rest)) {
			const struct text run = take_dotted(&rest);

			if (text_count(run, '.') != 3)
				continue;
			if (!is_in_thousands(run))
				return false;
			grouped++;
			odd |= key_parse(run, &range) ||
			       memmem(run.start, text_length(run), ".0", 2);
		}
	}
	return grouped > 1 && odd;
}

const char *sample_impostor(const struct sample *sample, bool names)
{
	const size_t tags = sample_count(sample, is_markup);
	const size_t sinks = sample_count(sample, sinks_a_domain);

	if (is_binary(sample->text))
		return "binary data";

	/* People try <script> as a login, so it can stand in a list of names. */
	if (tags && (!names || text_starts(text_trim(sample->lines[0]), "<")))
		return "an HTML or XML page";
	if (names)
		return NULL;
	if (3 * sinks > sample->count ||
	    (sinks && sample_count(sample, names_localhost)))
		return "a hosts file of domain names";
	if (has_grouped_integers(sample))
		return "integers that a spreadsheet has grouped with dots; save them without separators";
	if (sample_count(sample, is_firewall_rule))
		return "iptables or ufw rules, or a router's access list";
	return NULL;
}
