/* SPDX-License-Identifier: GPL-2.0 */
/* Walks the daemon's answer to "show". */
#ifndef BLOOMGATE_CLI_ENTRIES_H
#define BLOOMGATE_CLI_ENTRIES_H

#include "cli/cli.h"
#include "service/protocol.h"
#include "uapi/bloomgate_netlink.h"

/* Any may be NULL. Within a set, they are called in this order. */
struct entry_visitor {
	void (*start_set)(json_t *set, void *context);
	void (*range)(const struct range *range, uint32_t label, void *context);
	void (*name)(const struct bloomgate_name *name, void *context);
	void (*ban)(const struct protocol_ban *ban, void *context);
	void (*end_set)(json_t *set, void *context);
};

/* Each of these closes @answers. */
void visit_entries(FILE *answers, const struct entry_visitor *visitor,
		   void *context);
void show_entries(const struct invocation *call, FILE *answers);
void print_nft_ruleset(FILE *answers);

#endif
