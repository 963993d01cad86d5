/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BG_REFUSE_H
#define BG_REFUSE_H

#include <linux/netlink.h>

/* Evaluates to @err, having left the sentence that the user will read. */
#define bg_refuse(extack, err, sentence)          \
	({                                        \
		NL_SET_ERR_MSG(extack, sentence); \
		(err);                            \
	})

#define bg_refuse_memory(extack) \
	bg_refuse(extack, -ENOMEM, "the kernel cannot spare that much memory")

#endif /* BG_REFUSE_H */
