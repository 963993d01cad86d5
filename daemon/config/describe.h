/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BLOOMGATE_CONFIG_DESCRIBE_H
#define BLOOMGATE_CONFIG_DESCRIBE_H

#include <jansson.h>

#include "config/config.h"

/* The POLICY of service/protocol.h, without "incomplete"; or NULL. */
json_t *config_describe_set(const struct config_set *set);

#endif
