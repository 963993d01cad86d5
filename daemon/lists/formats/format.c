// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/format.h"

#include "lists/formats/json.h"
#include "lists/formats/key.h"

/* The first with enough evidence wins. Plain lists and tables are the rest. */
static const struct format *const formats[] = {
	&format_nft, &format_ipset, &format_tor,
	&format_rir, &format_nginx, &format_apache,
	&format_p2p, &format_hosts, &format_emule,
};

bool starts_with_key(struct text line)
{
	struct range range;
	struct text key;

	cut_comment(&line);
	return !key_take(&line, &key, &range);
}

/* A line after a backslash goes with the one before it. */
static bool is_continued(const struct sample *sample, size_t index)
{
	return index && sample->lines[index - 1].end[-1] == '\\';
}

static size_t count_claims(const struct sample *sample,
			   bool (*claims)(struct text line))
{
	size_t count = 0;

	for (size_t i = 0; i < sample->count; i++)
		count += !is_continued(sample, i) &&
			 claims(text_trim(sample->lines[i]));
	return count;
}

static bool is_any(struct text line)
{
	return !text_is_empty(line);
}

static const struct format *choose_by_claims(const struct sample *sample)
{
	const size_t lines = count_claims(sample, is_any);
	const size_t keys = count_claims(sample, starts_with_key);

	for (size_t i = 0; i < sizeof(formats) / sizeof(formats[0]); i++) {
		const enum evidence evidence = formats[i]->evidence;
		const size_t claims = count_claims(sample, formats[i]->claims);

		if (claims &&
		    (evidence == EVIDENCE_ONE_LINE || claims >= keys) &&
		    (evidence != EVIDENCE_MOST_LINES || 3 * claims >= lines))
			return formats[i];
	}
	return &format_table;
}

static const char *find_impostor(const struct scan *scan,
				 const struct sample *sample,
				 const struct format *format)
{
	const bool names = scan->request->names;
	const char *impostor = sample_impostor(sample, names);

	if (impostor || *scan->request->column || scan->only.count ||
	    (format != &format_table && format != &format_names))
		return impostor;
	return sample_prose(sample, names);
}

const struct format *format_choose(struct scan *scan, struct sample *sample)
{
	const struct format *format;
	const char *impostor;

	sample_take(&scan->input, sample);
	sample_find_rows(scan, sample);
	if (!sample->count)
		return NULL;
	if (starts_json(sample->text))
		format = &format_json;
	else if (scan->request->names)
		format = &format_names;
	else
		format = choose_by_claims(sample);

	impostor = find_impostor(scan, sample, format);
	if (impostor)
		scan_not_a_list(scan, impostor);
	if (!format->has_fields)
		format_lacks_fields(scan);
	return scan_failed(scan) ? NULL : format;
}

void format_lacks_fields(struct scan *scan)
{
	if (scan->only.count)
		scan_fail(
			scan,
			"'only' picks records by a field, and this file has no fields");
}
