// SPDX-License-Identifier: GPL-2.0
#include "events.h"
#include "main.h"

/* The message that is gathering changes, all of one set and process. */
static struct {
	struct sk_buff *skb;
	void *header;
	struct nlattr *records;
	char set[BLOOMGATE_SET_SIZE];
	u32 pid;
	bool stopped;
} pending;

/* Appends a struct bloomgate_ban to @skb, if it fits. */
bool bg_ban_record_put(struct sk_buff *skb, const struct bg_claim *ban,
		       enum bloomgate_change change)
{
	bool ended = change == BLOOMGATE_REMOVED || change == BLOOMGATE_EXPIRED;
	size_t owner_size = strlen(ban->owner) + 1;
	size_t data_size = owner_size + bg_key_size(ban->key);
	struct bloomgate_ban record = {
		.size = ALIGN(sizeof(record) + data_size, 8),
		.length = ban->key->length,
		.type = ban->key->type,
		.change = change,
		.owner_length = owner_size - 1,
	};
	u8 *to;

	if (skb_tailroom(skb) < record.size)
		return false;
	if (!ended)
		record.msecs = bg_deadline_left(ban->deadline, NSEC_PER_MSEC);
	to = skb_put_zero(skb, record.size);
	memcpy(to, &record, sizeof(record));
	memcpy(to + sizeof(record), ban->owner, owner_size);
	bg_key_write(ban->key, to + sizeof(record) + owner_size);
	return true;
}

void bg_events_send(void)
{
	lockdep_assert_held(&bg_lock);
	if (!pending.skb)
		return;
	nla_nest_end(pending.skb, pending.records);
	genlmsg_end(pending.skb, pending.header);
	genlmsg_multicast(&bg_family, pending.skb, 0, BG_GROUP_BANS,
			  GFP_KERNEL);
	pending.skb = NULL;
}

static bool start_message(const char *set, u32 pid)
{
	struct sk_buff *skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);

	if (!skb)
		return false;
	pending.header =
		genlmsg_put(skb, 0, 0, &bg_family, 0, BLOOMGATE_CMD_BAN_EVENT);
	/* Nothing can fail to fit in an empty message. */
	nla_put_string(skb, BLOOMGATE_A_SET, set);
	nla_put_u32(skb, BLOOMGATE_A_PID, pid);
	pending.records = nla_nest_start_noflag(skb, BLOOMGATE_A_BANS);
	strscpy(pending.set, set, sizeof(pending.set));
	pending.pid = pid;
	pending.skb = skb;
	return true;
}

void bg_events_gather(const char *set, const struct bg_claim *ban,
		      enum bloomgate_change change)
{
	u32 pid = change == BLOOMGATE_EXPIRED ? 0 : task_tgid_nr(current);

	if (pending.stopped)
		return;
	if (pending.skb && pending.pid == pid && !strcmp(pending.set, set) &&
	    bg_ban_record_put(pending.skb, ban, change))
		return;
	bg_events_send();
	if (start_message(set, pid))
		bg_ban_record_put(pending.skb, ban, change);
	else
		genl_set_err(&bg_family, &init_net, 0, BG_GROUP_BANS, -ENOBUFS);
}

/* The reapers outlive the family, whose groups may then go to another. */
void bg_events_stop(void)
{
	mutex_lock(&bg_lock);
	bg_events_send();
	pending.stopped = true;
	mutex_unlock(&bg_lock);
}
