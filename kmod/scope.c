// SPDX-License-Identifier: GPL-2.0
#include <linux/netdevice.h>

#include "refuse.h"
#include "scope.h"

/* Returns how many elements @attr has. */
static int copy_array(void *array, size_t size, size_t limit,
		      const struct nlattr *attr)
{
	if (!attr)
		return 0;
	if (nla_len(attr) > limit * size)
		return -E2BIG;
	if (nla_len(attr) % size)
		return -EINVAL;
	memcpy(array, nla_data(attr), nla_len(attr));
	return nla_len(attr) / size;
}

static bool interface_is_valid(const struct bloomgate_interface *interface)
{
	const char *name = interface->name;
	size_t length = strnlen(name, sizeof(interface->name));

	return length && length < sizeof(interface->name) &&
	       !memchr(name, '*', length - 1);
}

static bool ports_are_valid(const struct bloomgate_ports *ports)
{
	return ports->first <= ports->last &&
	       (!ports->protocol || bg_protocol_has_ports(ports->protocol)) &&
	       !memchr_inv(ports->reserved, 0, sizeof(ports->reserved));
}

int bg_scope_parse(struct bg_scope *scope, struct genl_info *info)
{
	int interfaces = copy_array(scope->interfaces,
				    sizeof(*scope->interfaces),
				    BLOOMGATE_MAX_INTERFACES,
				    info->attrs[BLOOMGATE_A_INTERFACES]);
	int ports = copy_array(scope->ports, sizeof(*scope->ports),
			       BLOOMGATE_MAX_PORTS,
			       info->attrs[BLOOMGATE_A_PORTS]);
	int i;

	if (interfaces == -E2BIG || ports == -E2BIG)
		return bg_refuse(info->extack, -E2BIG,
				 "a set takes at most 32 interfaces and 64 port ranges");
	if (interfaces < 0 || ports < 0)
		return bg_refuse(info->extack, -EINVAL,
				 "an interface or a port range is cut short");
	for (i = 0; i < interfaces; i++)
		if (!interface_is_valid(&scope->interfaces[i]))
			return bg_refuse(info->extack, -EINVAL,
					 "an interface has 1 to 15 characters, with '*' only at the end");
	for (i = 0; i < ports; i++)
		if (!ports_are_valid(&scope->ports[i]))
			return bg_refuse(info->extack, -EINVAL,
					 "a port range is reversed, or its protocol has no ports");
	scope->nr_interfaces = interfaces;
	scope->nr_ports = ports;
	return 0;
}

static bool name_matches(const char *pattern, const char *name)
{
	for (; *pattern != '*'; pattern++, name++)
		if (*pattern != *name || !*pattern)
			return *pattern == *name;
	return true;
}

/* By name, so that interfaces which appear or are renamed need no reload. */
static bool covers_interface(const struct bg_scope *scope,
			     const struct net_device *dev)
{
	unsigned int i;

	for (i = 0; i < scope->nr_interfaces; i++)
		if (name_matches(scope->interfaces[i].name, dev->name))
			return true;
	return !scope->nr_interfaces;
}

static bool covers_port(const struct bg_scope *scope,
			const struct bg_packet *packet)
{
	u16 port = bg_packet_service_port(packet);
	unsigned int i;

	for (i = 0; i < scope->nr_ports; i++) {
		const struct bloomgate_ports *ports = &scope->ports[i];

		if (ports->first <= port && port <= ports->last &&
		    (!ports->protocol || ports->protocol == packet->protocol))
			return true;
	}
	return false;
}

/*
 * Hiding its ports neither saves a packet nor gets it allowed. Later fragments
 * are given their way: the verdict on the first one decides for all.
 */
bool bg_scope_covers(const struct bg_scope *scope, struct bg_packet *packet,
		     bool allowing)
{
	if (!covers_interface(scope, packet->dev))
		return false;
	if (!scope->nr_ports)
		return true;
	switch (bg_packet_transport(packet)) {
	case BG_TRANSPORT_PORTS:
		return covers_port(scope, packet);
	case BG_TRANSPORT_HIDDEN:
		return !allowing;
	case BG_TRANSPORT_FRAGMENT:
		return allowing;
	default:
		return false;
	}
}
