/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The configuration, in two steps: config_gather() joins a file and its conf.d
 * into one text, and config_parse() turns that text into a struct config
 * without touching the disk. So a text that was good once can be stored, and
 * means the same when it is parsed again.
 *
 * On failure both return NULL and set *error, which the caller frees, to one
 * printable line: "FILE:LINE: cause". It never quotes a URL or a header.
 */
#ifndef BLOOMGATE_CONFIG_H
#define BLOOMGATE_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "uapi/bloomgate_netlink.h"

#define CONFIG_DEFAULT_PATH "/etc/bloomgate/bloomgate.conf"

/* The positions of the sets that always exist. */
enum {
	CONFIG_BLOCK,
	CONFIG_ALLOW,
	CONFIG_USERS,
	CONFIG_BUILT_IN_SETS
};

/* Where a section starts; @file is NULL if there is no such section. */
struct config_place {
	const char *file;
	unsigned int line;
};

/* The values of a key that may repeat. */
struct config_strings {
	char **items;
	size_t count;
};

struct config_list {
	char name[BLOOMGATE_LIST_SIZE];
	struct config_place place;
	size_t set; /* position in config.sets */
	struct config_strings from; /* absolute paths and globs, or URLs */
	struct config_strings headers; /* "Name: value" */
	char *only; /* as typed, or NULL */
	char *column; /* likewise */
	uint32_t refresh; /* seconds, or 0 for never */
	bool downloaded; /* @from holds URLs; never mixed with files */
	bool local;
	bool guard;
};

struct config_set {
	char name[BLOOMGATE_SET_SIZE];
	struct config_place place;
	enum bloomgate_set_type type;
	enum bloomgate_action action;
	uint32_t mark;
	uint8_t directions; /* BLOOMGATE_IN and BLOOMGATE_OUT, never 0 */
	bool drop_replies;
	bool unlisted;
	bool bloom;
	uint64_t capacity; /* of a bloom set */
	double rate; /* likewise, as a fraction */
	struct bloomgate_interface interfaces[BLOOMGATE_MAX_INTERFACES];
	size_t interface_count;
	struct bloomgate_ports ports[BLOOMGATE_MAX_PORTS];
	size_t port_count;
	size_t lists
		[BLOOMGATE_MAX_LISTS]; /* by label: position in config.lists */
	size_t list_count;
};

struct config_daemon {
	struct config_place place;
	bool log_drops;
	char *metrics_file; /* absolute, or NULL */
	uint32_t metrics_interval; /* seconds */
};

struct config_crowdsec {
	struct config_place place;
	char *url; /* NULL without a [crowdsec] section */
	char *key_file; /* absolute */
	uint32_t poll; /* seconds */
	bool local;
	/* The API's filters, as the comma lists that it takes, or NULL. */
	char *origins;
	char *scenarios_containing;
	char *scenarios_not_containing;
};

struct config {
	struct config_set
		sets[BLOOMGATE_MAX_SETS]; /* the built-in ones first */
	size_t set_count;
	struct config_list *lists; /* in the order of the files */
	size_t list_count;
	struct config_daemon daemon;
	struct config_crowdsec crowdsec;
	struct config_strings files; /* what the places point to */
};

char *config_gather(const char *path, char **error);
struct config *config_parse(const char *text, char **error);
/* Both steps, for a caller that does not keep the text. */
struct config *config_load(const char *path, char **error);
void config_free(struct config *config);

/* The config's words for the kernel's numbers. */
extern const char *const config_type_names[];
extern const char *const config_action_names[];
extern const char *const config_direction_names[];
const char *config_protocol_name(uint8_t number); /* NULL if it has no ports */
uint8_t config_protocol_number(const char *name); /* or 0 */

static inline bool config_spares_accounts(const struct config_list *list)
{
	return list->downloaded && !list->local;
}

/* Letter case does not matter. NULL if there is none. */
const struct config_set *config_find_set(const struct config *config,
					 const char *name);
const struct config_list *config_find_list(const struct config *config,
					   const char *name);

#endif
