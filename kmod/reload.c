// SPDX-License-Identifier: GPL-2.0
/*
 * The one transaction that replaces the ruleset. Its drafts borrow from the
 * ruleset in force without counting references, which is safe because nothing
 * but its own commit can retire that.
 */
#include <linux/module.h>

#include "chunk.h"
#include "netlink.h"
#include "refuse.h"
#include "reload.h"

static unsigned int stall_seconds = BLOOMGATE_STALL_SECONDS;
module_param(stall_seconds, uint, 0644);
MODULE_PARM_DESC(stall_seconds, "Discard a reload after this long a silence");

/* Guards the transaction. It is taken before bg_lock. */
static DEFINE_MUTEX(reload_lock);

static struct {
	u32 portid; /* of its socket, or 0 while none is open */
	u32 id;
	u64 deadline;
	unsigned int nr_drafts;
	struct bg_draft *drafts[BLOOMGATE_MAX_SETS];
} transaction;

static struct bg_ruleset *in_force(void)
{
	return rcu_dereference_protected(bg_ruleset,
					 lockdep_is_held(&reload_lock));
}

static void close_transaction(bool published)
{
	while (transaction.nr_drafts)
		bg_draft_free(transaction.drafts[--transaction.nr_drafts],
			      published);
	WRITE_ONCE(transaction.portid, 0);
}

static void check_stall(struct work_struct *work)
{
	mutex_lock(&reload_lock);
	if (bg_deadline_passed(transaction.deadline))
		close_transaction(false);
	else if (transaction.portid)
		queue_delayed_work(bg_workqueue, to_delayed_work(work), HZ / 4);
	mutex_unlock(&reload_lock);
}

static DECLARE_DELAYED_WORK(stall_work, check_stall);

static int socket_closed(struct notifier_block *block, unsigned long event,
			 void *data)
{
	const struct netlink_notify *socket = data;

	/* Look before locking, or every close would wait for a commit. */
	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC ||
	    !net_eq(socket->net, &init_net) ||
	    socket->portid != READ_ONCE(transaction.portid))
		return NOTIFY_DONE;
	mutex_lock(&reload_lock);
	if (socket->portid == transaction.portid)
		close_transaction(false);
	mutex_unlock(&reload_lock);
	return NOTIFY_OK;
}

static struct notifier_block socket_notifier = {
	.notifier_call = socket_closed,
};

static int begin(struct genl_info *info)
{
	int err;

	if (transaction.portid && transaction.portid != info->snd_portid)
		return bg_refuse(info->extack, -EBUSY,
				 "another program is in the middle of a reload");
	close_transaction(false);
	transaction.id++;
	err = bg_reply(info, BLOOMGATE_A_TRANSACTION, &transaction.id,
		       sizeof(transaction.id));
	if (err)
		return err;
	WRITE_ONCE(transaction.portid, info->snd_portid);
	queue_delayed_work(bg_workqueue, &stall_work, HZ / 4);
	return 0;
}

static struct bg_draft *find_draft(const char *name)
{
	unsigned int i;

	for (i = 0; i < transaction.nr_drafts; i++)
		if (!strcmp(transaction.drafts[i]->set.name, name))
			return transaction.drafts[i];
	return NULL;
}

/* Lists the sets that a commit would publish, and returns how many. */
static unsigned int gather_sets(const struct bg_set **sets)
{
	const struct bg_set *set;
	unsigned int i, count = 0;

	for (set = in_force()->sets; set < in_force()->end; set++)
		if (bg_ruleset_is_builtin(set->name) && !find_draft(set->name))
			sets[count++] = set;
	for (i = 0; i < transaction.nr_drafts; i++)
		sets[count++] = &transaction.drafts[i]->set;
	return count;
}

static int define(struct genl_info *info, const char *name)
{
	const struct bg_set *sets[BLOOMGATE_MAX_SETS];
	struct bg_draft *draft;

	if (find_draft(name))
		return bg_refuse(info->extack, -EEXIST,
				 "a set is defined twice");
	if (!bg_ruleset_is_builtin(name) &&
	    gather_sets(sets) == BLOOMGATE_MAX_SETS)
		return bg_refuse(info->extack, -E2BIG,
				 "there can be at most 64 sets, the built-in ones included");
	draft = bg_draft_new(in_force(), info);
	if (IS_ERR(draft))
		return PTR_ERR(draft);
	transaction.drafts[transaction.nr_drafts++] = draft;
	return 0;
}

static int fill(struct genl_info *info, const char *name)
{
	struct bg_draft *draft = find_draft(name);

	if (!draft)
		return bg_refuse(info->extack, -ENOENT,
				 "the chunk's set has not been defined");
	return bg_chunk_take(draft, info);
}

static bool loses_bans(const struct bg_ruleset *old,
		       const struct bg_ruleset *new)
{
	const struct bg_set *set, *heir;

	for (set = old->sets; set < old->end; set++) {
		heir = bg_ruleset_find(new, set->name);
		if (set->bans && set->bans->count &&
		    (!heir || heir->bans != set->bans))
			return true;
	}
	return false;
}

static bool publish(struct bg_ruleset *new, bool force)
{
	unsigned int i;
	bool allowed;

	mutex_lock(&bg_lock);
	allowed = force || !loses_bans(in_force(), new);
	if (allowed) {
		for (i = 0; i < transaction.nr_drafts; i++)
			bg_draft_merge_bloom(transaction.drafts[i]);
		/* To a dump, generation 0 means "do not check". */
		new->generation = in_force()->generation + 1 ?: 1;
		rcu_assign_pointer(bg_ruleset, new);
	}
	mutex_unlock(&bg_lock);
	return allowed;
}

static int commit(struct genl_info *info)
{
	const struct bg_set *sets[BLOOMGATE_MAX_SETS];
	struct bg_ruleset *old = in_force(), *new;
	unsigned int i;
	int err;

	for (i = 0; i < transaction.nr_drafts; i++) {
		err = bg_draft_build(transaction.drafts[i], info->extack);
		if (err)
			return err;
	}
	new = bg_ruleset_new(sets, gather_sets(sets));
	if (!new)
		return bg_refuse_memory(info->extack);
	if (!publish(new, nla_get_flag(info->attrs[BLOOMGATE_A_FORCE]))) {
		kvfree(new);
		return bg_refuse(info->extack, -ENOTEMPTY,
				 "this would delete a set that holds bans");
	}
	close_transaction(true);
	synchronize_rcu();
	bg_ruleset_free(old, new);
	return 0;
}

static int step(struct genl_info *info)
{
	u8 command = info->genlhdr->cmd;
	const char *name;

	if (command == BLOOMGATE_CMD_COMMIT)
		return commit(info);
	if (command == BLOOMGATE_CMD_ABORT) {
		close_transaction(false);
		return 0;
	}
	if (!info->attrs[BLOOMGATE_A_SET])
		return bg_refuse(info->extack, -EINVAL, "no set is named");
	name = nla_data(info->attrs[BLOOMGATE_A_SET]);
	return command == BLOOMGATE_CMD_DEFINE ? define(info, name) :
						 fill(info, name);
}

static int resume(struct genl_info *info)
{
	const struct nlattr *id = info->attrs[BLOOMGATE_A_TRANSACTION];
	int err;

	if (!id)
		return bg_refuse(info->extack, -EINVAL,
				 "no transaction is named");
	if (transaction.portid != info->snd_portid ||
	    transaction.id != nla_get_u32(id))
		return bg_refuse(info->extack, -ESTALE,
				 "that reload is not open: it ended, failed or stalled");
	err = step(info);
	if (err)
		close_transaction(false);
	return err;
}

/* Serves every command of a reload. */
int bg_reload(struct sk_buff *skb, struct genl_info *info)
{
	bool begins = info->genlhdr->cmd == BLOOMGATE_CMD_BEGIN;
	int err;

	mutex_lock(&reload_lock);
	err = begins ? begin(info) : resume(info);
	if (!err)
		transaction.deadline = bg_deadline_in(READ_ONCE(stall_seconds));
	mutex_unlock(&reload_lock);
	/* One system call can carry many chunks. */
	cond_resched();
	return err;
}

void __init bg_reload_init(void)
{
	netlink_register_notifier(&socket_notifier);
}

void bg_reload_exit(void)
{
	netlink_unregister_notifier(&socket_notifier);
	cancel_delayed_work_sync(&stall_work);
	close_transaction(false);
}
