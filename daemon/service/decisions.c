// SPDX-License-Identifier: GPL-2.0
#include "service/decisions.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "keys/escape.h"
#include "keys/text.h"
#include "lib/name.h"
#include "service/protocol.h"

#define MAX_MSECS (BLOOMGATE_MAX_SECONDS * 1000.0)
/* The end of a decision that stands for the deletion of its id. */
#define DELETED INT64_MIN

/* Returns its milliseconds, or 0. */
static double take_unit(struct text *text)
{
	static const struct {
		const char *name;
		double msecs;
	} units[] = {
		{ "ns", 1e-6 }, { "\xc2\xb5s", 1e-3 }, { "us", 1e-3 },
		{ "ms", 1 },	{ "s", 1e3 },	       { "m", 6e4 },
		{ "h", 36e5 },
	};

	for (size_t i = 0; i < sizeof(units) / sizeof(*units); i++)
		if (text_take(text, units[i].name))
			return units[i].msecs;
	return 0;
}

bool decisions_parse_duration(const char *string, int64_t *msecs)
{
	struct text text = text_of(string);
	const bool negative = text_take(&text, "-");
	double total = 0;

	do {
		const size_t digits = strspn(text.start, "0123456789.");
		char *end;
		const double number = strtod(text.start, &end);
		double unit;

		if (!digits || end != text.start + digits)
			return false;
		text.start = end;
		unit = take_unit(&text);
		if (!unit)
			return false;
		total = MIN(total + number * unit, MAX_MSECS);
	} while (!text_is_empty(text));
	*msecs = (int64_t)(negative ? -total : total);
	return true;
}

static const char *member(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name)) ?: "";
}

/* Decisions come by the thousand for a few reasons, so @known shares them. */
static json_t *share_reason(json_t *known, const json_t *given)
{
	char raw[2 * PROTOCOL_MAX_REASON], reason[PROTOCOL_MAX_REASON];

	snprintf(raw, sizeof(raw), "%s: %s", member(given, "origin"),
		 member(given, "scenario"));
	if (!json_object_get(known, raw))
		json_object_set_new_nocheck(
			known, raw,
			json_string(escape_text(reason, sizeof(reason), raw,
						strlen(raw))));
	return json_incref(json_object_get(known, raw));
}

static void release(struct decision *decision)
{
	json_decref(decision->reason);
	free(decision->name);
}

static bool is_named(const json_t *given)
{
	return !strcasecmp(member(given, "scope"), "username");
}

/* A captcha is not ours to serve, and a country or a network is no key. */
static bool is_ours(const json_t *given)
{
	return !strcasecmp(member(given, "type"), "ban") &&
	       (is_named(given) ||
		text_is_one_of(text_of(member(given, "scope")),
			       WORDS("ip", "range")));
}

static int read_value(struct decision *decision, const json_t *given)
{
	const char *value = member(given, "value");
	const size_t length =
		json_string_length(json_object_get(given, "value"));
	char name[NAME_SIZE];

	if (!is_named(given))
		return range_parse(value, length, &decision->range) ? -EINVAL :
								      0;
	if (name_normalise(value, length, name) < 0)
		return -EINVAL;
	decision->name = strdup(name);
	return decision->name ? 0 : -ENOMEM;
}

static int take_new(struct decisions *decisions, const json_t *given,
		    int64_t now, json_t *reasons)
{
	const json_t *id = json_object_get(given, "id");
	struct decision decision = { .id = json_integer_value(id) };
	int err;

	if (!json_is_integer(id) ||
	    !decisions_parse_duration(member(given, "duration"),
				      &decision.ends))
		return -EINVAL;
	decision.ends += now;
	decision.reason = share_reason(reasons, given);
	err = decision.reason ? read_value(&decision, given) : -ENOMEM;
	err = err   ?:
		      buffer_append(&decisions->items, &decision,
				    sizeof(decision));
	if (err)
		release(&decision);
	return err;
}

static int take_all_new(struct decisions *decisions, const json_t *added,
			int64_t now, struct decisions_change *change)
{
	json_auto_t *reasons = json_object();

	for (size_t i = 0; i < json_array_size(added); i++) {
		const json_t *given = json_array_get(added, i);
		int err;

		if (!is_ours(given))
			continue;
		err = take_new(decisions, given, now, reasons);
		if (err == -ENOMEM)
			return err;
		change->unreadable += !!err;
		change->added += !err;
	}
	return 0;
}

static int take_all_deleted(struct decisions *decisions, const json_t *deleted,
			    struct decisions_change *change)
{
	for (size_t i = 0; i < json_array_size(deleted); i++) {
		const json_t *id =
			json_object_get(json_array_get(deleted, i), "id");
		const struct decision deletion = {
			json_integer_value(id), DELETED, NULL, NULL, { 0 }
		};

		if (!json_is_integer(id))
			continue;
		if (buffer_append(&decisions->items, &deletion,
				  sizeof(deletion)))
			return -ENOMEM;
		change->deleted++;
	}
	return 0;
}

static int compare(const void *left, const void *right)
{
	const struct decision *a = left, *b = right;

	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return (a->ends > b->ends) - (a->ends < b->ends);
}

/* Of each id the earliest end counts, so a deletion beats any repeat. */
static void settle(struct decisions *decisions, int64_t now)
{
	const size_t count = decisions_count(decisions);
	int64_t previous = 0;
	size_t kept = 0;

	qsort(decisions->items.data, count, sizeof(struct decision), compare);
	for (size_t i = 0; i < count; i++) {
		struct decision *decision = decisions_at(decisions, i);
		const bool repeat = i && decision->id == previous;

		previous = decision->id;
		if (repeat || decision->ends <= now)
			release(decision);
		else
			*decisions_at(decisions, kept++) = *decision;
	}
	decisions->items.size = kept * sizeof(struct decision);
	buffer_trim(&decisions->items);
}

static bool is_side(const json_t *side)
{
	return json_is_array(side) || json_is_null(side);
}

int decisions_apply(struct decisions *decisions, const json_t *answer,
		    int64_t now, struct decisions_change *change)
{
	const json_t *added = json_object_get(answer, "new");
	const json_t *deleted = json_object_get(answer, "deleted");
	int err;

	*change = (struct decisions_change){ 0 };
	if (!is_side(added) || !is_side(deleted))
		return -EBADMSG;
	err = take_all_new(decisions, added, now, change) ?:
		      take_all_deleted(decisions, deleted, change);
	if (change->added || change->deleted)
		settle(decisions, now);
	return err;
}

void decisions_free(struct decisions *decisions)
{
	for (size_t i = 0; i < decisions_count(decisions); i++)
		release(decisions_at(decisions, i));
	buffer_free(&decisions->items);
}
