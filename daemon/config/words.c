// SPDX-License-Identifier: GPL-2.0
/* The config's words for the kernel's numbers. */
#include <netinet/in.h>
#include <strings.h>

#include "config/config.h"

const char *const config_type_names[] = { "address", "name", NULL };
const char *const config_action_names[] = { "drop", "allow", "count",
					    "mark", "none",  NULL };
const char *const config_direction_names[] = { "", "in", "out", "both", NULL };

static const struct {
	const char *name;
	uint8_t number;
} protocols[] = {
	{ "tcp", IPPROTO_TCP },		{ "udp", IPPROTO_UDP },
	{ "sctp", IPPROTO_SCTP },	{ "dccp", IPPROTO_DCCP },
	{ "udplite", IPPROTO_UDPLITE }, { NULL, 0 },
};

const char *config_protocol_name(uint8_t number)
{
	size_t i = 0;

	while (protocols[i].name && protocols[i].number != number)
		i++;
	return protocols[i].name;
}

uint8_t config_protocol_number(const char *name)
{
	size_t i = 0;

	while (protocols[i].name && strcasecmp(protocols[i].name, name))
		i++;
	return protocols[i].number;
}
