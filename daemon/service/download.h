/* SPDX-License-Identifier: GPL-2.0 */
/* One attempt to download a list: fetch, read, guard, accept, note. */
#ifndef SERVICE_DOWNLOAD_H
#define SERVICE_DOWNLOAD_H

#include <jansson.h>

#include "config/config.h"
#include "lists/reader.h"

/*
 * The outcome goes to the ledger. Returns what was added and removed, or NULL.
 * @force passes the guard. One call at a time for a list.
 */
json_t *download_list(const struct config *config,
		      const struct config_list *list, bool force);

/* reader_download(), which no list may cut off meanwhile. */
int download_spared(struct reader *reader,
		    const struct reader_download *request,
		    struct reader_response *response);

/* How much of an attempt under way has arrived. */
uint64_t download_bytes(const struct config_list *list);

#endif
