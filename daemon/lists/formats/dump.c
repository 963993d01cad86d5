// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/dump.h"

void dump_enter(struct scan *scan, struct dump *dump, struct text set)
{
	const struct only *only = &scan->only;
	const unsigned int naming = only_naming(only, text_of("set")) |
				    only_naming(only, text_of("name"));

	if (text_length(set) >= DUMP_NAME_SIZE)
		set.end = set.start + DUMP_NAME_SIZE - 1;
	*(char *)mempcpy(dump->set, set.start, text_length(set)) = '\0';
	dump->picked = only_met(only, naming, set) == only->all;
}

void dump_entry(struct scan *scan, struct dump *dump, enum entry_kind kind,
		const struct range *range, struct text comment)
{
	char *used = dump->used[range->family == FAMILY_IPV6];

	if (!scan_picks(scan, dump->picked ? scan->only.all : 0))
		return;
	if (!*used)
		memcpy(used, dump->set, DUMP_NAME_SIZE);

	/* One of them may well be a set of friends. */
	if (!scan->only.count && strcmp(used, dump->set) != 0)
		scan_fail(
			scan,
			"holds several sets, such as '%s' and '%s'; name one with --only or 'only ='",
			used, dump->set);
	else
		scan_entry(scan, kind, range, comment);
}

bool is_command(struct text word, const char *program)
{
	if (text_starts(word, "/"))
		word.start = text_find_last(word, '/') + 1;
	return text_is(word, program) || text_is(word, "sudo");
}

struct text dump_cut_comment(struct text *options)
{
	struct text before, comment, after;

	if (!text_split(*options, "comment \"", &before, &comment))
		return NO_TEXT;
	text_split(comment, "\"", &comment, &after);
	*options = before;
	return comment;
}
