// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family: what each command may carry, and who serves it. */
#include <linux/module.h>

#include "drops.h"
#include "dump.h"
#include "events.h"
#include "netlink.h"
#include "refuse.h"
#include "reload.h"

#define SET_FLAGS                                              \
	(BLOOMGATE_SET_DROP_REPLIES | BLOOMGATE_SET_UNLISTED | \
	 BLOOMGATE_SET_INCOMPLETE | BLOOMGATE_SET_RESET)

#define SET_NAME .type = NLA_NUL_STRING, .len = BLOOMGATE_SET_SIZE - 1
#define BOTH_WAYS (BLOOMGATE_IN | BLOOMGATE_OUT)
#define KEY_POLICY NLA_POLICY_RANGE(NLA_BINARY, 2, 1 + BLOOMGATE_MAX_NAME)

static const struct nla_policy define_policy[] = {
	[BLOOMGATE_A_TRANSACTION] = { .type = NLA_U32 },
	[BLOOMGATE_A_SET] = { SET_NAME },
	[BLOOMGATE_A_TYPE] = NLA_POLICY_MAX(NLA_U8, BLOOMGATE_TYPE_NAME),
	[BLOOMGATE_A_ACTION] = NLA_POLICY_MAX(NLA_U8, BLOOMGATE_ACTION_NONE),
	[BLOOMGATE_A_SET_FLAGS] = NLA_POLICY_MASK(NLA_U32, SET_FLAGS),
	[BLOOMGATE_A_MARK] = { .type = NLA_U32 },
	[BLOOMGATE_A_DIRECTIONS] = NLA_POLICY_RANGE(NLA_U8, 1, BOTH_WAYS),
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
	[BLOOMGATE_A_SET] = { SET_NAME },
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
	[BLOOMGATE_A_SET] = { SET_NAME },
};

static const struct nla_policy key_policy[] = {
	[BLOOMGATE_A_SET] = { SET_NAME },
	[BLOOMGATE_A_KEY] = KEY_POLICY,
};

#define COMMAND(name) .cmd = BLOOMGATE_CMD_##name, .flags = GENL_ADMIN_PERM
#define TAKES(attrs) .policy = (attrs), .maxattr = ARRAY_SIZE(attrs) - 1
#define DUMPS .start = bg_dump_start, .dumpit = bg_dump

static const struct genl_ops operations[] = {
	{ COMMAND(BEGIN), .doit = bg_reload },
	{ COMMAND(DEFINE), TAKES(define_policy), .doit = bg_reload },
	{ COMMAND(CHUNK), TAKES(chunk_policy), .doit = bg_reload },
	{ COMMAND(COMMIT), TAKES(commit_policy), .doit = bg_reload },
	{ COMMAND(ABORT), TAKES(abort_policy), .doit = bg_reload },
	{ COMMAND(GET_SETS), DUMPS },
	{ COMMAND(GET_ENTRIES), TAKES(set_policy), DUMPS },
	{ COMMAND(GET_BANS), TAKES(key_policy), DUMPS },
	{ COMMAND(GET_BITS), TAKES(key_policy), .doit = bg_dump_positions },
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

/* Answers a request with one attribute. */
int bg_reply(struct genl_info *info, int type, const void *data, size_t size)
{
	struct sk_buff *reply = genlmsg_new(nla_total_size(size), GFP_KERNEL);
	u8 command = info->genlhdr->cmd;
	void *header;

	if (!reply)
		return bg_refuse_memory(info->extack);
	header = genlmsg_put_reply(reply, info, &bg_family, 0, command);
	nla_put(reply, type, size, data);
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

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
