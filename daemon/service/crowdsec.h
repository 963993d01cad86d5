/* SPDX-License-Identifier: GPL-2.0 */
/* The bouncer: when to ask CrowdSec, for what, and what to do on a failure. */
#ifndef SERVICE_CROWDSEC_H
#define SERVICE_CROWDSEC_H

#include <jansson.h>

/* A thread, which follows the config in force for ever. */
void *crowdsec_follow(void *unused);

/* An array of sentences: what the protections left out, if anything. */
json_t *crowdsec_warnings(void);

#endif
