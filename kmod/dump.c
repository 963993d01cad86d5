// SPDX-License-Identifier: GPL-2.0
/*
 * Reading sets back. A dump holds bg_lock for one message at a time and keeps
 * only a position between them, so a stalled reader pins no memory.
 */
#include "dump.h"
#include "events.h"
#include "refuse.h"
#include "ruleset.h"

/* Enough for a set with all its lists. */
#define MESSAGE_BYTES (24 * 1024)

struct progress {
	struct bg_cursor cursor;
	u64 position;
	u32 generation; /* of the entries that are being dumped */
};

static_assert(sizeof(struct progress) <=
	      sizeof_field(struct netlink_callback, ctx));

/* The request has passed its policy. */
static const struct nlattr *attr_of(const struct netlink_callback *cb,
				    enum bloomgate_attr type)
{
	return nlmsg_find_attr(cb->nlh, GENL_HDRLEN, type);
}

static const struct bg_set *find_set(const struct nlattr *name,
				     struct netlink_ext_ack *extack)
{
	const struct bg_set *set;

	if (!name)
		return ERR_PTR(bg_refuse(extack, -EINVAL, "no set is named"));
	set = bg_ruleset_find(bg_ruleset_get(), nla_data(name));
	if (set)
		return set;
	return ERR_PTR(bg_refuse(extack, -ENOENT, "no set has that name"));
}

/* The policy has bounded the length. A name stays inside @attr. */
static int read_key(struct bg_key *key, const struct bg_set *set,
		    const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	const u8 *data = nla_data(attr);
	int size = nla_len(attr) - 1;

	if (data[0] == BLOOMGATE_KEY_NAME)
		*key = bg_key_name(data + 1, size);
	else if (data[0] == BLOOMGATE_KEY_IPV4 && size == 4)
		*key = bg_key4(get_unaligned_be32(data + 1));
	else if (data[0] == BLOOMGATE_KEY_IPV6 && size == 16)
		*key = bg_key6(bg_addr_read(data + 1));
	else
		return bg_refuse(extack, -EINVAL,
				 "the key is neither an address nor a name");
	if (!bg_set_takes(set, key))
		return bg_refuse(extack, -EINVAL,
				 "a set holds either addresses or names");
	return 0;
}

static struct bloomgate_traffic
sum_traffic(const struct bloomgate_traffic __percpu *traffic)
{
	struct bloomgate_traffic sum = {};
	int cpu;

	for_each_possible_cpu(cpu) {
		sum.packets += READ_ONCE(per_cpu_ptr(traffic, cpu)->packets);
		sum.bytes += READ_ONCE(per_cpu_ptr(traffic, cpu)->bytes);
	}
	return sum;
}

static int put_stats(struct sk_buff *skb, const struct bg_set *set)
{
	struct bloomgate_stats stats = {
		.entries = set->snapshot.entries,
		.banned = sum_traffic(&set->counters->banned),
		.other = sum_traffic(&set->counters->other),
	};
	int cpu;

	for_each_possible_cpu(cpu) {
		const struct bg_counters *mine =
			per_cpu_ptr(set->counters, cpu);

		stats.lookups += READ_ONCE(mine->settled);
		stats.searches += READ_ONCE(mine->searched);
	}
	stats.lookups += stats.searches;
	if (set->bloom) {
		stats.bits_set = set->bloom->bits_set;
		stats.adds = set->bloom->adds;
		stats.memory = set->bloom->shape.blocks * BLOOMGATE_BLOCK_BYTES;
	} else {
		const struct bg_ban_table *table = bg_bans_table(set->bans);

		stats.bans = set->bans->count;
		stats.memory = table ? table->bytes : 0;
		if (set->type == BLOOMGATE_TYPE_NAME)
			stats.memory += bg_names_bytes(&set->snapshot.names);
		else
			stats.memory += bg_ranges4_bytes(&set->snapshot.ipv4) +
					bg_ranges6_bytes(&set->snapshot.ipv6);
	}
	return nla_put(skb, BLOOMGATE_A_STATS, sizeof(stats), &stats);
}

static int put_list_stats(struct sk_buff *skb,
			  const struct bg_snapshot *snapshot)
{
	struct bloomgate_list_stats stats;
	struct nlattr *attr;
	u32 i;

	attr = nla_reserve(skb, BLOOMGATE_A_LIST_STATS,
			   snapshot->nr_lists * sizeof(stats));
	if (!attr)
		return -EMSGSIZE;
	for (i = 0; i < snapshot->nr_lists; i++) {
		strscpy_pad(stats.name, snapshot->lists[i].name,
			    sizeof(stats.name));
		stats.traffic = sum_traffic(snapshot->lists[i].traffic);
		memcpy(nla_data(attr) + i * sizeof(stats), &stats,
		       sizeof(stats));
	}
	return 0;
}

static int put_set(struct sk_buff *skb, const struct bg_set *set)
{
	const struct bg_scope *scope = &set->scope;

	if (nla_put_string(skb, BLOOMGATE_A_SET, set->name) ||
	    nla_put_u8(skb, BLOOMGATE_A_TYPE, set->type) ||
	    nla_put_u8(skb, BLOOMGATE_A_ACTION, set->action) ||
	    nla_put_u32(skb, BLOOMGATE_A_SET_FLAGS, set->flags) ||
	    nla_put_u32(skb, BLOOMGATE_A_MARK, set->mark) ||
	    nla_put_u8(skb, BLOOMGATE_A_DIRECTIONS, set->directions) ||
	    nla_put(skb, BLOOMGATE_A_INTERFACES,
		    scope->nr_interfaces * sizeof(*scope->interfaces),
		    scope->interfaces) ||
	    nla_put(skb, BLOOMGATE_A_PORTS,
		    scope->nr_ports * sizeof(*scope->ports), scope->ports) ||
	    put_stats(skb, set) || put_list_stats(skb, &set->snapshot) ||
	    (set->bloom &&
	     nla_put(skb, BLOOMGATE_A_BLOOM, sizeof(set->bloom->shape),
		     &set->bloom->shape)))
		return -EMSGSIZE;
	return 1;
}

/* Room for a payload, less the attributes and the padding around it. */
static size_t room_in(const struct sk_buff *skb)
{
	return min(skb_tailroom(skb), U16_MAX) - 4 * NLA_HDRLEN;
}

/* Closes an attribute of records. Returns whether it holds any. */
static bool end_records(struct sk_buff *skb, struct nlattr *records)
{
	nla_nest_end(skb, records);
	if (nla_len(records))
		return true;
	nla_nest_cancel(skb, records);
	return false;
}

static bool put_ipv4(struct sk_buff *skb, const struct bg_ranges4 *table,
		     struct bg_cursor *cursor)
{
	struct bloomgate_range4 range;
	size_t room = room_in(skb) / sizeof(range);
	struct nlattr *records = nla_nest_start_noflag(skb, BLOOMGATE_A_IPV4);

	while (room-- && bg_ranges4_next(table, cursor, &range))
		skb_put_data(skb, &range, sizeof(range));
	return end_records(skb, records);
}

static bool put_ipv6(struct sk_buff *skb, const struct bg_ranges6 *table,
		     u64 *position)
{
	struct bloomgate_range6 range;
	size_t room = room_in(skb) / sizeof(range);
	struct nlattr *records = nla_nest_start_noflag(skb, BLOOMGATE_A_IPV6);

	while (room-- && bg_ranges6_next(table, position, &range))
		skb_put_data(skb, &range, sizeof(range));
	return end_records(skb, records);
}

static bool put_names(struct sk_buff *skb, const struct bg_names *table,
		      u64 *offset)
{
	size_t start = *offset, limit = start + room_in(skb);

	while (*offset < table->bytes) {
		size_t size = bg_name_size(bg_name_at(table->records, *offset));

		if (*offset + size > limit)
			break;
		*offset += size;
	}
	return *offset > start &&
	       !nla_put(skb, BLOOMGATE_A_NAMES, *offset - start,
			table->records + start);
}

static bool put_bits(struct sk_buff *skb, const struct bg_bloom *bloom,
		     u64 *block)
{
	u32 first = *block;
	u32 count = min_t(u32, bloom->shape.blocks - first,
			  room_in(skb) / BLOOMGATE_BLOCK_BYTES);

	*block += count;
	return count && !nla_put_u32(skb, BLOOMGATE_A_OFFSET, first) &&
	       !nla_put(skb, BLOOMGATE_A_BITS, count * BLOOMGATE_BLOCK_BYTES,
			bloom->bits + first * BG_BLOCK_WORDS);
}

static bool put_entries(struct sk_buff *skb, const struct bg_set *set,
			struct progress *progress)
{
	if (set->bloom)
		return put_bits(skb, set->bloom, &progress->position);
	if (set->type == BLOOMGATE_TYPE_NAME)
		return put_names(skb, &set->snapshot.names,
				 &progress->position);
	return put_ipv4(skb, &set->snapshot.ipv4, &progress->cursor) ||
	       put_ipv6(skb, &set->snapshot.ipv6, &progress->position);
}

/* Those from *@next on that hold @key, or all if that is NULL. */
static bool put_bans(struct sk_buff *skb, struct bg_bans *bans,
		     const struct bg_key *key, u64 *next)
{
	struct nlattr *records = nla_nest_start_noflag(skb, BLOOMGATE_A_BANS);
	const struct bg_ban_table *table = bg_bans_table(bans);
	struct bg_ban *ban;

	bg_for_each_ban(ban, table, *next) {
		const struct bg_claim claim = bg_ban_claim(table, ban);

		if ((!key || bg_key_holds(claim.key, key)) &&
		    !bg_ban_is_over(ban) &&
		    !bg_ban_record_put(skb, &claim, BLOOMGATE_UNCHANGED))
			break;
		*next = claim.serial + 1;
	}
	return end_records(skb, records);
}

/* Returns 1 if there was anything to put in @skb, 0 if not, or an error. */
static int fill(struct sk_buff *skb, struct netlink_callback *cb, u8 command)
{
	const struct nlattr *wanted = attr_of(cb, BLOOMGATE_A_KEY);
	const struct bg_ruleset *ruleset = bg_ruleset_get();
	struct progress *progress = (void *)cb->ctx;
	const struct bg_set *set;
	struct bg_key key;

	if (command == BLOOMGATE_CMD_GET_SETS) {
		if (progress->position >= ruleset->end - ruleset->sets)
			return 0;
		return put_set(skb, &ruleset->sets[progress->position++]);
	}
	/* A position means nothing in another table. NLM_F_DUMP_INTR tells. */
	if (progress->generation && progress->generation != ruleset->generation)
		return 0;
	set = find_set(attr_of(cb, BLOOMGATE_A_SET), cb->extack);
	if (IS_ERR(set))
		return PTR_ERR(set);
	if (command == BLOOMGATE_CMD_GET_ENTRIES) {
		progress->generation = ruleset->generation;
		return put_entries(skb, set, progress);
	}
	if (wanted && read_key(&key, set, wanted, cb->extack))
		return -EINVAL;
	return set->bans && !nla_put_string(skb, BLOOMGATE_A_SET, set->name) &&
	       put_bans(skb, set->bans, wanted ? &key : NULL,
			&progress->position);
}

int bg_dump_start(struct netlink_callback *cb)
{
	cb->min_dump_alloc = MESSAGE_BYTES;
	return 0;
}

int bg_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct genlmsghdr *request = nlmsg_data(cb->nlh);
	void *header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid,
				   cb->nlh->nlmsg_seq, &bg_family, NLM_F_MULTI,
				   request->cmd);
	int filled;

	if (!header)
		return -EMSGSIZE;
	mutex_lock(&bg_lock);
	cb->seq = bg_ruleset_get()->generation;
	filled = fill(skb, cb, request->cmd);
	mutex_unlock(&bg_lock);
	if (filled <= 0) {
		genlmsg_cancel(skb, header);
		return filled;
	}
	genl_dump_check_consistent(cb, header);
	genlmsg_end(skb, header);
	return skb->len;
}

/* Returns how many @positions it filled in. */
static int explain(struct genl_info *info, struct bloomgate_position *positions)
{
	const struct nlattr *attr = info->attrs[BLOOMGATE_A_KEY];
	const struct bg_set *set;
	struct bg_key key;

	set = find_set(info->attrs[BLOOMGATE_A_SET], info->extack);
	if (IS_ERR(set))
		return PTR_ERR(set);
	if (!set->bloom || !attr)
		return bg_refuse(info->extack, -EINVAL,
				 "only a key in a bloom set has bit positions");
	if (read_key(&key, set, attr, info->extack))
		return -EINVAL;
	bg_bloom_explain(set->bloom, bg_key_hash(&key, &set->bloom->hasher),
			 positions);
	return set->bloom->shape.probes;
}

int bg_dump_positions(struct sk_buff *skb, struct genl_info *info)
{
	struct bloomgate_position positions[BLOOMGATE_MAX_PROBES];
	int count;

	rcu_read_lock();
	count = explain(info, positions);
	rcu_read_unlock();
	if (count < 0)
		return count;
	return bg_reply(info, BLOOMGATE_A_POSITIONS, positions,
			count * sizeof(*positions));
}
