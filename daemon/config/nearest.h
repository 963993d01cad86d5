/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the word that somebody meant to type. */
#ifndef BLOOMGATE_NEAREST_H
#define BLOOMGATE_NEAREST_H

#include <stddef.h>

/* Start with @typed alone, and offer each word that would have been right. */
struct nearest {
	const char *typed;
	const char *word;
	size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *word);

#endif
