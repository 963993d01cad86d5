/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the downloads of each list have gone. It is kept on disk, so that a
 * restart spends none of a publisher's quota, and in memory for when it cannot.
 */
#ifndef SERVICE_LEDGER_H
#define SERVICE_LEDGER_H

#include <jansson.h>

#include "config/config.h"
#include "lists/reader.h"
#include "service/schedule.h"

/**
 * struct ledger - one list's entry
 * @succeeded: when the bodies were last accepted or found fresh
 * @serial: grows whenever new bodies are accepted
 * @error: of the last attempt, or empty
 */
struct ledger {
	struct attempt last;
	time_t succeeded;
	time_t failing_since;
	uint64_t serial;
	char error[READER_TEXT_SIZE];
};

void ledger_get(const struct config_list *list, struct ledger *ledger);
time_t ledger_next(const struct config_list *list, const struct ledger *ledger);
/* A new reference to [[ETag, Last-Modified] for each URL], or NULL. */
json_t *ledger_validators(const struct config_list *list);
/* NULL @validators keeps those that there are. Returns 0 or a negative errno. */
int ledger_put(const struct config_list *list, const struct ledger *ledger,
	       json_t *validators);

#endif
