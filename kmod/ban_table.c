// SPDX-License-Identifier: GPL-2.0
#include <linux/sizes.h>

#include "ban_table.h"

#define MIN_SPARE 64U
#define MAX_SPARE 1000000U
#define MAX_RETIRED SZ_32M
#define PLACE_BITS 23
#define PLACE_MASK (BIT(PLACE_BITS) - 1)

static_assert(BLOOMGATE_MAX_BANS + MAX_SPARE < PLACE_MASK);

static atomic_long_t retired_bytes;

/* What a table is sized from. */
struct survey {
	struct bg_census census[BG_FAMILIES];
	const char *owner; /* the latest */
	size_t text_bytes;
	u32 bans;
};

static __always_inline struct bg_probe
probe_hash(const struct bg_ban_table *table, u64 hash)
{
	return (struct bg_probe){ (hash >> 32) * table->nr_slots >> 32,
				  hash & ~PLACE_MASK };
}

static __always_inline struct bg_probe
probe_grade(const struct bg_ban_table *table, struct bg_addr addr,
	    unsigned int grade)
{
	const struct bg_addr *mask = &table->masks[grade];

	return probe_hash(table,
			  bg_hash_words(&table->hasher, addr.high & mask->high,
					addr.low & mask->low, grade));
}

static __always_inline struct bg_probe
probe_key(const struct bg_ban_table *table, const struct bg_key *key)
{
	if (bg_key_is_name(key))
		return probe_hash(table, bg_key_hash(key, &table->hasher));
	return probe_grade(table, key->addr, key->length / BG_GRADE_BITS);
}

/* At the end it returns NULL, and the probe rests on a free slot. */
static __always_inline struct bg_ban *
next_candidate(const struct bg_ban_table *table, struct bg_probe *probe)
{
	u32 slot;

	/* Pairs with the release in bg_ban_table_append(). */
	while ((slot = smp_load_acquire(&table->slots[probe->slot]))) {
		if (++probe->slot == table->nr_slots)
			probe->slot = 0;
		if ((slot & ~PLACE_MASK) == probe->tag)
			return &table->log[(slot & PLACE_MASK) - 1];
	}
	return NULL;
}

static __always_inline const struct bg_ban *
find_holder(const struct bg_ban_table *table, struct bg_probe probe,
	    const struct bg_key *key)
{
	const struct bg_ban *ban;

	while ((ban = next_candidate(table, &probe)))
		if (bg_key_holds(&ban->key, key) && !bg_ban_is_over(ban))
			break;
	return ban;
}

const struct bg_ban *bg_ban_table_find_name(const struct bg_ban_table *table,
					    const struct bg_key *name)
{
	return find_holder(table, probe_key(table, name), name);
}

const struct bg_ban *bg_ban_table_find_address(const struct bg_ban_table *table,
					       struct bg_addr addr, u8 type)
{
	const struct bg_key key = { .addr = addr, .type = type };
	u64 grades = READ_ONCE(table->grades[bg_key_family(&key)]);
	struct bg_probe probes[BG_GRADES] __uninitialized, *probe = probes;
	const struct bg_ban *ban = NULL;

	for (; grades; grades &= grades - 1, probe++) {
		*probe = probe_grade(table, addr, __ffs64(grades));
		__builtin_prefetch(&table->slots[probe->slot]);
	}
	while (!ban && probe > probes)
		ban = find_holder(table, *--probe, &key);
	return ban;
}

/*
 * @owner's ban on just this key, even a lifted one; with no owner, anybody's.
 * To get another, pass in the @previous one, and @probe as that call left it.
 */
struct bg_ban *bg_ban_table_get(const struct bg_ban_table *table,
				const struct bg_key *key, const char *owner,
				const struct bg_ban *previous,
				struct bg_probe *probe)
{
	struct bg_ban *ban;

	if (!table)
		return NULL;
	if (!previous)
		*probe = probe_key(table, key);
	while ((ban = next_candidate(table, probe)))
		if (bg_key_equal(&ban->key, key) &&
		    (!*owner || !strcmp(bg_ban_owner(ban), owner)))
			break;
	return ban;
}

/* @ban, or else the next one that has not been lifted, or NULL. */
struct bg_ban *bg_ban_table_skip(const struct bg_ban_table *table,
				 struct bg_ban *ban)
{
	for (; ban < table->end; ban++) {
		bg_yield(ban - table->log);
		if (bg_ban_deadline(ban) != BG_LIFTED)
			return ban;
	}
	return NULL;
}

struct bg_ban *bg_ban_table_seek(const struct bg_ban_table *table, u64 serial)
{
	struct bg_ban *low, *high;

	if (!table)
		return NULL;
	for (low = table->log, high = table->end; low < high;) {
		struct bg_ban *middle = low + (high - low) / 2;

		if (bg_ban_serial(table, middle) < serial)
			low = middle + 1;
		else
			high = middle;
	}
	return bg_ban_table_skip(table, low);
}

static struct bg_span span_of(const struct bg_key *prefix)
{
	return (struct bg_span){ prefix->addr.high,
				 prefix->addr.high |
					 ~bg_mask64(prefix->length) };
}

/* Neighbours in the log share one copy of their owner. */
static size_t owner_bytes(const char *owner, const char *before)
{
	if (before && (owner == before || !strcmp(owner, before)))
		return 0;
	return strlen(owner) + 1;
}

static size_t name_bytes(const struct bg_key *key)
{
	return bg_key_is_name(key) ? key->length : 0;
}

static const void *put_text(struct bg_ban_table *table, const void *text,
			    size_t bytes)
{
	table->text -= bytes;
	return memcpy(table->text, text, bytes);
}

/* Copies the text. Returns false, with nothing done, if it is full. */
bool bg_ban_table_append(struct bg_ban_table *table,
			 const struct bg_claim *claim)
{
	const struct bg_key *key = claim->key;
	struct bg_probe probe = probe_key(table, key);
	u32 place = table->end - table->log;
	struct bg_ban *ban = table->end;
	const char *owner = place ? bg_ban_owner(ban - 1) : NULL;
	size_t bytes = owner_bytes(claim->owner, owner);

	if (place == table->nr_slots / 2 ||
	    table->text - (char *)ban < sizeof(*ban) + bytes + name_bytes(key))
		return false;
	if (!bg_key_is_name(key)) {
		struct bg_front *front = &table->fronts[bg_key_family(key)];
		u64 *grades = &table->grades[bg_key_family(key)];

		if (!front->grows || !bg_front_add(front, span_of(key)))
			return false;
		WRITE_ONCE(*grades,
			   *grades | BIT_ULL(key->length / BG_GRADE_BITS));
	}
	if (bytes)
		owner = put_text(table, claim->owner, bytes);
	*ban = (struct bg_ban){ *key, owner - (char *)ban,
				ATOMIC64_INIT(claim->deadline) };
	if (bg_key_is_name(key))
		ban->key.name = put_text(table, key->name, key->length);
	table->serials[place] = claim->serial;
	table->end++;
	while (next_candidate(table, &probe))
		continue;
	/* A reader that finds the slot finds the whole ban. */
	smp_store_release(&table->slots[probe.slot], probe.tag | (place + 1));
	return true;
}

static void count_ban(struct survey *survey, const struct bg_key *key,
		      const char *owner)
{
	survey->bans++;
	survey->text_bytes +=
		owner_bytes(owner, survey->owner) + name_bytes(key);
	survey->owner = owner;
	if (!bg_key_is_name(key))
		bg_census_add(&survey->census[bg_key_family(key)],
			      span_of(key));
}

/*
 * A wide IPv6 prefix takes many cells of a front, and never gives them back. If
 * only those that stand were planned for, each that came and went cost a copy.
 */
static void count_wide_lifted(struct bg_census *census,
			      const struct bg_ban_table *table)
{
	const struct bg_ban *ban;

	for (ban = table->log; ban < table->end; ban++) {
		if (ban->key.type == BLOOMGATE_KEY_IPV6 &&
		    ban->key.length < 64 && bg_ban_deadline(ban) == BG_LIFTED)
			bg_census_add(census, span_of(&ban->key));
		bg_yield(ban - table->log);
	}
}

static void free_table(struct bg_ban_table *table)
{
	unsigned int family;

	for (family = 0; family < BG_FAMILIES; family++)
		bg_front_destroy(&table->fronts[family]);
	kvfree(table);
}

static void free_retired(struct rcu_head *rcu)
{
	struct bg_ban_table *table = container_of(rcu, typeof(*table), rcu);

	atomic_long_sub(table->bytes, &retired_bytes);
	free_table(table);
}

/* May sleep, since tables can be made faster than grace periods free them. */
void bg_ban_table_retire(struct bg_ban_table *table)
{
	if (!table)
		return;
	if (atomic_long_fetch_add(table->bytes, &retired_bytes) > MAX_RETIRED)
		rcu_barrier();
	call_rcu(&table->rcu, free_retired);
}

static struct bg_ban_table *new_table(struct survey *survey)
{
	u32 spare = clamp(survey->bans, MIN_SPARE, MAX_SPARE);
	u32 room = survey->bans + spare;
	size_t text =
		survey->text_bytes + survey->text_bytes / survey->bans * spare;
	struct bg_ban_table *table;
	size_t log_bytes = sizeof(*table) + room * sizeof(*table->log) +
			   ALIGN(text, sizeof(u64));
	size_t bytes = log_bytes + room * (sizeof(u64) + 2 * sizeof(u32));
	unsigned int i, family;

	table = bg_table_alloc(bytes);
	if (!table)
		return NULL;
	table->log = (struct bg_ban *)(table + 1);
	table->end = table->log;
	table->text = (char *)table + log_bytes;
	table->serials = (u64 *)table->text;
	table->slots = (u32 *)(table->serials + room);
	table->nr_slots = 2 * room;
	table->bytes = bytes;
	for (i = 0; i < BG_GRADES; i++)
		table->masks[i] = bg_netmask(i * BG_GRADE_BITS);
	bg_hasher_init(&table->hasher, get_random_u64(), get_random_u64());
	for (family = 0; family < BG_FAMILIES; family++) {
		struct bg_census *census = &survey->census[family];

		census->ipv4 = family == BG_FAMILY_IPV4;
		census->min_shift = bg_min_shift(census->ipv4, 0);
		census->will_grow =
			memchr_inv(census->ranges, 0, sizeof(census->ranges));
		if (bg_front_init(&table->fronts[family], census)) {
			free_table(table);
			return NULL;
		}
		table->bytes += bg_front_bytes(&table->fronts[family]);
	}
	return table;
}

/*
 * A table of the bans that stand in @old, and then @newcomer, with room for
 * about as many again. One of the two may be NULL, if the other has a ban.
 */
struct bg_ban_table *bg_ban_table_copy(const struct bg_ban_table *old,
				       const struct bg_claim *newcomer)
{
	struct survey survey = {};
	struct bg_ban_table *table;
	struct bg_ban *ban;
	bool whole = true;

	bg_for_each_ban(ban, old, 0)
		count_ban(&survey, &ban->key, bg_ban_owner(ban));
	if (newcomer)
		count_ban(&survey, newcomer->key, newcomer->owner);
	if (newcomer && old && newcomer->key->type == BLOOMGATE_KEY_IPV6)
		count_wide_lifted(&survey.census[BG_FAMILY_IPV6], old);
	table = new_table(&survey);
	if (!table)
		return NULL;
	bg_for_each_ban(ban, old, 0) {
		const struct bg_claim claim = bg_ban_claim(old, ban);

		whole &= bg_ban_table_append(table, &claim);
	}
	if (newcomer)
		whole &= bg_ban_table_append(table, newcomer);
	if (!WARN_ON_ONCE(!whole))
		return table;
	free_table(table);
	return NULL;
}
