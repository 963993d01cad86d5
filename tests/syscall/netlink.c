// SPDX-License-Identifier: GPL-2.0
#include "netlink.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>

#define for_each_attr(nla, start, size)                          \
	for (const struct nlattr *nla = (const void *)(start);   \
	     (const char *)nla < (const char *)(start) + (size); \
	     nla = (const void *)((const char *)nla +            \
				  NLA_ALIGN(nla->nla_len)))

static struct client *clients[16];
static atomic_uint client_count;
/* Kept for callers that cannot look the family up themselves. */
static uint16_t family;

static struct attr payload(const struct nlattr *nla)
{
	require(nla->nla_len >= NLA_HDRLEN);
	return (struct attr){ nla->nla_type & NLA_TYPE_MASK, nla + 1,
			      nla->nla_len - NLA_HDRLEN };
}

static struct attr find_attr(const void *start, size_t size, uint16_t type)
{
	for_each_attr(nla, start,
		      size) if (payload(nla).type == type) return payload(nla);
	return (struct attr){ 0 };
}

static int set_option(struct client *client, int level, int name, int value)
{
	if (setsockopt(client->fd, level, name, &value, sizeof(value)))
		return -errno;
	return 0;
}

struct client *client_open(void)
{
	struct client *client = zeroed(1, sizeof(*client));
	const unsigned int index = client_count++;

	require(index < ARRAY_SIZE(clients));
	clients[index] = client;
	client->fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);
	require(!set_option(client, SOL_NETLINK, NETLINK_EXT_ACK, 1));
	require(!set_option(client, SOL_NETLINK, NETLINK_CAP_ACK, 1));
	client_find_family(client);
	return client;
}

void client_hang_up(struct client *client)
{
	close(client->fd);
	client->fd = -1;
}

void clients_close(void)
{
	while (client_count) {
		struct client *client = clients[--client_count];

		client_hang_up(client);
		free(client->replies);
		free(client);
	}
}

int client_find_family(struct client *client)
{
	const struct attr name = { CTRL_ATTR_FAMILY_NAME, BLOOMGATE_GENL_NAME,
				   sizeof(BLOOMGATE_GENL_NAME) };
	struct reply reply;
	int error;

	client_compose(client, CTRL_CMD_GETFAMILY, 0, ATTRS(name));
	client->request.header.nlmsg_type = GENL_ID_CTRL;
	error = client_exchange(client);
	if (error)
		return error;
	require(next_reply(client, &reply));
	family = attr_number(reply.attrs[CTRL_ATTR_FAMILY_ID]);
	client->position = 0;
	return 0;
}

int client_join(struct client *client, const char *group)
{
	struct attr groups;
	struct reply reply;

	require(!client_find_family(client) && next_reply(client, &reply));
	groups = reply.attrs[CTRL_ATTR_MCAST_GROUPS];
	for_each_attr(nla, groups.data, groups.size)
	{
		const struct attr nest = payload(nla);
		const struct attr name = find_attr(nest.data, nest.size,
						   CTRL_ATTR_MCAST_GRP_NAME);
		const struct attr id =
			find_attr(nest.data, nest.size, CTRL_ATTR_MCAST_GRP_ID);

		if (name.data && !strcmp(name.data, group))
			return set_option(client, SOL_NETLINK,
					  NETLINK_ADD_MEMBERSHIP,
					  attr_number(id));
	}
	return -ENOENT;
}

void client_append(struct client *client, struct attr attr)
{
	struct nlmsghdr *header = &client->request.header;
	struct nlattr *nla = (void *)client->request.bytes + header->nlmsg_len;
	const size_t size = NLA_HDRLEN + attr.size;

	header->nlmsg_len += NLA_ALIGN(size);
	require(size <= UINT16_MAX && header->nlmsg_len <= MESSAGE_SIZE);
	*nla = (struct nlattr){ size, attr.type };
	memset(mempcpy(nla + 1, attr.data, attr.size), 0,
	       NLA_ALIGN(size) - size);
}

void client_compose(struct client *client, uint8_t command, uint16_t flags,
		    const struct attr *attrs)
{
	const struct genlmsghdr genl = { command, BLOOMGATE_GENL_VERSION, 0 };

	client->request.header = (struct nlmsghdr){
		.nlmsg_len = NLMSG_LENGTH(GENL_HDRLEN),
		.nlmsg_type = family,
		.nlmsg_flags = NLM_F_REQUEST | (flags ? flags : NLM_F_ACK),
	};
	memcpy(client->request.bytes + NLMSG_HDRLEN, &genl, sizeof(genl));
	for (; attrs->data; attrs++)
		client_append(client, *attrs);
}

static void forget_replies(struct client *client)
{
	client->size = 0;
	client->position = 0;
	client->error[0] = '\0';
	client->interrupted = false;
}

int client_send(struct client *client)
{
	forget_replies(client);
	if (send(client->fd, &client->request, client->request.header.nlmsg_len,
		 0) < 0)
		return -errno;
	return 0;
}

/* Both kinds of ending start with an error code, and may explain it. */
static int read_ending(struct client *client, const struct nlmsghdr *header)
{
	const size_t skipped = NLMSG_LENGTH(header->nlmsg_type == NLMSG_ERROR ?
						    sizeof(struct nlmsgerr) :
						    sizeof(int));
	const struct attr text = find_attr((const char *)header + skipped,
					   header->nlmsg_len - skipped,
					   NLMSGERR_ATTR_MSG);

	if (text.data)
		snprintf(client->error, sizeof(client->error), "%s",
			 (const char *)text.data);
	return *(const int *)NLMSG_DATA(header);
}

int client_receive(struct client *client)
{
	const struct nlmsghdr *header;
	ssize_t size;

	if (client->capacity < client->size + MESSAGE_SIZE) {
		client->capacity = 2 * client->size + 4 * MESSAGE_SIZE;
		client->replies = realloc(client->replies, client->capacity);
		require(client->replies);
	}
	/* The kernel answers within our own calls, so nothing is in flight. */
	header = (const void *)client->replies + client->size;
	size = recv(client->fd, client->replies + client->size, MESSAGE_SIZE,
		    MSG_DONTWAIT);
	if (size < 0)
		return -errno;
	for (; NLMSG_OK(header, size); header = NLMSG_NEXT(header, size)) {
		client->interrupted |= header->nlmsg_flags & NLM_F_DUMP_INTR;
		if (header->nlmsg_type < NLMSG_MIN_TYPE)
			return read_ending(client, header);
		client->size += NLMSG_ALIGN(header->nlmsg_len);
	}
	return 1;
}

int client_finish(struct client *client)
{
	int result;

	do
		result = client_receive(client);
	while (result > 0);
	return result;
}

int client_exchange(struct client *client)
{
	const int error = client_send(client);

	return error ? error : client_finish(client);
}

int client_request(struct client *client, uint8_t command, uint16_t flags,
		   const struct attr *attrs)
{
	client_compose(client, command, flags, attrs);
	return client_exchange(client);
}

void client_start_dump(struct client *client, uint8_t command, const char *set)
{
	client_compose(client, command, NLM_F_DUMP, ATTRS(SET(set)));
	require(!client_send(client) && client_receive(client) == 1);
}

int client_await(struct client *client, int milliseconds)
{
	struct pollfd event = { .fd = client->fd, .events = POLLIN };
	int result;

	forget_replies(client);
	poll(&event, 1, milliseconds);
	result = client_receive(client);
	return result > 0 ? 0 : result;
}

bool next_reply(struct client *client, struct reply *reply)
{
	const struct nlmsghdr *header;
	const struct genlmsghdr *genl;

	if (client->position >= client->size)
		return false;
	header = (const void *)client->replies + client->position;
	genl = NLMSG_DATA(header);
	client->position += NLMSG_ALIGN(header->nlmsg_len);
	*reply = (struct reply){ .command = genl->cmd };
	for_each_attr(nla, genl + 1,
		      header->nlmsg_len - NLMSG_LENGTH(GENL_HDRLEN))
	{
		const struct attr attr = payload(nla);

		require(attr.type <= BLOOMGATE_A_MAX);
		require(!reply->attrs[attr.type].data);
		require(all_zero((const char *)attr.data + attr.size,
				 NLA_ALIGN(attr.size) - attr.size));
		reply->attrs[attr.type] = attr;
	}
	return true;
}

void copy_attr(void *to, size_t size, struct attr attr)
{
	require(attr.data && attr.size == size);
	memcpy(to, attr.data, size);
}

/* Of any width, since the VM is little-endian. */
uint32_t attr_number(struct attr attr)
{
	uint32_t number = 0;

	require(attr.size <= sizeof(number));
	copy_attr(&number, attr.size, attr);
	return number;
}
