// SPDX-License-Identifier: GPL-2.0
/*
 * Requests and their answers. libnl's own receive loop loses the errno, the
 * extended ack and the status of a dump, so the answers are walked here.
 */
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netlink/private.h"

#define REQUEST_BYTES (NETLINK_CHUNK_BYTES + 512)
#define ANSWER_BYTES (128 << 10)
/* A limit, not an allocation: some 800,000 ban events. */
#define EVENT_QUEUE_BYTES (32 << 20)

static int set_option(const struct netlink *link, int level, int name,
		      int value)
{
	if (setsockopt(netlink_fd(link), level, name, &value, sizeof(value)))
		return -errno;
	return 0;
}

static int connect_family(struct netlink *link)
{
	link->socket = nl_socket_alloc();
	if (!link->socket)
		return -ENOMEM;
	if (genl_connect(link->socket))
		return -errno;
	link->family = genl_ctrl_resolve(link->socket, BLOOMGATE_GENL_NAME);
	if (link->family < 0)
		return link->family == -NLE_OBJ_NOTFOUND ? -ENOENT : -EIO;
	nl_socket_disable_msg_peek(link->socket);
	nl_socket_set_msg_buf_size(link->socket, ANSWER_BYTES);
	return set_option(link, SOL_SOCKET, SO_SNDBUF, REQUEST_BYTES)	 ?:
		       set_option(link, SOL_NETLINK, NETLINK_CAP_ACK, 1) ?:
		       set_option(link, SOL_NETLINK, NETLINK_EXT_ACK, 1);
}

int netlink_open(struct netlink **link)
{
	int err;

	*link = calloc(1, sizeof(**link));
	err = *link ? connect_family(*link) : -ENOMEM;
	if (err) {
		netlink_close(*link);
		*link = NULL;
	}
	return err;
}

void netlink_close(struct netlink *link)
{
	if (link)
		nl_socket_free(link->socket);
	free(link);
}

int netlink_fd(const struct netlink *link)
{
	return nl_socket_get_fd(link->socket);
}

const char *netlink_error(const struct netlink *link, int err)
{
	return link && link->refusal[0] ? link->refusal : strerror(-err);
}

int netlink_join(struct netlink *link, const char *group)
{
	int id =
		genl_ctrl_resolve_grp(link->socket, BLOOMGATE_GENL_NAME, group);
	int families = genl_ctrl_resolve_grp(link->socket, "nlctrl", "notify");

	if (id < 0 || families < 0)
		return -ENOENT;
	if (nl_socket_set_nonblocking(link->socket))
		return -errno;
	return set_option(link, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, id) ?:
		       set_option(link, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, families) ?:
		       set_option(link, SOL_SOCKET, SO_RCVBUFFORCE,
				  EVENT_QUEUE_BYTES);
}

struct nl_msg *netlink_request(const struct netlink *link,
			       enum bloomgate_cmd command, int flags)
{
	struct nl_msg *request = nlmsg_alloc_size(REQUEST_BYTES);

	if (request)
		genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, link->family, 0,
			    flags, command, BLOOMGATE_GENL_VERSION);
	return request;
}

void netlink_put(struct nl_msg *request, enum bloomgate_attr type,
		 const void *data, size_t size)
{
	if (request)
		nla_put(request, type, (int)size, data);
}

void netlink_put_u32(struct nl_msg *request, enum bloomgate_attr type,
		     uint32_t value)
{
	netlink_put(request, type, &value, sizeof(value));
}

void netlink_put_set(struct nl_msg *request, const char *set)
{
	netlink_put(request, BLOOMGATE_A_SET, set, strlen(set) + 1);
}

/* An ack or the end of a dump: a status, then perhaps the kernel's words. */
static int take_status(struct netlink *link, struct nlmsghdr *header)
{
	int fixed = header->nlmsg_type == NLMSG_ERROR ?
			    sizeof(struct nlmsgerr) :
			    sizeof(int);
	struct nlattr *text = nlmsg_find_attr(header, fixed, NLMSGERR_ATTR_MSG);

	if (text)
		nla_strlcpy(link->refusal, text, sizeof(link->refusal));
	return *(const int *)nlmsg_data(header);
}

static bool is_unload_notice(const struct netlink *link,
			     struct nlmsghdr *header)
{
	struct nlattr *id =
		nlmsg_find_attr(header, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);

	return genlmsg_hdr(header)->cmd == CTRL_CMD_DELFAMILY && id &&
	       nla_get_u16(id) == link->family;
}

static int take_message(struct netlink *link, struct nlmsghdr *header,
			netlink_parse_fn *parse, void *context)
{
	struct nlattr *attrs[BLOOMGATE_A_MAX + 1];

	if (header->nlmsg_flags & NLM_F_DUMP_INTR)
		return -EINTR;
	if (header->nlmsg_type == NLMSG_ERROR ||
	    header->nlmsg_type == NLMSG_DONE)
		return take_status(link, header);
	if (header->nlmsg_type == GENL_ID_CTRL)
		return is_unload_notice(link, header) ? -ENODEV : 0;
	if (genlmsg_parse(header, 0, attrs, BLOOMGATE_A_MAX, NULL))
		return -EBADMSG;
	return parse ? parse(attrs, context) : 0;
}

static int take_datagram(struct netlink *link, netlink_parse_fn *parse,
			 void *context, bool *ended)
{
	struct nlmsghdr *header;
	unsigned char *buffer = NULL;
	struct sockaddr_nl sender;
	int size, err = 0;

	size = nl_recv(link->socket, &sender, &buffer, NULL);
	if (size <= 0) {
		*ended = true;
		return size == -NLE_AGAIN ? 0 : -errno;
	}
	for (header = (void *)buffer; !err && nlmsg_ok(header, size);
	     header = nlmsg_next(header, &size)) {
		if (sender.nl_pid) /* only the kernel is believed */
			break;
		*ended = header->nlmsg_type < NLMSG_MIN_TYPE;
		err = take_message(link, header, parse, context);
	}
	free(buffer);
	return err;
}

int netlink_receive(struct netlink *link, netlink_parse_fn *parse,
		    void *context)
{
	bool ended = false;
	int err = 0;

	link->refusal[0] = '\0';
	while (!err && !ended)
		err = take_datagram(link, parse, context, &ended);
	return err;
}

int netlink_ask(struct netlink *link, struct nl_msg *request,
		netlink_parse_fn *parse, void *context)
{
	int err;

	link->refusal[0] = '\0';
	if (!request)
		return -ENOMEM;
	err = nl_send_auto(link->socket, request) < 0 ? -errno : 0;
	nlmsg_free(request);
	return err ?: netlink_receive(link, parse, context);
}
