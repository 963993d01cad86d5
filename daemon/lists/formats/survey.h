/* SPDX-License-Identifier: GPL-2.0 */
/* Where a sample's addresses stand, when one separator splits it. */
#ifndef LISTS_FORMATS_SURVEY_H
#define LISTS_FORMATS_SURVEY_H

#include "lists/formats/format.h"
#include "lists/formats/row.h"

struct survey {
	const struct sample *sample;
	char separator;
	unsigned int rows; /* that hold a key and at least one other cell */
	unsigned int keys_only; /* those of them that hold nothing else */
	unsigned int lone_keys; /* lines that are one key */
	size_t first; /* the index of the first line of either kind */
	int width; /* of the widest row */
	int narrowest;
	unsigned int keys[MAX_COLUMNS];
	unsigned int filled[MAX_COLUMNS];
	unsigned int
		levels[MAX_COLUMNS]; /* numbers that eMule could have written */
};

/* What two columns look like side by side. */
struct pairing {
	unsigned int rows; /* in which both hold something */
	unsigned int ordered; /* they make a range */
	unsigned int ascending; /* that lies after the last one */
	unsigned int wide; /* that is more than its two ends */
	unsigned int blocks; /* and is a block, or continues the last one */
	unsigned int near; /* or is small */
	unsigned int extents; /* they make a prefix */
	unsigned int netmasks; /* with a dotted mask */
};

/* By the likeliest separator. False if none makes a table of the sample. */
bool survey_sample(const struct sample *sample, struct survey *survey);
struct pairing survey_pair(const struct survey *survey, int left, int right);

/* A range from the cells of a start and an end, which may be plain integers. */
const char *range_from_cells(struct text first, struct text last,
			     struct range *range);

#endif
