// SPDX-License-Identifier: GPL-2.0
#include "lists/only.h"

/* "country=CN,RU", "country: CN", "country CN RU", or just "CN, RU". */
static struct condition parse_condition(struct text text)
{
	struct condition condition;
	struct text rest = text;

	if (text_split(text, "=", &condition.field, &condition.values) ||
	    text_split(text, ":", &condition.field, &condition.values))
		return (struct condition){ text_trim(condition.field),
					   text_trim(condition.values) };
	condition.field = text_take_word(&rest);
	condition.values = text_trim(rest);
	if (text_is_empty(condition.values) ||
	    text_find(condition.field, ',') || *condition.values.start == ',')
		return (struct condition){ NO_TEXT, text_trim(text) };
	return condition;
}

bool only_parse(struct only *only, const char *option)
{
	struct text rest = text_trim(text_of(option)), part;

	*only = (struct only){ 0 };
	while (!text_is_empty(rest)) {
		struct condition condition;

		text_split(rest, ";", &part, &rest);
		condition = parse_condition(part);
		if (only->count == ONLY_MAX_CONDITIONS ||
		    text_is_empty(condition.values))
			return false;
		if (text_is_empty(condition.field))
			only->fieldless |= 1U << only->count;
		only->all |= 1U << only->count;
		only->conditions[only->count++] = condition;
	}
	return true;
}

unsigned int only_naming(const struct only *only, struct text field)
{
	unsigned int naming = 0;

	for (unsigned int i = 0; i < only->count; i++)
		if (text_equal(only->conditions[i].field, field))
			naming |= 1U << i;
	return naming & ~only->fieldless;
}

static bool has_word(struct text words, struct text value)
{
	while (!text_is_empty(words))
		if (text_equal(text_take_word(&words), value))
			return true;
	return false;
}

/* Blanks separate values only where no comma does, and may be part of one. */
static bool accepts(struct text values, struct text value)
{
	struct text one;

	if (text_is_empty(value))
		return false;
	if (text_equal(values, value))
		return true;
	if (!text_find(values, ','))
		return has_word(values, value);
	while (!text_is_empty(values)) {
		text_split(values, ",", &one, &values);
		if (text_equal(text_trim(one), value))
			return true;
	}
	return false;
}

unsigned int only_met(const struct only *only, unsigned int candidates,
		      struct text value)
{
	unsigned int met = 0;

	candidates |= only->fieldless;
	for (unsigned int i = 0; i < only->count; i++)
		if (candidates & 1U << i &&
		    accepts(only->conditions[i].values, value))
			met |= 1U << i;
	return met;
}
