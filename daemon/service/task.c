// SPDX-License-Identifier: GPL-2.0
#include "service/task.h"

#include <sched.h>
#include <sys/param.h>
#include <time.h>

#define NSEC_PER_MSEC 1000000
#define MAX_SPREAD 4

int task_start(task_fn *run, void *context)
{
	pthread_t thread;

	return -(pthread_create(&thread, NULL, run, context) ?:
			 pthread_detach(thread));
}

void task_spread(task_fn *work, void *context, size_t most)
{
	pthread_t helpers[MAX_SPREAD];
	size_t count = 0;
	cpu_set_t cpus;

	if (!sched_getaffinity(0, sizeof(cpus), &cpus))
		most = MIN(most, (size_t)CPU_COUNT(&cpus));
	while (count + 1 < MIN(most, MAX_SPREAD) &&
	       !pthread_create(&helpers[count], NULL, work, context))
		count++;
	work(context);
	while (count)
		pthread_join(helpers[--count], NULL);
}

static struct timespec to_timespec(int64_t msecs)
{
	return (struct timespec){
		.tv_sec = msecs / MSEC_PER_SEC,
		.tv_nsec = msecs % MSEC_PER_SEC * NSEC_PER_MSEC,
	};
}

void task_sleep(int64_t msecs)
{
	const struct timespec length = to_timespec(msecs);

	nanosleep(&length, NULL);
}

void task_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
	       int64_t deadline)
{
	const struct timespec until = to_timespec(deadline);

	pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * MSEC_PER_SEC + now.tv_nsec / NSEC_PER_MSEC;
}

int64_t task_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t task_wall_clock(void)
{
	return read_clock(CLOCK_REALTIME);
}
