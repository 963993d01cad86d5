// SPDX-License-Identifier: GPL-2.0
/* /dev/bloomgate: the ioctls, and who may use them. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/nsproxy.h>
#include <linux/uaccess.h>

#include "batch.h"
#include "device.h"
#include "events.h"
#include "ruleset.h"
#include "spare.h"

/* These sizes are the ABI, and add up without holes on every architecture. */
static_assert(sizeof(struct bloomgate_key) == 24);
static_assert(sizeof(struct bloomgate_match) == 104);
static_assert(sizeof(struct bloomgate_request) == 128);
static_assert(sizeof(struct bloomgate_flush) == 104);
static_assert(sizeof(struct bloomgate_pause) == 8);
static_assert(sizeof(struct bloomgate_spare) == 16);
static_assert(sizeof(struct bloomgate_info) == 24);

union argument {
	struct bloomgate_request request;
	struct bloomgate_flush flush;
	struct bloomgate_pause pause;
	struct bloomgate_spare spare;
};

static u64 instance __ro_after_init;

/* Of the caller, not the opener: a descriptor carries no rights. */
static bool is_admin(void)
{
	return net_eq(current->nsproxy->net_ns, &init_net) &&
	       ns_capable_noaudit(&init_user_ns, CAP_NET_ADMIN);
}

static int get_info(void __user *to, size_t size)
{
	struct bloomgate_info info = { .abi = BLOOMGATE_ABI,
				       .instance = instance };
	u64 pause = atomic64_read(&bg_pause_deadline);

	rcu_read_lock();
	info.generation = bg_ruleset_get()->generation;
	rcu_read_unlock();
	if (!bg_deadline_passed(pause)) {
		info.flags = BLOOMGATE_INFO_PAUSED;
		info.pause_seconds = bg_deadline_left(pause, NSEC_PER_SEC);
	}
	if (copy_to_user(to, &info, sizeof(info)) ||
	    clear_user(to + sizeof(info), size - sizeof(info)))
		return -EFAULT;
	return 0;
}

static int flush_bans(const struct bloomgate_flush *flush)
{
	const struct bg_ruleset *ruleset = bg_ruleset_get();
	const struct bg_set *set;
	int lifted = 0;

	if (flush->flags || flush->reserved ||
	    !bg_label_is_valid(flush->set, sizeof(flush->set)) ||
	    !bg_label_is_valid(flush->owner, sizeof(flush->owner)))
		return -EINVAL;
	if (flush->set[0]) {
		set = bg_ruleset_find(ruleset, flush->set);
		if (!set)
			return -ENOENT;
		return set->bans ? bg_bans_flush(set->bans, flush->owner) :
				   -EOPNOTSUPP;
	}
	for (set = ruleset->sets; set < ruleset->end; set++)
		if (set->bans)
			lifted += bg_bans_flush(set->bans, flush->owner);
	return lifted;
}

static int set_pause(const struct bloomgate_pause *pause, bool resume)
{
	if (pause->flags || (resume && pause->seconds))
		return -EINVAL;
	if (pause->seconds > BLOOMGATE_MAX_SECONDS)
		return -ERANGE;
	atomic64_set(&bg_pause_deadline,
		     resume ? 0 : bg_deadline_in(pause->seconds));
	return 0;
}

static int set_spare(const struct bloomgate_spare *spare)
{
	kuid_t uid = make_kuid(&init_user_ns, spare->uid);

	if (spare->flags || spare->reserved || !uid_valid(uid))
		return -EINVAL;
	if (spare->seconds > BLOOMGATE_MAX_SECONDS)
		return -ERANGE;
	bg_spare(uid, spare->seconds);
	return 0;
}

static int administer(unsigned int command, const union argument *argument)
{
	int result;

	if (!is_admin())
		return -EPERM;
	/* A way out of a lock-out must not queue behind a long change. */
	if (command == BLOOMGATE_IOC_PAUSE || command == BLOOMGATE_IOC_RESUME)
		return set_pause(&argument->pause,
				 command == BLOOMGATE_IOC_RESUME);
	if (mutex_lock_killable(&bg_lock))
		return -EINTR;
	result = command == BLOOMGATE_IOC_FLUSH ? flush_bans(&argument->flush) :
						  set_spare(&argument->spare);
	bg_events_send();
	mutex_unlock(&bg_lock);
	return result;
}

/* The command as this module knows it, whatever size the caller gave; or 0. */
static unsigned int recognise(unsigned int given)
{
	static const unsigned int commands[] = {
		BLOOMGATE_IOC_QUERY,  BLOOMGATE_IOC_ADD,   BLOOMGATE_IOC_REMOVE,
		BLOOMGATE_IOC_INFO,   BLOOMGATE_IOC_FLUSH, BLOOMGATE_IOC_PAUSE,
		BLOOMGATE_IOC_RESUME, BLOOMGATE_IOC_SPARE,
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!((commands[i] ^ given) & ~IOCSIZE_MASK))
			return commands[i];
	return 0;
}

static long device_ioctl(struct file *file, unsigned int given,
			 unsigned long address)
{
	void __user *pointer = (void __user *)address;
	unsigned int command = recognise(given);
	union argument argument __uninitialized;
	int err;

	if (!command)
		return -ENOTTY;
	if (_IOC_SIZE(given) < _IOC_SIZE(command))
		return -EINVAL;
	if (command == BLOOMGATE_IOC_INFO)
		return get_info(pointer, _IOC_SIZE(given));
	err = copy_struct_from_user(
		&argument, min_t(size_t, _IOC_SIZE(command), sizeof(argument)),
		pointer, _IOC_SIZE(given));
	if (err)
		return err;

	switch (command) {
	case BLOOMGATE_IOC_QUERY:
		return bg_batch_run(BG_QUERY, &argument.request, is_admin());
	case BLOOMGATE_IOC_ADD:
		return bg_batch_run(BG_ADD, &argument.request, is_admin());
	case BLOOMGATE_IOC_REMOVE:
		return bg_batch_run(BG_REMOVE, &argument.request, is_admin());
	default:
		return administer(command, &argument);
	}
}

static const struct file_operations device_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "bloomgate",
	.fops = &device_operations,
};

int __init bg_device_init(void)
{
	instance = get_random_u64() | 1;
	return misc_register(&device);
}

void bg_device_exit(void)
{
	misc_deregister(&device);
}
