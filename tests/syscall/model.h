/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A slow and obviously right set over a small universe of keys: 64 IPv4 and 64
 * IPv6 addresses, with the prefixes among them, or 64 names.
 */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "device.h"

#define MODEL_BITS 6
#define MODEL_KEYS (1 << MODEL_BITS)
#define MODEL_OWNERS 3
#define MODEL_ANY_OWNER MODEL_OWNERS
#define MODEL_UNLISTED (-1)

/* 2^@width keys from number @index on; a name has width 0. */
struct model_key {
	enum bloomgate_key_type type;
	unsigned int index, width;
};

struct model {
	int8_t labels[BLOOMGATE_KEY_NAME + 1][MODEL_KEYS];
	/* A bit for each owner. */
	uint8_t bans[BLOOMGATE_KEY_NAME + 1][MODEL_BITS + 1][MODEL_KEYS];
};

/* The last one is empty. */
extern const char *const model_owners[MODEL_OWNERS + 1];

void model_init(struct model *model);
struct bloomgate_key model_real_key(struct model_key key);
int model_add(struct model *model, struct model_key key, unsigned int owner);
int model_remove(struct model *model, struct model_key key, unsigned int owner);
int model_flush(struct model *model, unsigned int owner);
int model_count_bans(const struct model *model);
/* Whether @match and @verdict are a right answer to a query for @key. */
bool model_accepts(const struct model *model, struct model_key key, int verdict,
		   const struct bloomgate_match *match);

#endif
