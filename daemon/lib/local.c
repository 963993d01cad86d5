// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lib/local.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/prefix.h"

#define DUMP_ATTEMPTS 5

static const char *const fixed_prefixes[] = {
	"0.0.0.0/8",	   "10.0.0.0/8",    "100.64.0.0/10",  "127.0.0.0/8",
	"169.254.0.0/16",  "172.16.0.0/12", "192.168.0.0/16", "224.0.0.0/4",
	"255.255.255.255", "::/127",	    "fc00::/7",	      "fe80::/10",
	"ff00::/8",
};

struct reading {
	struct local_table *table;
	int error;
};

static int compare_prefixes(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct bloomgate_key));
}

static void drop_repeats(struct local_table *table)
{
	struct bloomgate_key *prefixes = table->prefixes;
	size_t kept = 1;

	if (!table->count)
		return;
	qsort(prefixes, table->count, sizeof(*prefixes), compare_prefixes);
	for (size_t i = 1; i < table->count; i++)
		if (compare_prefixes(&prefixes[i], &prefixes[kept - 1]))
			prefixes[kept++] = prefixes[i];
	table->count = kept;
}

/* A router's million routes name the same few gateways over and over. */
static bool make_room(struct local_table *table)
{
	struct bloomgate_key *grown;
	size_t capacity;

	drop_repeats(table);
	capacity = 2 * table->count + 32;
	grown = reallocarray(table->prefixes, capacity, sizeof(*grown));
	if (!grown)
		return false;
	table->prefixes = grown;
	table->capacity = capacity;
	return true;
}

static void add(struct reading *reading, struct bloomgate_key prefix)
{
	struct local_table *table = reading->table;

	if (table->count == table->capacity && !make_room(table))
		reading->error = -ENOMEM;
	else
		table->prefixes[table->count++] = prefix;
}

static void add_host(struct reading *reading, const void *address, size_t size)
{
	if (size == sizeof(struct in_addr))
		add(reading, prefix_make(AF_INET, address, 32));
	else if (size == sizeof(struct in6_addr))
		add(reading, prefix_make(AF_INET6, address, 128));
}

static void add_link(struct reading *reading, const struct nlattr *address,
		     unsigned int length)
{
	if (address && nla_len(address) == sizeof(struct in6_addr) && length)
		add(reading, prefix_make(AF_INET6, nla_data(address), length));
}

static void read_address(struct reading *reading, struct nlmsghdr *message)
{
	const struct ifaddrmsg *address = nlmsg_data(message);
	struct nlattr *attribute;
	int left;

	if (address->ifa_family != AF_INET && address->ifa_family != AF_INET6)
		return;
	nla_for_each_attr(attribute, nlmsg_attrdata(message, sizeof(*address)),
			  nlmsg_attrlen(message, sizeof(*address)), left) {
		const int type = nla_type(attribute);

		if (type == IFA_ADDRESS || type == IFA_LOCAL)
			add_host(reading, nla_data(attribute),
				 nla_len(attribute));
		if (type == IFA_ADDRESS)
			add_link(reading, attribute, address->ifa_prefixlen);
	}
}

/* Returns whether the attributes name a gateway. */
static bool read_gateway(struct reading *reading, struct nlattr *attributes,
			 int size)
{
	const struct nlattr *gateway = nla_find(attributes, size, RTA_GATEWAY);
	const struct nlattr *via = nla_find(attributes, size, RTA_VIA);

	if (gateway)
		add_host(reading, nla_data(gateway), nla_len(gateway));
	if (via)
		add_host(reading, ((struct rtvia *)nla_data(via))->rtvia_addr,
			 nla_len(via) - sizeof(struct rtvia));
	return gateway || via;
}

static void read_hops(struct reading *reading, const struct nlattr *hops)
{
	struct rtnexthop *hop = nla_data(hops);
	int left = nla_len(hops);

	while (left >= (int)sizeof(*hop) && RTNH_OK(hop, left)) {
		read_gateway(reading, (struct nlattr *)RTNH_DATA(hop),
			     hop->rtnh_len - (int)sizeof(*hop));
		left -= RTNH_ALIGN(hop->rtnh_len);
		hop = RTNH_NEXT(hop);
	}
}

/* A static route into a tunnel has no gateway either, but is no neighbour. */
static bool describes_link(const struct rtmsg *route)
{
	return route->rtm_protocol == RTPROT_KERNEL ||
	       route->rtm_protocol == RTPROT_RA;
}

static void read_route(struct reading *reading, struct nlmsghdr *message)
{
	const struct rtmsg *route = nlmsg_data(message);
	struct nlattr *attributes = nlmsg_attrdata(message, sizeof(*route));
	const int size = nlmsg_attrlen(message, sizeof(*route));
	const struct nlattr *hops = nla_find(attributes, size, RTA_MULTIPATH);

	if (route->rtm_type != RTN_UNICAST)
		return;
	if (hops)
		read_hops(reading, hops);
	else if (!read_gateway(reading, attributes, size) &&
		 describes_link(route))
		add_link(reading, nla_find(attributes, size, RTA_DST),
			 route->rtm_dst_len);
}

static int read_message(struct nl_msg *message, void *reading)
{
	struct nlmsghdr *header = nlmsg_hdr(message);

	if (header->nlmsg_type == RTM_NEWADDR)
		read_address(reading, header);
	else if (header->nlmsg_type == RTM_NEWROUTE)
		read_route(reading, header);
	return NL_OK;
}

static int dump(struct nl_sock *socket, int type)
{
	int error = -NLE_DUMP_INTR;

	for (int i = 0; error == -NLE_DUMP_INTR && i < DUMP_ATTEMPTS; i++) {
		struct rtgenmsg request = { AF_UNSPEC };

		error = nl_send_simple(socket, type, NLM_F_DUMP, &request,
				       sizeof(request));
		if (error >= 0)
			error = nl_recvmsgs_default(socket);
	}
	return error;
}

static void read_host(struct reading *reading)
{
	struct nl_sock *socket = nl_socket_alloc();

	if (!socket ||
	    nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, read_message,
				reading) ||
	    nl_connect(socket, NETLINK_ROUTE) || dump(socket, RTM_GETADDR) ||
	    dump(socket, RTM_GETROUTE))
		reading->error = -EIO;
	nl_socket_free(socket);
}

int local_read(struct local_table *table)
{
	struct reading reading = { .table = table };
	struct bloomgate_key prefix;

	*table = (struct local_table){ 0 };
	for (size_t i = 0; i < sizeof(fixed_prefixes) / sizeof(char *); i++)
		if (!prefix_parse(fixed_prefixes[i], &prefix))
			add(&reading, prefix);
	read_host(&reading);
	drop_repeats(table);
	if (reading.error)
		local_free(table);
	return reading.error;
}

void local_free(struct local_table *table)
{
	free(table->prefixes);
	*table = (struct local_table){ 0 };
}

bool local_holds(const struct local_table *table,
		 const struct bloomgate_key *prefix)
{
	for (size_t i = 0; i < table->count; i++)
		if (prefix_holds(&table->prefixes[i], prefix))
			return true;
	return false;
}

int local_watch(void)
{
	const struct sockaddr_nl changes = {
		.nl_family = AF_NETLINK,
		.nl_groups = RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR |
			     RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_ROUTE,
	};
	const int watch = socket(AF_NETLINK,
				 SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK,
				 NETLINK_ROUTE);
	int error;

	if (watch < 0)
		return -errno;
	if (!bind(watch, (const struct sockaddr *)&changes, sizeof(changes)))
		return watch;
	error = -errno;
	close(watch);
	return error;
}

void local_drain(int watch)
{
	while (recv(watch, NULL, 0, MSG_TRUNC) >= 0 || errno == ENOBUFS)
		;
}
