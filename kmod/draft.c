// SPDX-License-Identifier: GPL-2.0
#include "draft.h"
#include "refuse.h"

/* The most that an entry takes, beside a name's record, staged or built. */
#define IPV4_COST 12
#define IPV6_COST 40
#define NAME_COST 10

#define BLOCKS_PER_YIELD 1024U

static u32 get_u32(const struct genl_info *info, enum bloomgate_attr type)
{
	return info->attrs[type] ? nla_get_u32(info->attrs[type]) : 0;
}

static int parse_policy(struct bg_set *set, struct genl_info *info)
{
	const struct nlattr *directions = info->attrs[BLOOMGATE_A_DIRECTIONS];
	int err = bg_scope_parse(&set->scope, info);

	if (err)
		return err;
	set->flags = get_u32(info, BLOOMGATE_A_SET_FLAGS) &
		     ~BLOOMGATE_SET_RESET;
	set->mark = get_u32(info, BLOOMGATE_A_MARK);
	if (directions)
		set->directions = nla_get_u8(directions);

	if (set->type == BLOOMGATE_TYPE_NAME &&
	    (set->action == BLOOMGATE_ACTION_COUNT ||
	     set->action == BLOOMGATE_ACTION_MARK ||
	     bg_scope_is_limited(&set->scope)))
		return bg_refuse(info->extack, -EINVAL,
				 "a set of names cannot count, mark, or have interfaces or ports");
	if (set->flags & BLOOMGATE_SET_UNLISTED &&
	    (!set->scope.nr_ports || set->action == BLOOMGATE_ACTION_ALLOW))
		return bg_refuse(info->extack, -EINVAL,
				 "a set that matches the unlisted needs ports, and cannot allow");
	return 0;
}

static int name_lists(struct bg_draft *draft, struct genl_info *info)
{
	const struct nlattr *attr = info->attrs[BLOOMGATE_A_LISTS];
	const struct bg_list_name *names = attr ? nla_data(attr) : NULL;
	size_t bytes = attr ? nla_len(attr) : 0;
	u32 i, count = bytes / sizeof(*names);
	int err;

	if (count > BLOOMGATE_MAX_LISTS)
		return bg_refuse(info->extack, -E2BIG,
				 "a set takes at most 250 lists");
	for (i = 0; i < count; i++)
		if (!names[i].text[0] ||
		    !bg_label_is_valid(names[i].text, sizeof(*names)))
			break;
	if (i < count || bytes % sizeof(*names))
		return bg_refuse(info->extack, -EINVAL,
				 "a list's name has 1 to 63 printable characters and no space");
	err = bg_snapshot_init(&draft->set.snapshot, names, count,
			       draft->before ? &draft->before->snapshot : NULL);
	if (err == -EINVAL)
		return bg_refuse(info->extack, err, "two lists have one name");
	return err ? bg_refuse_memory(info->extack) : 0;
}

static int reserve(struct bg_pile *pile, u32 count, u32 bytes)
{
	pile->declared_count = count;
	pile->declared_bytes = bytes;
	pile->records = bg_table_alloc(bytes);
	return pile->records ? 0 : -ENOMEM;
}

static int declare_snapshot(struct bg_draft *draft, struct genl_info *info)
{
	u64 ipv4 = get_u32(info, BLOOMGATE_A_IPV4_COUNT);
	u64 ipv6 = get_u32(info, BLOOMGATE_A_IPV6_COUNT);
	u64 names = get_u32(info, BLOOMGATE_A_NAME_COUNT);
	u64 name_bytes = get_u32(info, BLOOMGATE_A_NAME_BYTES);
	u64 range_cost = ipv4 * IPV4_COST + ipv6 * IPV6_COST;
	u64 name_cost = names * NAME_COST + name_bytes;
	struct bg_pile *piles = draft->piles;

	if (draft->set.type == BLOOMGATE_TYPE_NAME ? range_cost : name_cost)
		return bg_refuse(info->extack, -EINVAL,
				 "a set holds either addresses or names");
	if (range_cost + name_cost > BLOOMGATE_MAX_SET_BYTES)
		return bg_refuse(info->extack, -E2BIG,
				 "a set takes at most 1 GiB of kernel memory");
	if (reserve(&piles[BG_PILE_IPV4], ipv4,
		    ipv4 * sizeof(struct bloomgate_range4)) ||
	    reserve(&piles[BG_PILE_IPV6], ipv6,
		    ipv6 * sizeof(struct bloomgate_range6)) ||
	    reserve(&piles[BG_PILE_NAMES], names, name_bytes))
		return bg_refuse_memory(info->extack);
	draft->has_new_snapshot = true;
	return name_lists(draft, info);
}

static bool has_seed(const struct bloomgate_bloom *shape)
{
	return shape->seed[0] | shape->seed[1];
}

static bool keeps_bits(const struct bloomgate_bloom *old,
		       const struct bloomgate_bloom *shape)
{
	return old->blocks == shape->blocks && old->probes == shape->probes &&
	       (!has_seed(shape) ||
		!memcmp(old->seed, shape->seed, sizeof(old->seed)));
}

static int declare_bloom(struct bg_draft *draft, struct genl_info *info)
{
	bool reset = get_u32(info, BLOOMGATE_A_SET_FLAGS) & BLOOMGATE_SET_RESET;
	struct bloomgate_bloom *shape = &draft->shape;
	const struct bg_set *before = draft->before;

	nla_memcpy(shape, info->attrs[BLOOMGATE_A_BLOOM], sizeof(*shape));
	if (!shape->blocks || !shape->capacity || !shape->probes ||
	    shape->probes > BLOOMGATE_MAX_PROBES)
		return bg_refuse(info->extack, -EINVAL,
				 "a bloom set needs a capacity, blocks, and 1 to 32 probes");
	if (shape->blocks > BLOOMGATE_MAX_SET_BYTES / BLOOMGATE_BLOCK_BYTES)
		return bg_refuse(info->extack, -E2BIG,
				 "a set takes at most 1 GiB of kernel memory");

	if (before && !reset && keeps_bits(&before->bloom->shape, shape)) {
		draft->set.bloom = before->bloom;
	} else {
		if (!has_seed(shape))
			get_random_bytes(shape->seed, sizeof(shape->seed));
		draft->set.bloom = bg_set_new_bloom(shape);
		if (!draft->set.bloom)
			return bg_refuse_memory(info->extack);
	}
	return name_lists(draft, info);
}

static int declare_contents(struct bg_draft *draft, struct genl_info *info)
{
	struct nlattr **attrs = info->attrs;
	bool has_sizes = attrs[BLOOMGATE_A_IPV4_COUNT] ||
			 attrs[BLOOMGATE_A_IPV6_COUNT] ||
			 attrs[BLOOMGATE_A_NAME_COUNT] ||
			 attrs[BLOOMGATE_A_NAME_BYTES];

	if (has_sizes &&
	    (attrs[BLOOMGATE_A_BLOOM] || !attrs[BLOOMGATE_A_LISTS]))
		return bg_refuse(info->extack, -EINVAL,
				 "only an exact set that names its lists declares sizes");
	if (attrs[BLOOMGATE_A_BLOOM])
		return declare_bloom(draft, info);
	if (attrs[BLOOMGATE_A_LISTS] || !draft->before)
		return declare_snapshot(draft, info);
	draft->set.snapshot = draft->before->snapshot;
	return 0;
}

static int define(struct bg_draft *draft, const struct bg_ruleset *in_force,
		  struct genl_info *info)
{
	const char *name = nla_data(info->attrs[BLOOMGATE_A_SET]);
	const struct bg_set *before = bg_ruleset_find(in_force, name);
	bool exact = !info->attrs[BLOOMGATE_A_BLOOM];
	u8 type;

	if (!info->attrs[BLOOMGATE_A_TYPE] || !info->attrs[BLOOMGATE_A_ACTION])
		return bg_refuse(info->extack, -EINVAL,
				 "a set needs a type and an action");
	if (!*name || !bg_label_is_valid(name, BLOOMGATE_SET_SIZE))
		return bg_refuse(info->extack, -EINVAL,
				 "a set's name has 1 to 31 printable characters and no space");
	type = nla_get_u8(info->attrs[BLOOMGATE_A_TYPE]);
	if (before && before->type == type && !before->bloom == exact)
		draft->before = before;
	else if (bg_ruleset_is_builtin(name))
		return bg_refuse(info->extack, -EINVAL,
				 "a built-in set keeps its type and stays exact");

	if (bg_set_init(&draft->set, name, type,
			nla_get_u8(info->attrs[BLOOMGATE_A_ACTION]), exact,
			draft->before))
		return bg_refuse_memory(info->extack);
	return parse_policy(&draft->set, info) ?: declare_contents(draft, info);
}

/* From a DEFINE that has a SET. Returns an ERR_PTR() if it is refused. */
struct bg_draft *bg_draft_new(const struct bg_ruleset *in_force,
			      struct genl_info *info)
{
	struct bg_draft *draft = kzalloc(sizeof(*draft), GFP_KERNEL_ACCOUNT);
	int err;

	if (!draft)
		return ERR_PTR(bg_refuse_memory(info->extack));
	err = define(draft, in_force, info);
	if (!err)
		return draft;
	bg_draft_free(draft, false);
	return ERR_PTR(err);
}

static void free_piles(struct bg_draft *draft)
{
	struct bg_pile *pile;

	for (pile = draft->piles; pile < draft->piles + BG_PILES; pile++) {
		kvfree(pile->records);
		pile->records = NULL;
	}
}

int bg_draft_build(struct bg_draft *draft, struct netlink_ext_ack *extack)
{
	const struct bg_pile *pile;

	if (!draft->has_new_snapshot)
		return 0;
	for (pile = draft->piles; pile < draft->piles + BG_PILES; pile++)
		if (pile->count != pile->declared_count ||
		    pile->bytes != pile->declared_bytes)
			return bg_refuse(extack, -ENODATA,
					 "a set got fewer entries than were declared");
	if (bg_snapshot_build(&draft->set.snapshot, draft->set.type,
			      draft->piles))
		return bg_refuse_memory(extack);
	free_piles(draft);
	return 0;
}

static void merge_bits(struct bg_bloom *to, const struct bg_bloom *from)
{
	u32 block, blocks = to->shape.blocks;

	for (block = 0; block < blocks; block += BLOCKS_PER_YIELD) {
		bg_bloom_merge(to, block, from->bits + block * BG_BLOCK_WORDS,
			       min(blocks - block, BLOCKS_PER_YIELD));
		cond_resched();
	}
}

static bool shares_bloom(const struct bg_draft *draft)
{
	return draft->set.bloom && draft->before &&
	       draft->set.bloom == draft->before->bloom;
}

/* The filter that chunks go to, or NULL for want of memory. */
struct bg_bloom *bg_draft_bloom(struct bg_draft *draft)
{
	const struct bg_bloom *live = draft->set.bloom;
	struct bloomgate_bloom shape = draft->shape;

	if (!shares_bloom(draft))
		return draft->set.bloom;
	if (draft->copy)
		return draft->copy;

	mutex_lock(&bg_lock);
	draft->keys_when_copied = live->shape.keys;
	mutex_unlock(&bg_lock);
	memcpy(shape.seed, live->shape.seed, sizeof(shape.seed));
	shape.keys = max(shape.keys, draft->keys_when_copied);
	draft->copy = bg_set_new_bloom(&shape);
	/* The copy only tells repeats from news, so racing adds do no harm. */
	if (draft->copy)
		merge_bits(draft->copy, live);
	return draft->copy;
}

/* Under bg_lock, once the commit can no longer fail. */
void bg_draft_merge_bloom(struct bg_draft *draft)
{
	struct bg_bloom *live = draft->set.bloom;

	if (!shares_bloom(draft))
		return;
	if (draft->copy) {
		merge_bits(live, draft->copy);
		live->shape.keys +=
			draft->copy->shape.keys - draft->keys_when_copied;
	}
	live->shape.keys = max(live->shape.keys, draft->shape.keys);
	live->shape.capacity = draft->shape.capacity;
}

/* A set that was @published belongs to the ruleset. */
void bg_draft_free(struct bg_draft *draft, bool published)
{
	if (!published)
		bg_set_release(&draft->set, draft->before);
	free_piles(draft);
	bg_set_free_bloom(draft->copy);
	kfree(draft);
}
