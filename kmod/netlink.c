// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family: what each command may carry, and who serves it. */
#include <linux/module.h>

#include "drops.h"
#include "dump.h"
#include "events.h"
#include "netlink.h"
#include "reload.h"

#define SET_FLAGS                                              \
	(BLOOMGATE_SET_DROP_REPLIES | BLOOMGATE_SET_UNLISTED | \
	 BLOOMGATE_SET_INCOMPLETE | BLOOMGATE_SET_RESET)

#define SET_POLICY                                                    \
	{                                                             \
		.type = NLA_NUL_STRING, .len = BLOOMGATE_SET_SIZE - 1 \
	}
#define KEY_POLICY NLA_POLICY_RANGE(NLA_BINARY, 2, 1 + BLOOMGATE_MAX_NAME)

static const struct nla_policy define_policy[] = {
	[BLOOMGATE_A_TRANSACTION] = { .type = NLA_U32 },
	[BLOOMGATE_A_SET] = SET_POLICY,
	[BLOOMGATE_A_TYPE] = NLA_POLICY_MAX(NLA_U8, BLOOMGATE_TYPE_NAME),
	[BLOOMGATE_A_ACTION] = NLA_POLICY_MAX(NLA_U8, BLOOMGATE_ACTION_NONE),
	[BLOOMGATE_A_SET_FLAGS] = NLA_POLICY_MASK(NLA_U32, SET_FLAGS),
	[BLOOMGATE_A_MARK] = { .type = NLA_U32 },
	[BLOOMGATE_A_DIRECTIONS] = NLA_POLICY_RANGE(
		NLA_U8, BLOOMGATE_IN, BLOOMGATE_IN | BLOOMGATE_OUT),
	[BLOOMGATE_A_INTERFACES] = { .type = NLA_BINARY },
	[BLOOMGATE_A_PORTS] = { .type = NLA_BINARY },
	[BLOOMGATE_A_LISTS] = { .type = NLA_BINARY },
	[BLOOMGATE_A_IPV4_COUNT] = { .type = NLA_U32 },
	[BLOOMGATE_A_IPV6_COUNT] = { .type = NLA_U32 },
	[BLOOMGATE_A_NAME_COUNT] = { .type = NLA_U32 },
	[BLOOMGATE_A_NAME_BYTES] = { .type = NLA_U32 },
	[BLOOMGATE_A_BLOOM] =
		NLA_POLICY_EXACT_LEN(sizeof(struct bloomgate_bloom)),
};

static const struct nla_policy chunk_policy[] = {
	[BLOOMGATE_A_TRANSACTION] = { .type = NLA_U32 },
	[BLOOMGATE_A_SET] = SET_POLICY,
	[BLOOMGATE_A_IPV4] = { .type = NLA_BINARY },
	[BLOOMGATE_A_IPV6] = { .type = NLA_BINARY },
	[BLOOMGATE_A_NAMES] = { .type = NLA_BINARY },
	[BLOOMGATE_A_BITS] = { .type = NLA_BINARY },
	[BLOOMGATE_A_OFFSET] = { .type = NLA_U32 },
};

static const struct nla_policy commit_policy[] = {
	[BLOOMGATE_A_TRANSACTION] = { .type = NLA_U32 },
	[BLOOMGATE_A_FORCE] = { .type = NLA_FLAG },
};

static const struct nla_policy abort_policy[] = {
	[BLOOMGATE_A_TRANSACTION] = { .type = NLA_U32 },
};

static const struct nla_policy set_policy[] = {
	[BLOOMGATE_A_SET] = SET_POLICY,
};

static const struct nla_policy key_policy[] = {
	[BLOOMGATE_A_SET] = SET_POLICY,
	[BLOOMGATE_A_KEY] = KEY_POLICY,
};

static const struct genl_ops operations[] = {
	{
		.cmd = BLOOMGATE_CMD_BEGIN,
		.doit = bg_reload_begin,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_DEFINE,
		.doit = bg_reload_step,
		.policy = define_policy,
		.maxattr = ARRAY_SIZE(define_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_CHUNK,
		.doit = bg_reload_step,
		.policy = chunk_policy,
		.maxattr = ARRAY_SIZE(chunk_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_COMMIT,
		.doit = bg_reload_step,
		.policy = commit_policy,
		.maxattr = ARRAY_SIZE(commit_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_ABORT,
		.doit = bg_reload_step,
		.policy = abort_policy,
		.maxattr = ARRAY_SIZE(abort_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_GET_SETS,
		.start = bg_dump_start,
		.dumpit = bg_dump_sets,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_GET_ENTRIES,
		.start = bg_dump_start,
		.dumpit = bg_dump_entries,
		.policy = set_policy,
		.maxattr = ARRAY_SIZE(set_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_GET_BANS,
		.start = bg_dump_start,
		.dumpit = bg_dump_bans,
		.policy = key_policy,
		.maxattr = ARRAY_SIZE(key_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = BLOOMGATE_CMD_GET_BITS,
		.doit = bg_dump_positions,
		.policy = key_policy,
		.maxattr = ARRAY_SIZE(key_policy) - 1,
		.flags = GENL_ADMIN_PERM,
	},
};

static const struct genl_multicast_group groups[] = {
	[BG_GROUP_BANS] = { .name = BLOOMGATE_GROUP_BANS,
			    .flags = GENL_MCAST_CAP_NET_ADMIN },
	[BG_GROUP_DROPS] = { .name = BLOOMGATE_GROUP_DROPS,
			     .flags = GENL_MCAST_CAP_NET_ADMIN },
};

struct genl_family bg_family __ro_after_init = {
	.name = BLOOMGATE_GENL_NAME,
	.version = BLOOMGATE_GENL_VERSION,
	.module = THIS_MODULE,
	/* A long commit must not hold up every other family. */
	.parallel_ops = true,
	.ops = operations,
	.n_ops = ARRAY_SIZE(operations),
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

int __init bg_netlink_init(void)
{
	int err;

	bg_reload_init();
	err = genl_register_family(&bg_family);
	if (err)
		bg_reload_exit();
	return err;
}

void bg_netlink_exit(void)
{
	bg_drops_stop();
	bg_events_stop();
	genl_unregister_family(&bg_family);
	bg_reload_exit();
}
