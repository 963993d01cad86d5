// SPDX-License-Identifier: GPL-2.0
/* [crowdsec] */
#include <string.h>

#include "config/parser.h"

#define DEFAULT_POLL 10

static bool parse_url(struct parser *parser, const char *value)
{
	return value_url(parser, value, &parser->config->crowdsec.url);
}

static bool parse_key_file(struct parser *parser, const char *value)
{
	return value_path(parser, value, &parser->config->crowdsec.key_file);
}

static bool parse_poll(struct parser *parser, const char *value)
{
	return value_duration(parser, value, &parser->config->crowdsec.poll);
}

static bool parse_local(struct parser *parser, const char *value)
{
	return value_flag(parser, value, &parser->config->crowdsec.local);
}

/* Words between blanks or commas become the comma list that the API takes. */
static bool parse_filter(struct parser *parser, const char *value,
			 char **filter)
{
	char *next;

	if (!value_string(parser, value, filter))
		return false;
	next = *filter;
	while (*(value += strspn(value, " \t,"))) {
		const size_t length = strcspn(value, " \t,");

		if (next != *filter)
			*next++ = ',';
		next = mempcpy(next, value, length);
		value += length;
	}
	*next = '\0';
	return **filter || parser_fail(parser, "expected at least one word");
}

static bool parse_origins(struct parser *parser, const char *value)
{
	return parse_filter(parser, value, &parser->config->crowdsec.origins);
}

static bool parse_containing(struct parser *parser, const char *value)
{
	return parse_filter(parser, value,
			    &parser->config->crowdsec.scenarios_containing);
}

static bool parse_not_containing(struct parser *parser, const char *value)
{
	return parse_filter(parser, value,
			    &parser->config->crowdsec.scenarios_not_containing);
}

static struct config_place *open_crowdsec(struct parser *parser,
					  const char *name)
{
	(void)name;
	parser->config->crowdsec.poll = DEFAULT_POLL;
	return &parser->config->crowdsec.place;
}

static bool close_crowdsec(struct parser *parser)
{
	const struct config_crowdsec *crowdsec = &parser->config->crowdsec;

	return (crowdsec->url && crowdsec->key_file) ||
	       parser_fail_at(parser, crowdsec->place,
			      "[crowdsec] needs 'url' and 'key_file'");
}

const struct section config_crowdsec_section = {
	.kind = "crowdsec",
	.open = open_crowdsec,
	.close = close_crowdsec,
	.keys = {
		{ "url", parse_url, false },
		{ "key_file", parse_key_file, false },
		{ "poll", parse_poll, false },
		{ "local", parse_local, false },
		{ "origins", parse_origins, false },
		{ "scenarios_containing", parse_containing, false },
		{ "scenarios_not_containing", parse_not_containing, false },
	},
};
