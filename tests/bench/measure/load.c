// SPDX-License-Identifier: GPL-2.0
/* What a load takes from the kernel: memory, and time that others wait. */
#include <pthread.h>
#include <unistd.h>

#include "keys/union.h"
#include "measure.h"

/* The kernel counts whole slabs, so a small list is weighed many times over. */
#define SMALL_LIST 20000
#define SMALL_COPIES 32
#define GRACE_US 300000 /* for what is freed after an RCU grace period */
#define NAP_US 500
#define LOADS 3
#define LIMIT_MS 10

static long kernel_kilobytes(void)
{
	usleep(GRACE_US);
	return proc_number("/proc/meminfo", "VmallocUsed:") +
	       proc_number("/proc/meminfo", "SUnreclaim:") +
	       proc_number("/proc/meminfo", "Percpu:");
}

static void weigh_ipset(const struct keys *list, size_t copies, bool presized)
{
	const long before = kernel_kilobytes();
	char name[32];

	for (size_t i = 0; i < copies; i++) {
		snprintf(name, sizeof(name), "set%d.%zu", presized, i);
		ipset_load(name, list, presized);
	}
	record("kernel memory", "ipset",
	       (double)(kernel_kilobytes() - before) / copies);
}

void measure_memory(char **arguments)
{
	struct gate_set set = { .name = "copy", .lists = 1 };
	struct labelled entries;
	struct keys list;
	size_t copies;
	long before;

	list_read(arguments[0], &list);
	copies = keys_range_count(&list) < SMALL_LIST ? SMALL_COPIES : 1;
	set.twins = copies - 1;
	gate_label(&list, 1, &entries);
	before = kernel_kilobytes();
	gate_commit(&set, &entries);
	record("kernel memory", "bloomgate",
	       (double)(kernel_kilobytes() - before) / copies);
	weigh_ipset(&list, copies, false);
	weigh_ipset(&list, copies, true);
}

static _Atomic double longest_wait;

/* Outranks the loader, so only a busy CPU or the lock of the bans can delay it. */
static void *watch(void *unused)
{
	const struct sched_param urgent = { .sched_priority = 1 };
	const struct range address = random_public4(32);
	struct bloomgate_key ban;
	double then = seconds_now();

	must(sched_setscheduler(0, SCHED_FIFO, &urgent));
	range_to_key(&address, &ban);
	for (;;) {
		usleep(NAP_US);
		gate_ban(&ban, 1);

		const double now = seconds_now();

		if (now - then > longest_wait)
			longest_wait = now - then;
		then = now;
	}
	return unused;
}

/* Already in order, since an emulator takes long to read and sort so many. */
static struct labelled spread_addresses(uint32_t count)
{
	struct labelled entries = { .v4 = allocate(count, sizeof(*entries.v4)),
				    .v4_count = count };
	const uint32_t step = UINT32_MAX / count;

	for (uint32_t i = 0; i < count; i++)
		entries.v4[i].first = entries.v4[i].last =
			i * step + i * i % (step - 1);
	return entries;
}

void measure_hold(char **arguments)
{
	const struct gate_set set = { .name = "block", .lists = 1 };
	const struct labelled entries =
		spread_addresses(strtoul(arguments[0], NULL, 10));
	pthread_t watcher;

	record("hold", "limit", LIMIT_MS);
	/* Each timed load then has one to replace and free. */
	gate_commit(&set, &entries);
	must(-pthread_create(&watcher, NULL, watch, NULL));
	for (int i = 0; i < LOADS; i++) {
		longest_wait = 0;
		gate_commit(&set, &entries);
		usleep(GRACE_US);
		record("hold", "bloomgate", longest_wait * 1e3);
		longest_wait = 0;
		usleep(GRACE_US);
		record("hold", "no load", longest_wait * 1e3);
	}
}
