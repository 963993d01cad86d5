// SPDX-License-Identifier: GPL-2.0
/*
 * Each ioctl from an i386 program. It has no C library, so that the tests need
 * no 32-bit packages. The exit status is the line of the first failure.
 */
#include "uapi/bloomgate.h"

enum {
	I386_EXIT = 1,
	I386_OPEN = 5,
	I386_IOCTL = 54,
	READ_WRITE = 2
};

#define check(condition) \
	((condition) ? 0 : system_call(I386_EXIT, __LINE__, 0, 0))
#define ioctl(command, argument)                                 \
	system_call(I386_IOCTL, device, BLOOMGATE_IOC_##command, \
		    (long)(argument))

static long system_call(long number, long a, long b, long c)
{
	__asm__ volatile("int $0x80"
			 : "+a"(number)
			 : "b"(a), "c"(b), "d"(c)
			 : "memory");
	return number;
}

static struct bloomgate_key keys[] = {
	{ .type = BLOOMGATE_KEY_IPV4, .length = 32, .addr = { 192, 0, 2, 1 } },
	{ .type = BLOOMGATE_KEY_NAME, .length = 5 },
};
static struct bloomgate_request change = { .count = 2, .owner = "i386" };
static struct bloomgate_request ask = { .count = 2 };
static struct bloomgate_flush flush = { .set = "block" };
static struct bloomgate_match matches[2];
static struct bloomgate_pause pause;
static struct bloomgate_spare spare;
static struct bloomgate_info info;
static __s32 results[2];

_Noreturn void start(void);

void start(void)
{
	const long device =
		system_call(I386_OPEN, (long)BLOOMGATE_DEVICE, READ_WRITE, 0);

	keys[1].name = (unsigned long)"alice";
	change.keys = ask.keys = (unsigned long)keys;
	change.results = ask.results = (unsigned long)results;
	ask.matches = (unsigned long)matches;

	check(!ioctl(ADD, &change));
	check(results[0] == BLOOMGATE_ADDED && results[1] == BLOOMGATE_ADDED);
	check(!ioctl(QUERY, &ask));
	check(results[0] == BLOOMGATE_LISTED && results[1] == BLOOMGATE_LISTED);
	check(matches[1].set[0] == 'u' && matches[1].source[0] == 'i');
	check(matches[1].origin == BLOOMGATE_ORIGIN_BAN);
	check(!ioctl(REMOVE, &change) && results[1] == BLOOMGATE_REMOVED);
	check(!ioctl(ADD, &change) && ioctl(FLUSH, &flush) == 1);
	check(!ioctl(PAUSE, &pause) && !ioctl(INFO, &info));
	check(info.flags == BLOOMGATE_INFO_PAUSED && info.generation == 1);
	check(!ioctl(RESUME, &pause) && !ioctl(SPARE, &spare));
	system_call(I386_EXIT, 0, 0, 0);
	__builtin_unreachable();
}
