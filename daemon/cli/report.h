/* SPDX-License-Identifier: GPL-2.0 */
/* The protocol's POLICY, LIST and REPORT, as people read them. */
#ifndef BLOOMGATE_CLI_REPORT_H
#define BLOOMGATE_CLI_REPORT_H

#include <jansson.h>

#include "cli/cli.h"

void print_set_heading(const json_t *set);
/* "drop inbound to ports 22 443/udp", with no end of line. */
void print_policy(const json_t *policy);

/* Of the first column in a table of @set's lists. */
int name_width(const json_t *set);
void print_list_notes(const json_t *list);
void print_trial(uint64_t seconds);
void print_enforcement(bool paused, uint64_t pause_seconds);

/* Says the "error" of each list, and the "problems"; any is a failure. */
enum exit_status say_failures(const json_t *report);
/* Takes over @report. @verb says what was done: "reloaded". */
enum exit_status print_report(const struct invocation *call, json_t *report,
			      const char *verb);

/* Appends a sentence for each installed kernel that lacks the module. */
void warn_of_bare_kernels(json_t *warnings);

#endif
