// SPDX-License-Identifier: GPL-2.0
/* What the module tells: dumps and events. */
#include <errno.h>
#include <string.h>

#include "netlink/private.h"

struct visitor {
	union {
		netlink_set_fn *set;
		netlink_chunk_fn *chunk;
		netlink_ban_fn *ban;
		netlink_drop_fn *drop;
	};
	void *context;
};

static const void *data_of(const struct nlattr *attr)
{
	return attr ? nla_data(attr) : NULL;
}

static size_t size_of(const struct nlattr *attr)
{
	return attr ? nla_len(attr) : 0;
}

static uint8_t u8_of(const struct nlattr *attr)
{
	return attr ? nla_get_u8(attr) : 0;
}

static uint32_t u32_of(const struct nlattr *attr)
{
	return attr ? nla_get_u32(attr) : 0;
}

static struct netlink_policy policy_of(struct nlattr *const *attrs)
{
	return (struct netlink_policy){
		.set = data_of(attrs[BLOOMGATE_A_SET]),
		.type = u8_of(attrs[BLOOMGATE_A_TYPE]),
		.action = u8_of(attrs[BLOOMGATE_A_ACTION]),
		.flags = u32_of(attrs[BLOOMGATE_A_SET_FLAGS]),
		.mark = u32_of(attrs[BLOOMGATE_A_MARK]),
		.directions = u8_of(attrs[BLOOMGATE_A_DIRECTIONS]),
		.interfaces = data_of(attrs[BLOOMGATE_A_INTERFACES]),
		.interface_count = size_of(attrs[BLOOMGATE_A_INTERFACES]) /
				   sizeof(struct bloomgate_interface),
		.ports = data_of(attrs[BLOOMGATE_A_PORTS]),
		.port_count = size_of(attrs[BLOOMGATE_A_PORTS]) /
			      sizeof(struct bloomgate_ports),
	};
}

static int parse_set(struct nlattr *const *attrs, void *context)
{
	struct bloomgate_list_stats lists[BLOOMGATE_MAX_LISTS];
	struct netlink_set set = { .policy = policy_of(attrs), .lists = lists };
	const struct visitor *visitor = context;
	struct bloomgate_bloom bloom;

	nla_memcpy(&set.stats, attrs[BLOOMGATE_A_STATS], sizeof(set.stats));
	set.list_count = nla_memcpy(lists, attrs[BLOOMGATE_A_LIST_STATS],
				    sizeof(lists)) /
			 sizeof(*lists);
	if (nla_memcpy(&bloom, attrs[BLOOMGATE_A_BLOOM], sizeof(bloom)))
		set.bloom = &bloom;
	return visitor->set(&set, visitor->context);
}

int netlink_get_sets(struct netlink *link, netlink_set_fn *each, void *context)
{
	struct visitor visitor = { .set = each, .context = context };
	struct nl_msg *request =
		netlink_request(link, BLOOMGATE_CMD_GET_SETS, NLM_F_DUMP);

	return netlink_ask(link, request, parse_set, &visitor);
}

static int parse_entries(struct nlattr *const *attrs, void *context)
{
	const struct visitor *visitor = context;
	int err = 0;

	for (int kind = BLOOMGATE_A_IPV4; !err && kind <= BLOOMGATE_A_BITS;
	     kind++) {
		const struct netlink_chunk chunk = {
			.kind = kind,
			.data = data_of(attrs[kind]),
			.size = size_of(attrs[kind]),
			.offset = u32_of(attrs[BLOOMGATE_A_OFFSET]),
		};

		if (chunk.size)
			err = visitor->chunk(&chunk, visitor->context);
	}
	return err;
}

int netlink_get_entries(struct netlink *link, const char *set,
			netlink_chunk_fn *each, void *context)
{
	struct visitor visitor = { .chunk = each, .context = context };
	struct nl_msg *request =
		netlink_request(link, BLOOMGATE_CMD_GET_ENTRIES, NLM_F_DUMP);

	netlink_put_set(request, set);
	return netlink_ask(link, request, parse_entries, &visitor);
}

static size_t key_bytes(const struct bloomgate_key *key)
{
	if (key->type == BLOOMGATE_KEY_NAME)
		return key->length;
	return key->type == BLOOMGATE_KEY_IPV4 ? 4 : sizeof(key->addr);
}

static void put_key(struct nl_msg *request, const struct bloomgate_key *key)
{
	uint8_t data[1 + BLOOMGATE_MAX_NAME] = { key->type };
	const void *bytes = key->type == BLOOMGATE_KEY_NAME ?
				    (const void *)(uintptr_t)key->name :
				    key->addr;

	memcpy(data + 1, bytes, key_bytes(key));
	netlink_put(request, BLOOMGATE_A_KEY, data, 1 + key_bytes(key));
}

/* Fills in @ban, and returns the size of the record at @data. */
static size_t read_ban(const char *data, struct netlink_ban *ban)
{
	struct bloomgate_ban record;
	const char *key;

	memcpy(&record, data, sizeof(record));
	ban->owner = data + sizeof(record);
	ban->msecs = record.msecs;
	ban->change = record.change;
	ban->key = (struct bloomgate_key){
		.type = record.type,
		.length = record.length,
		.seconds = (record.msecs + 999) / 1000,
	};
	key = ban->owner + record.owner_length + 1;
	if (record.type == BLOOMGATE_KEY_NAME)
		ban->key.name = (uintptr_t)key;
	else
		memcpy(ban->key.addr, key, key_bytes(&ban->key));
	return record.size;
}

static int parse_bans(struct nlattr *const *attrs, void *context)
{
	struct netlink_ban ban = { .set = data_of(attrs[BLOOMGATE_A_SET]) };
	const char *records = data_of(attrs[BLOOMGATE_A_BANS]);
	size_t size = size_of(attrs[BLOOMGATE_A_BANS]), offset = 0;
	const struct visitor *visitor = context;
	int err = 0;

	while (!err && offset < size) {
		offset += read_ban(records + offset, &ban);
		err = visitor->ban(&ban, visitor->context);
	}
	return err;
}

int netlink_get_bans(struct netlink *link, const char *set,
		     const struct bloomgate_key *key, netlink_ban_fn *each,
		     void *context)
{
	struct visitor visitor = { .ban = each, .context = context };
	struct nl_msg *request =
		netlink_request(link, BLOOMGATE_CMD_GET_BANS, NLM_F_DUMP);

	netlink_put_set(request, set);
	if (key)
		put_key(request, key);
	return netlink_ask(link, request, parse_bans, &visitor);
}

struct positions {
	struct bloomgate_position *items;
	size_t count;
};

static int parse_positions(struct nlattr *const *attrs, void *context)
{
	struct positions *positions = context;
	const int each = sizeof(*positions->items);

	positions->count = nla_memcpy(positions->items,
				      attrs[BLOOMGATE_A_POSITIONS],
				      BLOOMGATE_MAX_PROBES * each) /
			   each;
	return 0;
}

int netlink_get_bits(struct netlink *link, const char *set,
		     const struct bloomgate_key *key,
		     struct bloomgate_position positions[BLOOMGATE_MAX_PROBES])
{
	struct nl_msg *request =
		netlink_request(link, BLOOMGATE_CMD_GET_BITS, 0);
	struct positions found = { .items = positions };

	netlink_put_set(request, set);
	put_key(request, key);
	return netlink_ask(link, request, parse_positions, &found) ?:
		       (int)found.count;
}

int netlink_read_bans(struct netlink *link, netlink_ban_fn *each, void *context)
{
	struct visitor visitor = { .ban = each, .context = context };

	return netlink_receive(link, parse_bans, &visitor);
}

static int parse_drop(struct nlattr *const *attrs, void *context)
{
	const struct visitor *visitor = context;
	struct netlink_drop drop = {
		.set = data_of(attrs[BLOOMGATE_A_SET]),
		.source = data_of(attrs[BLOOMGATE_A_SOURCE]),
	};

	nla_memcpy(&drop.packet, attrs[BLOOMGATE_A_DROP], sizeof(drop.packet));
	return visitor->drop(&drop, visitor->context);
}

int netlink_read_drops(struct netlink *link, netlink_drop_fn *each,
		       void *context)
{
	struct visitor visitor = { .drop = each, .context = context };

	return netlink_receive(link, parse_drop, &visitor);
}
