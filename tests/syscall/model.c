// SPDX-License-Identifier: GPL-2.0
#include "model.h"

#include "sets.h"

const char *const model_owners[] = { "ann", "ben", "a-much-longer-owner", "" };

void model_init(struct model *model)
{
	memset(model->labels, MODEL_UNLISTED, sizeof(model->labels));
	memset(model->bans, 0, sizeof(model->bans));
}

struct bloomgate_key model_real_key(struct model_key key)
{
	static const char letters[MODEL_KEYS * 4] = "names differ in length";
	struct bloomgate_key real;

	if (key.type == BLOOMGATE_KEY_NAME)
		return (struct bloomgate_key){ .type = key.type,
					       .length = key.index * 4 + 1,
					       .name = (uintptr_t)letters };
	real = key_of(key.type == BLOOMGATE_KEY_IPV4 ? "192.0.2.0" :
						       "2001:db8::");
	real.addr[real.length / 8 - 1] = key.index;
	real.length -= key.width;
	return real;
}

static uint8_t owner_mask(unsigned int owner)
{
	return owner == MODEL_ANY_OWNER ? UINT8_MAX : 1 << owner;
}

int model_add(struct model *model, struct model_key key, unsigned int owner)
{
	uint8_t *owners = &model->bans[key.type][key.width][key.index];
	const bool held = *owners & owner_mask(owner);

	*owners |= owner_mask(owner);
	return held ? BLOOMGATE_REFRESHED : BLOOMGATE_ADDED;
}

int model_remove(struct model *model, struct model_key key, unsigned int owner)
{
	uint8_t *owners = &model->bans[key.type][key.width][key.index];
	const bool held = *owners & owner_mask(owner);

	*owners &= ~owner_mask(owner);
	return held ? BLOOMGATE_REMOVED : BLOOMGATE_UNCHANGED;
}

int model_flush(struct model *model, unsigned int owner)
{
	const int before = model_count_bans(model);
	uint8_t *owners = (uint8_t *)model->bans;

	for (size_t i = 0; i < sizeof(model->bans); i++)
		owners[i] &= ~owner_mask(owner);
	return before - model_count_bans(model);
}

int model_count_bans(const struct model *model)
{
	const uint8_t *owners = (const uint8_t *)model->bans;
	int count = 0;

	for (size_t i = 0; i < sizeof(model->bans); i++)
		count += owners[i] ? __builtin_popcount(owners[i]) : 0;
	return count;
}

bool model_accepts(const struct model *model, struct model_key key, int verdict,
		   const struct bloomgate_match *match)
{
	const int8_t label = model->labels[key.type][key.index];
	uint8_t owners = 0;

	if (label != MODEL_UNLISTED)
		return verdict == BLOOMGATE_LISTED &&
		       match->origin == BLOOMGATE_ORIGIN_LIST &&
		       !strcmp(match->source, two_lists[label]);
	for (unsigned int width = 0; width <= MODEL_BITS; width++)
		owners |= model->bans[key.type][width]
				     [key.index >> width << width];
	if (!owners)
		return verdict == BLOOMGATE_ABSENT &&
		       all_zero(match, sizeof(*match));
	for (unsigned int owner = 0; owner < MODEL_OWNERS; owner++)
		if (!strcmp(match->source, model_owners[owner]))
			return verdict == BLOOMGATE_LISTED &&
			       match->origin == BLOOMGATE_ORIGIN_BAN &&
			       owners & owner_mask(owner);
	return false;
}
