// SPDX-License-Identifier: GPL-2.0
/* [set NAME] */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/parser.h"
#include "config/units.h"
#include "lib/sizing.h"

static bool parse_either(struct parser *parser, const char *value,
			 const char *first, const char *second, bool *is_second)
{
	const char *const words[] = { first, second, NULL };
	const int choice = value_choice(parser, value, words);

	*is_second = choice == 1;
	return choice >= 0;
}

static bool parse_type(struct parser *parser, const char *value)
{
	const int type = value_choice(parser, value, config_type_names);

	parser->set->type = type;
	return type >= 0;
}

static bool parse_mode(struct parser *parser, const char *value)
{
	return parse_either(parser, value, "exact", "bloom",
			    &parser->set->bloom);
}

static bool parse_capacity(struct parser *parser, const char *value)
{
	return value_check(parser, value,
			   units_parse_count(value, &parser->set->capacity));
}

static bool parse_rate(struct parser *parser, const char *value)
{
	return value_check(parser, value,
			   units_parse_rate(value, &parser->set->rate));
}

static bool parse_mark(struct parser *parser, const char *value)
{
	const char *number = value + strlen("mark");
	unsigned long long mark;
	char *end;

	number += strspn(number, " \t");
	mark = strtoull(number, &end, strncasecmp(number, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*number) || *end || !mark ||
	    mark > UINT32_MAX)
		return value_check(
			parser, value,
			"expected 'mark' and a number from 1 to 0xffffffff");
	parser->set->action = BLOOMGATE_ACTION_MARK;
	parser->set->mark = (uint32_t)mark;
	return true;
}

static bool parse_action(struct parser *parser, const char *value)
{
	int action = BLOOMGATE_ACTION_DROP;

	if (!strncasecmp(value, "mark", strlen("mark")))
		return parse_mark(parser, value);
	if (strcasecmp(value, "deny") != 0)
		action = value_choice(parser, value, config_action_names);
	parser->set->action = action;
	return action >= 0;
}

static bool parse_direction(struct parser *parser, const char *value)
{
	const int choice =
		value_choice(parser, value, config_direction_names + 1);

	parser->set->directions = (uint8_t)(choice + 1);
	return choice >= 0;
}

static bool parse_replies(struct parser *parser, const char *value)
{
	return parse_either(parser, value, "pass", "drop",
			    &parser->set->drop_replies);
}

static bool parse_match(struct parser *parser, const char *value)
{
	return parse_either(parser, value, "listed", "unlisted",
			    &parser->set->unlisted);
}

static struct config_place *open_set(struct parser *parser, const char *name)
{
	struct config_set *set = sets_use(parser, name);

	if (!set)
		return NULL;
	/* The definition's spelling counts, not that of an earlier use. */
	if (set >= parser->config->sets + CONFIG_BUILT_IN_SETS)
		snprintf(set->name, sizeof(set->name), "%s", name);
	parser->set = set;
	return &set->place;
}

static bool is_given(const struct parser *parser, const char *key)
{
	return parser_key_place(parser, key).line;
}

/* Fails on the line of @key, if it is @wrong and given. */
static bool refuse(struct parser *parser, bool wrong, const char *key,
		   const char *reason)
{
	return !wrong || !is_given(parser, key) ||
	       parser_fail_at(parser, parser_key_place(parser, key),
			      "'%s' in set '%s': %s", key, parser->set->name,
			      reason);
}

/* Programs ban into these sets by name: a ban must never come to admit. */
static bool check_built_in(struct parser *parser)
{
	static const char fixed[] =
		"a built-in set cannot be changed in this way; define a set of your own";
	const struct config_set *set = parser->set;
	const ptrdiff_t which = set - parser->config->sets;
	const bool allows = set->action == BLOOMGATE_ACTION_ALLOW;
	const bool names = set->type == BLOOMGATE_TYPE_NAME;

	return which >= CONFIG_BUILT_IN_SETS ||
	       (refuse(parser, names != (which == CONFIG_USERS), "type",
		       fixed) &&
		refuse(parser, allows != (which == CONFIG_ALLOW), "action",
		       fixed) &&
		refuse(parser, set->bloom, "mode", fixed) &&
		refuse(parser, set->unlisted, "match", fixed));
}

static bool check_names(struct parser *parser)
{
	static const char *const packet_keys[] = {
		"direction", "replies", "interfaces", "ports", "match", NULL,
	};
	const struct config_set *set = parser->set;

	if (set->type != BLOOMGATE_TYPE_NAME)
		return true;
	for (size_t i = 0; packet_keys[i]; i++)
		if (!refuse(parser, true, packet_keys[i],
			    "that is for sets of addresses"))
			return false;
	return refuse(parser,
		      set->action == BLOOMGATE_ACTION_COUNT ||
			      set->action == BLOOMGATE_ACTION_MARK,
		      "action", "a set of names takes drop, allow or none");
}

static bool check_bloom(struct parser *parser)
{
	const struct config_set *set = parser->set;
	struct bloomgate_bloom shape;
	int err;

	if (!set->bloom)
		return refuse(parser, true, "capacity",
			      "needs 'mode = bloom'") &&
		       refuse(parser, true, "rate", "needs 'mode = bloom'");
	err = sizing_choose(set->capacity, set->rate, &shape);
	return refuse(parser,
		      !is_given(parser, "capacity") ||
			      !is_given(parser, "rate"),
		      "mode",
		      "a bloom set needs 'capacity' and 'rate', such as 50M and 0.1%") &&
	       refuse(parser, err == -EDOM, "rate",
		      "it must lie between 1e-9 and 50%") &&
	       refuse(parser, err, "capacity",
		      "at this rate that is past the limit of 1 GiB a set; see `bloomgate size`");
}

static bool check_unlisted(struct parser *parser)
{
	const struct config_set *set = parser->set;

	return !set->unlisted ||
	       (refuse(parser, !set->port_count, "match",
		       "'unlisted' needs 'ports', or it would shut out the world") &&
		refuse(parser, set->action == BLOOMGATE_ACTION_ALLOW, "match",
		       "'unlisted' does not go with 'action = allow'") &&
		refuse(parser, set->bloom, "match",
		       "'unlisted' needs an exact set, which can hold the local networks"));
}

static bool close_set(struct parser *parser)
{
	struct config_set *set = parser->set;

	if (set->bloom && !is_given(parser, "action"))
		set->action = BLOOMGATE_ACTION_NONE;
	if (set->action == BLOOMGATE_ACTION_ALLOW &&
	    !is_given(parser, "direction"))
		set->directions = BLOOMGATE_IN | BLOOMGATE_OUT;
	return check_built_in(parser) && check_names(parser) &&
	       check_bloom(parser) && check_unlisted(parser);
}

const struct section config_set_section = {
	.kind = "set",
	.name_size = BLOOMGATE_SET_SIZE,
	.open = open_set,
	.close = close_set,
	.keys = {
		{ "type", parse_type, false },
		{ "mode", parse_mode, false },
		{ "capacity", parse_capacity, false },
		{ "rate", parse_rate, false },
		{ "action", parse_action, false },
		{ "direction", parse_direction, false },
		{ "replies", parse_replies, false },
		{ "interfaces", scope_add_interfaces, false },
		{ "ports", scope_add_ports, false },
		{ "match", parse_match, false },
	},
};
