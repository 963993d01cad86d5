// SPDX-License-Identifier: GPL-2.0
/* A reload: BEGIN, DEFINE, CHUNK and COMMIT. */
#include <errno.h>

#include "netlink/private.h"

static struct nl_msg *step(const struct netlink *link,
			   enum bloomgate_cmd command)
{
	struct nl_msg *request = netlink_request(link, command, 0);

	netlink_put_u32(request, BLOOMGATE_A_TRANSACTION, link->transaction);
	return request;
}

static int parse_transaction(struct nlattr *const *attrs, void *context)
{
	struct netlink *link = context;

	link->transaction = nla_get_u32(attrs[BLOOMGATE_A_TRANSACTION]);
	return 0;
}

int netlink_begin(struct netlink *link)
{
	return netlink_ask(link, netlink_request(link, BLOOMGATE_CMD_BEGIN, 0),
			   parse_transaction, link);
}

static void put_u8(struct nl_msg *request, enum bloomgate_attr type,
		   uint8_t value)
{
	netlink_put(request, type, &value, sizeof(value));
}

static void put_policy(struct nl_msg *request,
		       const struct netlink_policy *policy)
{
	netlink_put_set(request, policy->set);
	put_u8(request, BLOOMGATE_A_TYPE, policy->type);
	put_u8(request, BLOOMGATE_A_ACTION, policy->action);
	netlink_put_u32(request, BLOOMGATE_A_SET_FLAGS, policy->flags);
	if (policy->action == BLOOMGATE_ACTION_MARK)
		netlink_put_u32(request, BLOOMGATE_A_MARK, policy->mark);
	if (policy->directions && policy->type == BLOOMGATE_TYPE_ADDRESS)
		put_u8(request, BLOOMGATE_A_DIRECTIONS, policy->directions);
	if (policy->interface_count)
		netlink_put(request, BLOOMGATE_A_INTERFACES, policy->interfaces,
			    policy->interface_count *
				    sizeof(*policy->interfaces));
	if (policy->port_count)
		netlink_put(request, BLOOMGATE_A_PORTS, policy->ports,
			    policy->port_count * sizeof(*policy->ports));
}

static void put_contents(struct nl_msg *request, enum bloomgate_set_type type,
			 const struct netlink_contents *contents)
{
	netlink_put(request, BLOOMGATE_A_LISTS, contents->lists,
		    contents->list_count * sizeof(*contents->lists));
	if (contents->bloom) {
		netlink_put(request, BLOOMGATE_A_BLOOM, contents->bloom,
			    sizeof(*contents->bloom));
	} else if (type == BLOOMGATE_TYPE_NAME) {
		netlink_put_u32(request, BLOOMGATE_A_NAME_COUNT,
				contents->name_count);
		netlink_put_u32(request, BLOOMGATE_A_NAME_BYTES,
				contents->name_bytes);
	} else {
		netlink_put_u32(request, BLOOMGATE_A_IPV4_COUNT,
				contents->ipv4_count);
		netlink_put_u32(request, BLOOMGATE_A_IPV6_COUNT,
				contents->ipv6_count);
	}
}

int netlink_define(struct netlink *link, const struct netlink_policy *policy,
		   const struct netlink_contents *contents)
{
	struct nl_msg *request;

	if (policy->interface_count > BLOOMGATE_MAX_INTERFACES ||
	    policy->port_count > BLOOMGATE_MAX_PORTS ||
	    (contents && contents->list_count > BLOOMGATE_MAX_LISTS))
		return -E2BIG;
	request = step(link, BLOOMGATE_CMD_DEFINE);
	put_policy(request, policy);
	if (contents)
		put_contents(request, policy->type, contents);
	return netlink_ask(link, request, NULL, NULL);
}

static size_t record_size(enum bloomgate_attr kind, const void *record)
{
	const struct bloomgate_name *name = record;

	switch (kind) {
	case BLOOMGATE_A_IPV4:
		return sizeof(struct bloomgate_range4);
	case BLOOMGATE_A_IPV6:
		return sizeof(struct bloomgate_range6);
	case BLOOMGATE_A_NAMES:
		return sizeof(*name) + name->last + 1;
	default:
		return BLOOMGATE_BLOCK_BYTES;
	}
}

/* How many bytes of whole records fit one message. */
static size_t fitting(enum bloomgate_attr kind, const char *data, size_t size)
{
	size_t used = 0;

	if (size <= NETLINK_CHUNK_BYTES)
		return size;
	if (kind != BLOOMGATE_A_NAMES)
		return NETLINK_CHUNK_BYTES -
		       NETLINK_CHUNK_BYTES % record_size(kind, data);
	while (used + record_size(kind, data + used) <= NETLINK_CHUNK_BYTES)
		used += record_size(kind, data + used);
	return used;
}

int netlink_send(struct netlink *link, const char *set,
		 const struct netlink_chunk *chunk)
{
	size_t sent = 0;
	int err = 0;

	while (!err && sent < chunk->size) {
		const char *data = (const char *)chunk->data + sent;
		size_t size = fitting(chunk->kind, data, chunk->size - sent);
		struct nl_msg *request = step(link, BLOOMGATE_CMD_CHUNK);

		netlink_put_set(request, set);
		if (chunk->kind == BLOOMGATE_A_BITS)
			netlink_put_u32(request, BLOOMGATE_A_OFFSET,
					chunk->offset +
						sent / BLOOMGATE_BLOCK_BYTES);
		netlink_put(request, chunk->kind, data, size);
		err = netlink_ask(link, request, NULL, NULL);
		sent += size;
	}
	return err;
}

int netlink_commit(struct netlink *link, bool force)
{
	struct nl_msg *request = step(link, BLOOMGATE_CMD_COMMIT);

	if (force)
		netlink_put(request, BLOOMGATE_A_FORCE, NULL, 0);
	return netlink_ask(link, request, NULL, NULL);
}
