// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "device.h"
#include "hook.h"
#include "main.h"
#include "netlink.h"
#include "ruleset.h"

DEFINE_MUTEX(bg_lock);
struct workqueue_struct *bg_workqueue;

static int __init bloomgate_init(void)
{
	int err;

	bg_workqueue = alloc_workqueue("bloomgate", WQ_UNBOUND, 0);
	if (!bg_workqueue)
		return -ENOMEM;
	err = bg_ruleset_init();
	if (err)
		goto no_ruleset;
	err = bg_netlink_init();
	if (err)
		goto no_netlink;
	err = bg_hook_init();
	if (err)
		goto no_hook;
	/* Last, because an open device could not be taken back. */
	err = bg_device_init();
	if (err)
		goto no_device;
	return 0;

no_device:
	bg_hook_exit();
no_hook:
	bg_netlink_exit();
no_netlink:
	bg_ruleset_exit();
no_ruleset:
	destroy_workqueue(bg_workqueue);
	return err;
}

static void __exit bloomgate_exit(void)
{
	bg_device_exit();
	bg_hook_exit();
	bg_netlink_exit();
	bg_ruleset_exit();
	destroy_workqueue(bg_workqueue);
}

module_init(bloomgate_init);
module_exit(bloomgate_exit);
MODULE_DESCRIPTION("Sets of blocked addresses and names behind Bloom filters");
MODULE_LICENSE("GPL");
