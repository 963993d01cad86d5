/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a set that comes from its lists: built aside, then immutable. */
#ifndef BG_SNAPSHOT_H
#define BG_SNAPSHOT_H

#include "filter/names.h"
#include "filter/ranges4.h"
#include "key.h"

/* As BLOOMGATE_A_LISTS has them. */
struct bg_list_name {
	char text[BLOOMGATE_LIST_SIZE];
};

struct bg_list {
	struct bloomgate_traffic __percpu *traffic;
	char name[BLOOMGATE_LIST_SIZE];
};

/* A set of addresses has the first two tables, a set of names the third. */
struct bg_snapshot {
	struct bg_ranges4 ipv4;
	struct bg_ranges6 ipv6;
	struct bg_names names;
	struct bg_list *lists; /* by label; copies of a snapshot share it */
	u32 nr_lists;
	u32 entries;
};

/* Checked records of one kind, waiting for the commit. */
struct bg_pile {
	void *records;
	u32 bytes, declared_bytes;
	u32 count, declared_count;
	struct bg_addr end; /* of the last range */
};

/* In the order of their attributes. */
enum {
	BG_PILE_IPV4,
	BG_PILE_IPV6,
	BG_PILE_NAMES,
	BG_PILES
};

int bg_snapshot_init(struct bg_snapshot *snapshot,
		     const struct bg_list_name *names, u32 nr_lists,
		     const struct bg_snapshot *before);
int bg_snapshot_build(struct bg_snapshot *snapshot, u8 set_type,
		      struct bg_pile *piles);
void bg_snapshot_release(struct bg_snapshot *snapshot,
			 const struct bg_snapshot *keep);

static __always_inline bool
bg_snapshot_may_hold(const struct bg_snapshot *snapshot,
		     const struct bg_key *key)
{
	if (key->type == BLOOMGATE_KEY_IPV4)
		return bg_front_test(&snapshot->ipv4.front, true,
				     key->addr.high);
	if (key->type == BLOOMGATE_KEY_IPV6)
		return bg_front_test(&snapshot->ipv6.front, false,
				     key->addr.high);
	return bg_sieve_test(&snapshot->names.sieve,
			     bg_key_hash(key, &snapshot->names.hasher));
}

/* The label of the first list that holds a single key, or BG_NO_LABEL. */
static __always_inline u8 bg_snapshot_find(const struct bg_snapshot *snapshot,
					   const struct bg_key *key)
{
	if (key->type == BLOOMGATE_KEY_IPV4)
		return bg_ranges4_find(&snapshot->ipv4, key->addr.high >> 32);
	if (key->type == BLOOMGATE_KEY_IPV6)
		return bg_ranges6_find(&snapshot->ipv6, key->addr);
	return bg_names_find(&snapshot->names,
			     bg_key_hash(key, &snapshot->names.hasher),
			     key->name, key->length);
}

#endif /* BG_SNAPSHOT_H */
