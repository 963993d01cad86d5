/* SPDX-License-Identifier: GPL-2.0 */
/* Works out from a sample whether a file is a table of addresses, and how. */
#ifndef LISTS_FORMATS_LAYOUT_H
#define LISTS_FORMATS_LAYOUT_H

#include "lists/formats/format.h"
#include "lists/formats/row.h"

enum role {
	ROLE_LABEL, /* an address in it is no entry, and may be a conflict */
	ROLE_SPARE, /* an address in it is an entry */
	ROLE_KEY, /* and anything else in it is a mistake */
	ROLE_START, /* its partner holds the end */
	ROLE_NETWORK, /* its partner holds a prefix length or a netmask */
	ROLE_IGNORED,
};

struct layout {
	struct header header;
	enum role roles[MAX_COLUMNS];
	int partners[MAX_COLUMNS];
	uint64_t header_line; /* or 0 */
	uint64_t first_line; /* that holds a key */
	int narrowest; /* of the rows that do */
	int level_column; /* that may hold eMule's levels, or NO_COLUMN */
	char separator;
	bool chosen; /* by "column", so that any number of keys can share a row */
};

/* False for a plain list. May fail the scan. */
bool layout_find(struct scan *scan, const struct sample *sample,
		 struct layout *layout);

#endif
