// SPDX-License-Identifier: GPL-2.0
/* [list NAME] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/parser.h"

#define DEFAULT_REFRESH (12 * 3600) /* of a download */

static bool parse_from(struct parser *parser, const char *value)
{
	struct config_list *list = parser->list;
	const bool url = strstr(value, "://");
	char **source;

	if (list->from.count && url != list->downloaded)
		return parser_fail(
			parser,
			"a list is either files or URLs; give this one a list of its own");
	list->downloaded = url;
	source = value_append(parser, &list->from);
	return source && (url ? value_url(parser, value, source) :
				value_path(parser, value, source));
}

static bool parse_set(struct parser *parser, const char *value)
{
	const struct config_set *set;

	if (!parser_check_name(parser, &config_set_section, value))
		return false;
	set = sets_use(parser, value);
	if (set)
		parser->list->set = (size_t)(set - parser->config->sets);
	return set;
}

static bool parse_refresh(struct parser *parser, const char *value)
{
	return !strcasecmp(value, "never") ||
	       value_duration(parser, value, &parser->list->refresh);
}

static bool parse_local(struct parser *parser, const char *value)
{
	return value_flag(parser, value, &parser->list->local);
}

static bool parse_guard(struct parser *parser, const char *value)
{
	return value_flag(parser, value, &parser->list->guard);
}

static bool parse_only(struct parser *parser, const char *value)
{
	return value_string(parser, value, &parser->list->only);
}

static bool parse_column(struct parser *parser, const char *value)
{
	return value_string(parser, value, &parser->list->column);
}

static bool parse_header(struct parser *parser, const char *value)
{
	const size_t name_length = strcspn(value, ": \t");
	char **header;

	if (!name_length || value[name_length] != ':')
		return parser_fail(parser, "write a header as 'Name: value'");
	header = value_append(parser, &parser->list->headers);
	return header && value_string(parser, value, header);
}

static struct config_place *open_list(struct parser *parser, const char *name)
{
	struct config *config = parser->config;
	const struct config_list *earlier = config_find_list(config, name);
	struct config_list *lists;

	if (earlier)
		return &config->lists[earlier - config->lists].place;
	lists = reallocarray(config->lists, config->list_count + 1,
			     sizeof(*lists));
	if (!lists) {
		parser_fail(parser, "out of memory");
		return NULL;
	}
	config->lists = lists;
	parser->list = &lists[config->list_count++];
	*parser->list =
		(struct config_list){ .set = CONFIG_BLOCK, .guard = true };
	snprintf(parser->list->name, sizeof(parser->list->name), "%s", name);
	return &parser->list->place;
}

static bool close_list(struct parser *parser)
{
	struct config_list *list = parser->list;
	struct config_set *set = &parser->config->sets[list->set];

	if (!list->from.count)
		return parser_fail_at(
			parser, list->place,
			"list '%s' needs 'from = ' and a file or URL",
			list->name);
	if (list->headers.count && !list->downloaded)
		return parser_fail_at(parser,
				      parser_key_place(parser, "header"),
				      "'header' is for a list from a URL");
	if (set->list_count == BLOOMGATE_MAX_LISTS)
		return parser_fail_at(
			parser, list->place,
			"a set has at most %d lists; one list can have many 'from' lines",
			BLOOMGATE_MAX_LISTS);
	if (list->downloaded && !parser_key_place(parser, "refresh").line)
		list->refresh = DEFAULT_REFRESH;
	set->lists[set->list_count++] = parser->config->list_count - 1;
	return true;
}

const struct section config_list_section = {
	.kind = "list",
	.name_size = BLOOMGATE_LIST_SIZE,
	.open = open_list,
	.close = close_list,
	.keys = {
		{ "from", parse_from, true },
		{ "set", parse_set, false },
		{ "refresh", parse_refresh, false },
		{ "local", parse_local, false },
		{ "guard", parse_guard, false },
		{ "only", parse_only, false },
		{ "column", parse_column, false },
		{ "header", parse_header, true },
	},
};
