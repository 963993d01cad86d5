// SPDX-License-Identifier: GPL-2.0
/* The table of sets: the built-in ones, and those used or defined so far. */
#include <stdio.h>

#include "config/nearest.h"
#include "config/parser.h"

static struct config_set *add_set(struct config *config, const char *name)
{
	struct config_set *set = &config->sets[config->set_count++];

	snprintf(set->name, sizeof(set->name), "%s", name);
	set->directions = BLOOMGATE_IN;
	return set;
}

void sets_start(struct config *config)
{
	add_set(config, "block");
	add_set(config, "allow")->action = BLOOMGATE_ACTION_ALLOW;
	add_set(config, "users")->type = BLOOMGATE_TYPE_NAME;
	config->sets[CONFIG_ALLOW].directions |= BLOOMGATE_OUT;
}

struct config_set *sets_use(struct parser *parser, const char *name)
{
	struct config *config = parser->config;
	const struct config_set *known = config_find_set(config, name);

	if (known)
		return &config->sets[known - config->sets];
	if (config->set_count == BLOOMGATE_MAX_SETS) {
		parser_fail(
			parser,
			"there can be at most %d sets, with block, allow and users",
			BLOOMGATE_MAX_SETS);
		return NULL;
	}
	parser->first_uses[config->set_count] = parser->at;
	return add_set(config, name);
}

static bool is_defined(const struct config *config, size_t set)
{
	return set < CONFIG_BUILT_IN_SETS || config->sets[set].place.file;
}

static bool fail_undefined(struct parser *parser, size_t set)
{
	const struct config *config = parser->config;
	struct nearest nearest = { .typed = config->sets[set].name };

	for (size_t i = 0; i < config->set_count; i++)
		if (is_defined(config, i))
			nearest_offer(&nearest, config->sets[i].name);
	return parser_fail_at(
		parser, parser->first_uses[set],
		"unknown set '%s'; did you mean '%s'? A new set needs a [set %s] section",
		nearest.typed, nearest.word, nearest.typed);
}

/*
 * A name is labelled with the first list that holds it. A label that spares
 * accounts must not hide one that does not.
 */
static void put_sparing_lists_last(const struct config *config,
				   struct config_set *set)
{
	size_t firm = 0;

	for (size_t i = 0; i < set->list_count; i++) {
		const size_t list = set->lists[i];

		if (config_spares_accounts(&config->lists[list]))
			continue;
		for (size_t j = i; j > firm; j--)
			set->lists[j] = set->lists[j - 1];
		set->lists[firm++] = list;
	}
}

bool sets_finish(struct parser *parser)
{
	for (size_t i = 0; i < parser->config->set_count; i++) {
		struct config_set *set = &parser->config->sets[i];

		if (!is_defined(parser->config, i))
			return fail_undefined(parser, i);
		if (set->type == BLOOMGATE_TYPE_NAME)
			put_sparing_lists_last(parser->config, set);
		/* One label is kept for the local addresses. */
		if (set->unlisted && set->list_count == BLOOMGATE_MAX_LISTS)
			return parser_fail_at(
				parser, set->place,
				"a set with 'match = unlisted' has at most %d lists",
				BLOOMGATE_MAX_LISTS - 1);
	}
	return true;
}
