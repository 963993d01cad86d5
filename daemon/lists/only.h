/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The option "only": conditions such as "service=EC2,S3; region=eu-west-1", all
 * of which a record must meet. A condition without a field is met by any field.
 * Sets of conditions are bit masks.
 */
#ifndef LISTS_ONLY_H
#define LISTS_ONLY_H

#include "keys/text.h"

#define ONLY_MAX_CONDITIONS 8

struct condition {
	struct text field;
	struct text values;
};

struct only {
	struct condition conditions[ONLY_MAX_CONDITIONS];
	unsigned int count;
	unsigned int all;
	unsigned int fieldless;
};

/* Returns false if @option, which must outlive @only, is malformed. */
bool only_parse(struct only *only, const char *option);

/* The conditions that name @field. */
unsigned int only_naming(const struct only *only, struct text field);

/* Those of @candidates, and of the fieldless ones, that accept @value. */
unsigned int only_met(const struct only *only, unsigned int candidates,
		      struct text value);

#endif
