// SPDX-License-Identifier: LGPL-2.1-or-later
#include "config/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "uapi/bloomgate.h"

#define DIGITS "0123456789"
#define BLANKS " \t"
#define MAX_COUNT 1e15

static const struct period {
	const char *name;
	uint32_t seconds;
} periods[] = {
	{ "years", 365 * 86400 }, { "weeks", 7 * 86400 }, { "days", 86400 },
	{ "hours", 3600 },	  { "minutes", 60 },	  { "seconds", 1 },
	{ "hrs", 3600 },	  { "mins", 60 },	  { "secs", 1 },
};

#define PERIODS (sizeof(periods) / sizeof(*periods))

/* Unlike strtod(), takes no sign, hexadecimal, "inf" or "nan". */
static bool take_number(const char **text, double *number)
{
	size_t length = strspn(*text, DIGITS ".eE-+");
	char *end;

	if (!isdigit((unsigned char)**text) && **text != '.')
		return false;
	*number = strtod(*text, &end);
	if (end == *text || end > *text + length)
		return false;
	*text = end + strspn(end, BLANKS);
	return true;
}

/* Any start of a unit's name will do. Returns 0 for an unknown one. */
static uint32_t take_period(const char **text)
{
	const char *name = *text;
	size_t length = 0;

	while (isalpha((unsigned char)name[length]))
		length++;
	*text += length + strspn(name + length, BLANKS);
	/* To systemd that is a month, and to others a minute. */
	if (length == 1 && *name == 'M')
		return 0;
	for (size_t i = 0; length && i < PERIODS; i++)
		if (!strncasecmp(name, periods[i].name, length))
			return periods[i].seconds;
	return 0;
}

const char *units_parse_duration(const char *text, uint32_t *seconds)
{
	const bool bare = !text[strspn(text, DIGITS)];
	double total = 0, number;

	do {
		uint32_t period = 0;

		if (take_number(&text, &number))
			period = bare ? 1 : take_period(&text);
		if (!period)
			return "expected a duration such as 90s, 10m, 12h, 30d or 1y";
		total += number * period;
	} while (*text);
	if (total < 1)
		return "the shortest duration is 1s";
	if (total > BLOOMGATE_MAX_SECONDS)
		return "the longest duration is 100 years";
	*seconds = (uint32_t)total;
	return NULL;
}

/* Drops separators, but only before three digits: "1,5M" is not 15M. */
static bool ungroup(const char *text, char plain[UNITS_TEXT_SIZE])
{
	size_t length = 0;

	for (; *text && length < UNITS_TEXT_SIZE - 1; text++)
		if (!strchr(",_ ", *text) || strspn(text + 1, DIGITS) != 3)
			plain[length++] = *text;
	plain[length] = '\0';
	return !*text;
}

const char *units_parse_count(const char *text, uint64_t *count)
{
	static const char malformed[] =
		"expected a count such as 5000, 200k or 50M";
	char plain[UNITS_TEXT_SIZE];
	const char *rest = plain;
	double number;

	if (!ungroup(text, plain) || !take_number(&rest, &number))
		return malformed;
	if (!strcasecmp(rest, "k"))
		number *= 1e3;
	else if (!strcasecmp(rest, "M"))
		number *= 1e6;
	else if (!strcasecmp(rest, "G"))
		number *= 1e9;
	else if (*rest || (strchr(plain, '.') && !strpbrk(plain, "eE")))
		return malformed; /* "50.000" is fifty thousand to many */
	if (number < 1)
		return "the smallest count is 1";
	if (number > MAX_COUNT)
		return "the largest count is 1000000G";
	*count = (uint64_t)(number + 0.5); /* NOLINT(*-incorrect-roundings) */
	return NULL;
}

const char *units_parse_rate(const char *text, double *rate)
{
	double number;

	if (!take_number(&text, &number) || (*text && strcmp(text, "%") != 0))
		return "expected a rate such as 0.1% or 0.001";
	if (*text)
		number /= 100;
	if (number <= 0 || number >= 1)
		return "a rate lies between 0% and 100%, such as 0.1% or 0.001";
	*rate = number;
	return NULL;
}

struct units_text units_duration(uint64_t seconds)
{
	static const struct period shown[] = {
		{ "y", 365 * 86400 }, { "d", 86400 }, { "h", 3600 },
		{ "m", 60 },	      { "s", 1 },
	};
	const struct period *large = shown;
	struct units_text out;
	uint64_t rest = 0;

	while (large->seconds > 1 && seconds < large->seconds)
		large++;
	if (large->seconds > 1)
		rest = seconds % large->seconds / large[1].seconds;
	if (rest)
		snprintf(out.text, sizeof(out.text), "%" PRIu64 "%s %u%s",
			 seconds / large->seconds, large->name,
			 (unsigned int)rest, large[1].name);
	else
		snprintf(out.text, sizeof(out.text), "%" PRIu64 "%s",
			 seconds / large->seconds, large->name);
	return out;
}

struct units_text units_count(uint64_t count)
{
	char digits[UNITS_TEXT_SIZE];
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, count);
	struct units_text out = { "" };
	char *next = out.text;

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*next++ = ',';
		*next++ = digits[i];
	}
	return out;
}

struct units_text units_bytes(uint64_t bytes)
{
	static const char *const names[] = { "B",   "KiB", "MiB", "GiB",
					     "TiB", "PiB", "EiB" };
	double amount = (double)bytes;
	struct units_text out;
	size_t unit = 0;

	for (; amount >= 1024; unit++)
		amount /= 1024;
	snprintf(out.text, sizeof(out.text), "%.*f %s", unit ? 1 : 0, amount,
		 names[unit]);
	return out;
}

struct units_text units_percent(double fraction)
{
	struct units_text out;
	int decimals = 1, length;

	/* Three significant digits, and never an exponent. */
	for (double shown = fraction * 100; shown < 10 && decimals < 16;
	     decimals++) /* NOLINT(*-flp30-c) */
		shown *= 10;
	length = snprintf(out.text, sizeof(out.text) - 1, "%.*f", decimals,
			  fraction * 100);
	while (out.text[length - 1] == '0')
		length--;
	if (out.text[length - 1] == '.')
		length--;
	memcpy(out.text + length, "%", 2);
	return out;
}
