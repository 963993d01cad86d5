/* SPDX-License-Identifier: GPL-2.0 */
/* What ipset's and nft's dumps share: named sets, of which one a family counts. */
#ifndef LISTS_FORMATS_DUMP_H
#define LISTS_FORMATS_DUMP_H

#include "lists/scan.h"

#define DUMP_NAME_SIZE 256

struct dump {
	char set[DUMP_NAME_SIZE]; /* the one being read */
	char used[2][DUMP_NAME_SIZE]; /* for IPv4 and for IPv6 */
	bool picked;
};

void dump_enter(struct scan *scan, struct dump *dump, struct text set);

/* Adds an element of the set being read, if that set is wanted. */
void dump_entry(struct scan *scan, struct dump *dump, enum entry_kind kind,
		const struct range *range, struct text comment);

/* Whether a script's @word is @program, by any path, or "sudo". */
bool is_command(struct text word, const char *program);

/* The text of 'comment "..."' among an element's @options, which it cuts there. */
struct text dump_cut_comment(struct text *options);

#endif
