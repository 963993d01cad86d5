// SPDX-License-Identifier: GPL-2.0
/* Checks a chunk of packed keys, and adds it to a draft. */
#include "chunk.h"
#include "refuse.h"

/* Keys hashed ahead of adding them, so that their cache misses overlap. */
#define LOOKAHEAD 16

/* One record of any kind; a name is its own first and last. */
struct entry {
	struct bg_key first, last;
	u32 label;
};

struct reader {
	const u8 *at, *end;
	enum bloomgate_attr kind;
};

/* Returns false at the end, and before a record that is cut short. */
static __always_inline bool read_entry(struct reader *reader,
				       struct entry *entry)
{
	const struct bloomgate_range4 *ipv4 = (const void *)reader->at;
	const struct bloomgate_range6 *ipv6 = (const void *)reader->at;
	const struct bloomgate_name *name = (const void *)reader->at;
	size_t left = reader->end - reader->at;

	if (reader->kind == BLOOMGATE_A_IPV4 && left >= sizeof(*ipv4)) {
		entry->first = bg_key4(ipv4->first);
		entry->last = bg_key4(ipv4->last);
		entry->label = ipv4->label;
		reader->at += sizeof(*ipv4);
	} else if (reader->kind == BLOOMGATE_A_IPV6 && left >= sizeof(*ipv6)) {
		entry->first = bg_key6(bg_addr_from_words(ipv6->first));
		entry->last = bg_key6(bg_addr_from_words(ipv6->last));
		entry->label = ipv6->label;
		reader->at += sizeof(*ipv6);
	} else if (reader->kind == BLOOMGATE_A_NAMES && left >= sizeof(*name) &&
		   left >= bg_name_size(name)) {
		entry->first = bg_key_name(name->text, bg_name_length(name));
		entry->last = entry->first;
		entry->label = name->label;
		reader->at += bg_name_size(name);
	} else {
		return false;
	}
	return true;
}

static int check_finished(const struct reader *reader,
			  struct netlink_ext_ack *extack)
{
	if (reader->at == reader->end)
		return 0;
	return bg_refuse(extack, -EINVAL, "the chunk ends inside an entry");
}

/* Counts the entries into @pile, which must be able to follow on with them. */
static int check_entries(struct bg_pile *pile, struct reader reader,
			 u32 nr_lists, struct netlink_ext_ack *extack)
{
	struct bg_addr end = pile->end;
	u32 count = pile->count;
	struct entry entry;

	for (; read_entry(&reader, &entry); count++) {
		if (entry.label >= nr_lists)
			return bg_refuse(extack, -EINVAL,
					 "an entry's label names no list");
		if (reader.kind == BLOOMGATE_A_NAMES)
			continue;
		if (bg_addr_less(entry.last.addr, entry.first.addr) ||
		    (count && !bg_addr_less(end, entry.first.addr)))
			return bg_refuse(extack, -EINVAL,
					 "ranges must ascend and must not overlap");
		end = entry.last.addr;
	}
	pile->end = end;
	pile->count = count;
	return check_finished(&reader, extack);
}

static int take_exact(struct bg_draft *draft, struct reader reader,
		      struct netlink_ext_ack *extack)
{
	size_t bytes = reader.end - reader.at;
	struct bg_pile *pile = &draft->piles[reader.kind - BLOOMGATE_A_IPV4];
	int err;

	if (!draft->has_new_snapshot)
		return bg_refuse(extack, -EINVAL,
				 "this set was defined to keep its snapshot");
	err = check_entries(pile, reader, draft->set.snapshot.nr_lists, extack);
	if (err)
		return err;
	if (pile->count > pile->declared_count ||
	    bytes > pile->declared_bytes - pile->bytes)
		return bg_refuse(extack, -EINVAL,
				 "a set got more entries than were declared");
	memcpy(pile->records + pile->bytes, reader.at, bytes);
	pile->bytes += bytes;
	return 0;
}

static int take_bloom_keys(const struct bg_set *set, struct bg_bloom *bloom,
			   struct reader reader, struct netlink_ext_ack *extack)
{
	u64 hashes[LOOKAHEAD];
	unsigned int i, count;
	struct entry entry;

	do {
		for (count = 0; count < LOOKAHEAD; count++) {
			if (!read_entry(&reader, &entry))
				break;
			if (reader.kind != BLOOMGATE_A_NAMES &&
			    !bg_key_equal(&entry.first, &entry.last))
				return bg_refuse(extack, -EINVAL,
						 "a bloom set takes single addresses, not ranges");
			hashes[count] =
				bg_key_hash(&entry.first, &bloom->hasher);
			bg_bloom_prefetch(bloom, hashes[count]);
		}
		for (i = 0; i < count; i++)
			if (bg_set_add_to_bloom(set, bloom, hashes[i]) < 0)
				return bg_refuse(extack, -ENOSPC,
						 "the lists hold more keys than the bloom set's capacity");
	} while (count);
	return check_finished(&reader, extack);
}

static int take_bloom_bits(struct bg_bloom *bloom, struct genl_info *info)
{
	const struct nlattr *offset = info->attrs[BLOOMGATE_A_OFFSET];
	const struct nlattr *bits = info->attrs[BLOOMGATE_A_BITS];
	u32 blocks = nla_len(bits) / BLOOMGATE_BLOCK_BYTES;

	if (!offset || nla_len(bits) % BLOOMGATE_BLOCK_BYTES ||
	    (u64)nla_get_u32(offset) + blocks > bloom->shape.blocks)
		return bg_refuse(info->extack, -EINVAL,
				 "bits come in whole blocks, at an offset inside the filter");
	bg_bloom_merge(bloom, nla_get_u32(offset), nla_data(bits), blocks);
	return 0;
}

static bool suits(const struct bg_set *set, enum bloomgate_attr kind)
{
	if (kind == BLOOMGATE_A_BITS)
		return set->bloom;
	return (kind == BLOOMGATE_A_NAMES) ==
	       (set->type == BLOOMGATE_TYPE_NAME);
}

int bg_chunk_take(struct bg_draft *draft, struct genl_info *info)
{
	struct reader reader = {};
	struct bg_bloom *bloom;
	int kind, kinds = 0;

	for (kind = BLOOMGATE_A_IPV4; kind <= BLOOMGATE_A_BITS; kind++) {
		if (!info->attrs[kind])
			continue;
		reader.at = nla_data(info->attrs[kind]);
		reader.end = reader.at + nla_len(info->attrs[kind]);
		reader.kind = kind;
		kinds++;
	}
	if (kinds != 1 || !suits(&draft->set, reader.kind))
		return bg_refuse(info->extack, -EINVAL,
				 "a chunk holds one kind of entry, which suits its set");
	if (!draft->set.bloom)
		return take_exact(draft, reader, info->extack);

	bloom = bg_draft_bloom(draft);
	if (!bloom)
		return bg_refuse_memory(info->extack);
	if (reader.kind == BLOOMGATE_A_BITS)
		return take_bloom_bits(bloom, info);
	return take_bloom_keys(&draft->set, bloom, reader, info->extack);
}
