/* SPDX-License-Identifier: GPL-2.0 */
/* A file's format is chosen once, from a sample of its first lines. */
#ifndef LISTS_FORMATS_FORMAT_H
#define LISTS_FORMATS_FORMAT_H

#include "lists/scan.h"

#define SAMPLE_LINES 200
#define SAMPLE_COMMENTS 8

/* The highest that blocks, and the highest of all. */
#define EMULE_BLOCKED_LEVEL 127
#define EMULE_MAX_LEVEL 255

/* It points into the window, so it is gone once a line has been read. */
struct sample {
	struct text lines[SAMPLE_LINES]; /* without blank lines and comments */
	uint64_t numbers[SAMPLE_LINES];
	size_t count;
	struct text comments[SAMPLE_COMMENTS]; /* the last before the lines */
	size_t comment_count;
	struct text text; /* from the first line to the window's end */
};

/* How many of the sample's lines a format must claim. */
enum evidence {
	EVIDENCE_ONE_LINE,
	EVIDENCE_OUTNUMBERS_KEYS, /* as many as there are that start with a key */
	EVIDENCE_MOST_LINES, /* that, and a third of all */
};

struct format {
	/* Whether a trimmed line is typical of this format. */
	bool (*claims)(struct text line);
	/* Reads the whole file, and returns the name of what it was. */
	const char *(*read)(struct scan *scan, const struct sample *sample);
	enum evidence evidence;
	bool has_exceptions;
	bool has_fields; /* for "only" */
};

extern const struct format format_apache, format_emule, format_hosts,
	format_ipset, format_json, format_names, format_nft, format_nginx,
	format_p2p, format_rir, format_table, format_tor;

/* NULL for a file without content, and if the scan has failed. */
const struct format *format_choose(struct scan *scan, struct sample *sample);

/* Fails the scan if it was given "only". */
void format_lacks_fields(struct scan *scan);

void sample_take(struct input *input, struct sample *sample);

/* As much of @text as is worth judging by. */
struct text sample_clip(struct text text);

/* How many lines, trimmed, pass @test. */
size_t sample_count(const struct sample *sample,
		    bool (*test)(struct text line));

/* Takes it again if lines that start with ";" are a table's rows. May fail. */
void sample_find_rows(struct scan *scan, struct sample *sample);

/* What a file looks like that must not be read as a list; or NULL. */
const char *sample_impostor(const struct sample *sample, bool names);
/* The same, for a file in no particular format and with no option about it. */
const char *sample_prose(const struct sample *sample, bool names);

bool starts_with_key(struct text line);

#endif
