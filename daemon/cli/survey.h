/* SPDX-License-Identifier: GPL-2.0 */
/* Reads all that a configuration names, as the daemon would, and loads none. */
#ifndef BLOOMGATE_CLI_SURVEY_H
#define BLOOMGATE_CLI_SURVEY_H

#include <jansson.h>

#include "config/config.h"

/* Gives what `check --json` prints. Without @download, URLs are passed over. */
json_t *survey_config(const struct config *config, bool download);

#endif
