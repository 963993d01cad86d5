// SPDX-License-Identifier: GPL-2.0
#include "config/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST 32 /* letters that are compared */

static bool same(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts letters added, dropped, changed, or swapped with their neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
	const size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
	size_t cost[LONGEST + 1][LONGEST + 1] = { 0 };

	for (size_t i = 0; i <= LONGEST; i++)
		cost[i][0] = cost[0][i] = i;
	for (size_t i = 1; i <= rows; i++) {
		for (size_t j = 1; j <= columns; j++) {
			size_t best =
				cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]);

			best = MIN(best, cost[i - 1][j] + 1);
			best = MIN(best, cost[i][j - 1] + 1);
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) &&
			    same(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *word)
{
	const size_t distance = edit_distance(nearest->typed, word);

	if (!nearest->word || distance < nearest->distance) {
		nearest->word = word;
		nearest->distance = distance;
	}
}
