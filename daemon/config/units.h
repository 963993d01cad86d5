/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Durations, counts and rates, as people write them in the config and on the
 * command line. A parser returns NULL, or the reason why the text is no good.
 */
#ifndef BLOOMGATE_UNITS_H
#define BLOOMGATE_UNITS_H

#include <stdint.h>

#define UNITS_TEXT_SIZE 32

struct units_text {
	char text[UNITS_TEXT_SIZE];
};

/* "90s", "1h 30m", "2 weeks", or plain seconds; from 1s to 100 years. */
const char *units_parse_duration(const char *text, uint32_t *seconds);
/* "1000", "1,000,000", "50M", "1.5k"; at least 1. */
const char *units_parse_count(const char *text, uint64_t *count);
/* "0.1%", "0.001", "1e-6"; between 0 and 1. */
const char *units_parse_rate(const char *text, double *rate);

/* For use in place: printf("%s", units_duration(90).text) gives "1m 30s". */
struct units_text units_duration(uint64_t seconds); /* the two largest units */
struct units_text units_count(uint64_t count); /* "1,234,567" */
struct units_text units_bytes(uint64_t bytes); /* "7.2 MiB" */
struct units_text units_percent(double fraction); /* "0.1%" */

#endif
