/* SPDX-License-Identifier: GPL-2.0 */
/* Threads, locks and clocks. */
#ifndef SERVICE_TASK_H
#define SERVICE_TASK_H

#include <pthread.h>
#include <stdint.h>

#define MSEC_PER_SEC INT64_C(1000)

static inline pthread_mutex_t *task_lock(pthread_mutex_t *mutex)
{
	pthread_mutex_lock(mutex);
	return mutex;
}

static inline void task_unlock(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}

/* Holds @mutex until the end of the enclosing block. */
#define LOCKED(mutex)                                           \
	pthread_mutex_t *const held_mutex                       \
		__attribute__((cleanup(task_unlock), unused)) = \
			task_lock(mutex)

typedef void *task_fn(void *context);

/* Starts a thread that nobody joins. Returns 0 or a negative errno. */
int task_start(task_fn *run, void *context);
/* Runs @work here and on further CPUs, @most times at most, and waits. */
void task_spread(task_fn *work, void *context, size_t most);

void task_sleep(int64_t msecs);
/* Waits for @condition until task_now() is @deadline at the latest. */
void task_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
	       int64_t deadline);

/* Milliseconds on a clock that never steps, and since the epoch. */
int64_t task_now(void);
int64_t task_wall_clock(void);

#endif
