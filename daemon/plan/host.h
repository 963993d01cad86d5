/* SPDX-License-Identifier: GPL-2.0 */
/* What lists must not block on this host. */
#ifndef BLOOMGATE_HOST_H
#define BLOOMGATE_HOST_H

#include "keys/keys.h"

/**
 * struct host - the one input of a plan that comes from neither config nor list
 * @local: merged. The private and special ranges, this host's addresses,
 *         gateways and on-link IPv6 prefixes, and its accounts, normalised.
 * @has_ipv4: it has an address that reaches past its own link
 * @has_ipv6: likewise
 */
struct host {
	struct keys local;
	bool has_ipv4;
	bool has_ipv6;
};

/* Returns 0 or a negative errno. Threads may call it at the same time. */
int host_read(struct host *host);
void host_free(struct host *host);
/* If not, sets have to be planned again. */
bool host_equal(const struct host *a, const struct host *b);

#endif
