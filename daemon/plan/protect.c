// SPDX-License-Identifier: GPL-2.0
/* Keeps lists from blocking this host's own networks and accounts. */
#include <stdio.h>

#include "config/units.h"
#include "keys/escape.h"
#include "plan/plan.h"

#define SAMPLES 16
#define SAMPLE_TEXT_SIZE 320

static bool is_empty(const struct keys *keys)
{
	return !keys->v4.size && !keys->v6.size && !keys->names.size;
}

static bool harms(const struct config_set *set)
{
	return set->action == BLOOMGATE_ACTION_DROP && !set->unlisted;
}

bool plan_leaves_out(const struct config_set *set,
		     const struct config_list *list)
{
	if (set->type == BLOOMGATE_TYPE_NAME)
		return harms(set) && config_spares_accounts(list);
	return harms(set) && !list->local;
}

/* Where the local keys of @list are recorded, or NULL if nobody need know. */
static struct keys *find_record(const struct config_set *set,
				const struct config_list *list,
				struct plan_findings *findings)
{
	if (plan_leaves_out(set, list))
		return &findings->left_out;
	return harms(set) && set->type == BLOOMGATE_TYPE_NAME ?
		       &findings->denied :
		       NULL;
}

const struct keys *plan_protect(const struct config_set *set,
				const struct config_list *list,
				const struct host *host,
				const struct keys *keys, struct keys *scratch,
				struct plan_findings *findings)
{
	struct keys *record = find_record(set, list, findings);

	if (!record)
		return keys;
	keys_free(record);
	if (keys_intersect(keys, &host->local, record))
		return NULL;
	if (record != &findings->left_out || is_empty(record))
		return keys;
	keys_free(scratch);
	return keys_subtract(keys, record, scratch) ? NULL : scratch;
}

static int split_piece(const struct keys *piece, const struct keys *local,
		       struct keys *found, struct keys *rest)
{
	const struct bloomgate_name *name = NULL;
	int err = 0;

	for (size_t i = 0; !err && i < keys_range_count(piece); i++) {
		struct range range;

		keys_range_at(piece, i, &range);
		err = keys_add_range(keys_overlap(local, &range) ? found : rest,
				     &range);
	}
	while (!err && (name = keys_next_name(piece, name))) {
		const char *text = (const char *)name->text;
		const size_t length = name_length(name);

		err = keys_add_name(
			keys_hold_name(local, text, length) ? found : rest,
			text, length);
	}
	return err ?: keys_merge(found);
}

const struct keys *
plan_protect_piece(const struct config_set *set, const struct config_list *list,
		   const struct host *host, const struct keys *piece,
		   struct keys *scratch, struct plan_findings *findings)
{
	struct keys *record = find_record(set, list, findings);

	if (!record)
		return piece;
	keys_free(scratch);
	if (split_piece(piece, &host->local, record, scratch))
		return NULL;
	return record == &findings->left_out ? scratch : piece;
}

struct sample {
	char text[SAMPLE_TEXT_SIZE];
	size_t shown;
	size_t hidden;
};

static void add_sample(struct sample *sample, const char *key)
{
	const size_t used = strlen(sample->text);

	if (sample->hidden || sample->shown == SAMPLES ||
	    used + strlen(key) + sizeof(", ") > sizeof(sample->text))
		sample->hidden++;
	else
		snprintf(sample->text + used, sizeof(sample->text) - used,
			 "%s%s", sample->shown++ ? ", " : "", key);
}

static void take_sample(const struct keys *keys, struct sample *sample)
{
	const struct bloomgate_name *name = NULL;
	char text[RANGE_TEXT_SIZE];

	for (size_t i = 0; i < keys_range_count(keys); i++) {
		struct range range;

		keys_range_at(keys, i, &range);
		range_format(&range, text);
		add_sample(sample, text);
	}
	while ((name = keys_next_name(keys, name)))
		add_sample(sample, escape_text(text, sizeof(text),
					       (const char *)name->text,
					       name_length(name)));
}

bool plan_describe(const struct plan_findings *findings,
		   char sentence[PLAN_TEXT_SIZE])
{
	const bool denies = !is_empty(&findings->denied);
	const struct keys *keys = denies ? &findings->denied :
					   &findings->left_out;
	struct sample sample = { 0 };
	char more[64] = "";

	if (is_empty(keys))
		return false;
	take_sample(keys, &sample);
	if (sample.hidden)
		snprintf(more, sizeof(more), " and %s more",
			 units_count(sample.hidden).text);
	snprintf(sentence, PLAN_TEXT_SIZE, "%s local %s: %s%s%s",
		 denies ? "denies" : "left out",
		 keys->names.size ? "accounts" : "addresses", sample.text, more,
		 denies ? "" : " ('local = yes' keeps them in)");
	return true;
}

void plan_findings_free(struct plan_findings *findings)
{
	keys_free(&findings->left_out);
	keys_free(&findings->denied);
}
