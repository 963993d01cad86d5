// SPDX-License-Identifier: GPL-2.0
#include "cli/local.h"

void read_local(const struct invocation *call, struct local_table *table)
{
	const int err = local_read(table);

	(void)call;
	if (err)
		die("cannot read this host's addresses: %s", strerror(-err));
}
