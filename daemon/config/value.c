// SPDX-License-Identifier: GPL-2.0
/* The kinds of value that several keys take. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/parser.h"
#include "config/units.h"

#define WORD_SEPARATORS " \t,"

bool value_check(struct parser *parser, const char *value, const char *reason)
{
	return !reason || parser_fail(parser, "%s = %.60s: %s",
				      parser->key->name, value, reason);
}

static int find_word(const char *value, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (!strcasecmp(value, words[i]))
			return i;
	return -1;
}

int value_choice(struct parser *parser, const char *value,
		 const char *const *words)
{
	const int choice = find_word(value, words);
	char reason[128] = "expected ";

	if (choice >= 0)
		return choice;
	for (size_t i = 0; words[i]; i++) {
		const size_t length = strlen(reason);
		const char *joint = words[i + 1] ? ", " : " or ";

		snprintf(reason + length, sizeof(reason) - length, "%s%s",
			 i ? joint : "", words[i]);
	}
	value_check(parser, value, reason);
	return -1;
}

bool value_flag(struct parser *parser, const char *value, bool *flag)
{
	static const char *const words[] = { "no",   "yes", "false",
					     "true", "off", "on",
					     "0",    "1",   NULL };
	const int choice = find_word(value, words);

	*flag = choice % 2;
	return choice >= 0 || value_check(parser, value, "expected yes or no");
}

bool value_duration(struct parser *parser, const char *value, uint32_t *seconds)
{
	return value_check(parser, value, units_parse_duration(value, seconds));
}

bool value_string(struct parser *parser, const char *value, char **string)
{
	*string = strdup(value);
	return *string || parser_fail(parser, "out of memory");
}

bool value_path(struct parser *parser, const char *value, char **path)
{
	const char *file = parser->at.file;
	const int directory = (int)(strrchr(file, '/') - file);

	if (*value == '/')
		return value_string(parser, value, path);
	if (asprintf(path, "%.*s/%s", directory, file, value) >= 0)
		return true;
	*path = NULL;
	return parser_fail(parser, "out of memory");
}

bool value_url(struct parser *parser, const char *value, char **url)
{
	if (strncasecmp(value, "https://", strlen("https://")) != 0 &&
	    strncasecmp(value, "http://", strlen("http://")) != 0)
		return parser_fail(parser,
				   "a URL starts with https:// or http://");
	if (strpbrk(value, " \t"))
		return parser_fail(
			parser,
			"a blank inside the URL; write it as %%20, and give each URL a line of its own");
	return value_string(parser, value, url);
}

char **value_append(struct parser *parser, struct config_strings *strings)
{
	char **items = reallocarray(strings->items, strings->count + 1,
				    sizeof(*items));

	if (!items) {
		parser_fail(parser, "out of memory");
		return NULL;
	}
	strings->items = items;
	items[strings->count] = NULL;
	return &items[strings->count++];
}

bool value_words(struct parser *parser, const char *value,
		 bool (*parse)(struct parser *parser, const char *word))
{
	char words[CONFIG_MAX_LINE + 1], *rest;
	const char *word;

	snprintf(words, sizeof(words), "%s", value);
	word = strtok_r(words, WORD_SEPARATORS, &rest);
	if (!word)
		return value_check(parser, value, "expected at least one word");
	for (; word; word = strtok_r(NULL, WORD_SEPARATORS, &rest))
		if (!parse(parser, word))
			return false;
	return true;
}
