/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a set's bans lie: a log, under a hash index, behind Bloom fronts. None
 * of them ever forgets, so an add allocates nothing and a reader meets nothing
 * half gone. A lifted ban only loses its deadline. When the table is full, or
 * mostly stale, the bans that stand are copied to a new one.
 *
 * A lookup cannot afford to try every prefix length. So a prefix is hashed with
 * its length rounded down to a multiple of four, its grade: 192.0.2.64/26 is
 * filed under 192.0.2.0/24, with at most 14 others. A lookup asks each grade
 * that is in use, and checks what it finds against the log.
 *
 * Writers exclude each other; readers need RCU alone.
 */
#ifndef BG_BAN_TABLE_H
#define BG_BAN_TABLE_H

#include "deadline.h"
#include "key.h"

#define BG_LIFTED 0 /* as a deadline */
#define BG_GRADE_BITS 4
#define BG_GRADES (128 / BG_GRADE_BITS + 1)

/* Half a cache line. */
struct bg_ban {
	struct bg_key key;
	u32 owner; /* bytes from here to its text */
	atomic64_t deadline;
};

/* A ban outside the table. */
struct bg_claim {
	const struct bg_key *key;
	const char *owner;
	u64 deadline;
	u64 serial;
};

/* A walk along the slots that may hold one hash. */
struct bg_probe {
	u32 slot, tag;
};

struct bg_ban_table {
	struct bg_front fronts[BG_FAMILIES];
	u64 grades[BG_FAMILIES]; /* a bit for each that is in use */
	u32 *slots; /* some bits of the hash and a place in the log, or 0 */
	u32 nr_slots;
	/* The log grows up to @end, and its owners and names down to @text. */
	struct bg_ban *log, *end;
	char *text;
	u64 *serials; /* by place; they ascend, and survive a copy */
	size_t bytes;
	struct bg_addr masks[BG_GRADES];
	struct bg_hasher hasher;
	struct rcu_head rcu;
} __aligned(sizeof(struct bg_ban)); /* the arrays follow */

struct bg_ban_table *bg_ban_table_copy(const struct bg_ban_table *old,
				       const struct bg_claim *newcomer);
void bg_ban_table_retire(struct bg_ban_table *table);
bool bg_ban_table_append(struct bg_ban_table *table,
			 const struct bg_claim *claim);
struct bg_ban *bg_ban_table_get(const struct bg_ban_table *table,
				const struct bg_key *key, const char *owner,
				const struct bg_ban *previous,
				struct bg_probe *probe);
struct bg_ban *bg_ban_table_seek(const struct bg_ban_table *table, u64 serial);
struct bg_ban *bg_ban_table_skip(const struct bg_ban_table *table,
				 struct bg_ban *ban);
const struct bg_ban *bg_ban_table_find_name(const struct bg_ban_table *table,
					    const struct bg_key *name);
const struct bg_ban *bg_ban_table_find_address(const struct bg_ban_table *table,
					       struct bg_addr addr, u8 type);

static inline const char *bg_ban_owner(const struct bg_ban *ban)
{
	return (const char *)ban + ban->owner;
}

static inline u64 bg_ban_serial(const struct bg_ban_table *table,
				const struct bg_ban *ban)
{
	return table->serials[ban - table->log];
}

static inline u64 bg_ban_deadline(const struct bg_ban *ban)
{
	return atomic64_read(&ban->deadline);
}

static inline bool bg_ban_is_over(const struct bg_ban *ban)
{
	return bg_deadline_passed(bg_ban_deadline(ban));
}

static inline struct bg_claim bg_ban_claim(const struct bg_ban_table *table,
					   const struct bg_ban *ban)
{
	return (struct bg_claim){ &ban->key, bg_ban_owner(ban),
				  bg_ban_deadline(ban),
				  bg_ban_serial(table, ban) };
}

/* Each ban from @serial on that has not been lifted. @table may be NULL. */
#define bg_for_each_ban(ban, table, serial)                   \
	for ((ban) = bg_ban_table_seek(table, serial); (ban); \
	     (ban) = bg_ban_table_skip(table, (ban) + 1))

/* A name is no dearer to look up than to screen, so it has no front. */
static __always_inline bool
bg_ban_table_may_hold(const struct bg_ban_table *table,
		      const struct bg_key *key)
{
	return table &&
	       (bg_key_is_name(key) ||
		bg_front_test(&table->fronts[bg_key_family(key)],
			      key->type == BLOOMGATE_KEY_IPV4, key->addr.high));
}

/* A live ban that holds a single key; narrow grades come first. */
static __always_inline const struct bg_ban *
bg_ban_table_find(const struct bg_ban_table *table, const struct bg_key *key)
{
	if (bg_key_is_name(key))
		return bg_ban_table_find_name(table, key);
	return bg_ban_table_find_address(table, key->addr, key->type);
}

#endif /* BG_BAN_TABLE_H */
