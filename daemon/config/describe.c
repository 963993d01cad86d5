// SPDX-License-Identifier: GPL-2.0
#include "config/describe.h"

json_t *config_describe_set(const struct config_set *set)
{
	json_t *interfaces = json_array(), *ports = json_array();

	for (size_t i = 0; i < set->interface_count; i++)
		json_array_append_new(interfaces,
				      json_string(set->interfaces[i].name));
	for (size_t i = 0; i < set->port_count; i++)
		json_array_append_new(ports,
				      json_pack("{si si si}", "first",
						set->ports[i].first, "last",
						set->ports[i].last, "protocol",
						set->ports[i].protocol));
	return json_pack("{ss ss ss ss sI ss ss ss so so}", "name", set->name,
			 "type", config_type_names[set->type], "mode",
			 set->bloom ? "bloom" : "exact", "action",
			 config_action_names[set->action], "mark",
			 (json_int_t)set->mark, "direction",
			 config_direction_names[set->directions], "replies",
			 set->drop_replies ? "drop" : "pass", "match",
			 set->unlisted ? "unlisted" : "listed", "interfaces",
			 interfaces, "ports", ports);
}
