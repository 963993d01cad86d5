/* SPDX-License-Identifier: GPL-2.0 */
/* One request to CrowdSec's Local API. */
#ifndef SERVICE_LAPI_H
#define SERVICE_LAPI_H

#include <jansson.h>

#include "config/config.h"
#include "service/log.h"

/* The caller frees it. NULL if memory ran out. */
char *lapi_url(const struct config_crowdsec *config, bool full);

/* All decisions if @full, else the changes since the last pull; or NULL. */
json_t *lapi_pull(const struct config_crowdsec *config, bool full,
		  struct failure *failure);

#endif
