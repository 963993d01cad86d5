// SPDX-License-Identifier: GPL-2.0
#include "service/duties.h"

#include <malloc.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/local.h"
#include "service/bans.h"
#include "service/blooms.h"
#include "service/control.h"
#include "service/crowdsec.h"
#include "service/denied.h"
#include "service/drops.h"
#include "service/grace.h"
#include "service/problems.h"
#include "service/purge.h"
#include "service/refresh.h"
#include "service/reload.h"
#include "service/status.h"

#define MODULE_POLL_MSECS 100
#define HOST_SETTLE_MSECS 50
#define ACCOUNTS_POLL_MSECS 60000
#define BLOOM_SAVE_MSECS 30000
#define KEEP_RETRY_MSECS 10000

static int ban_events, clock_steps, host_changes;

/* A timer that never fires, but is cancelled when the clock is set. */
static int watch_clock(void)
{
	const struct itimerspec never = { .it_value.tv_sec = LONG_MAX };

	return timerfd_settime(clock_steps,
			       TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
			       &never, NULL);
}

static void await_module(void)
{
	struct failure failure;
	int err;

	log_say(LOG_ERR,
		"the module was unloaded: nothing is enforced until it is back");
	while ((err = reload_attach(&failure)) || !bans_are_followed())
		task_sleep(err && err != -ENODEV && err != -EACCES ?
				   MSEC_PER_SEC :
				   MODULE_POLL_MSECS);
}

static void *follow_bans(void *unused)
{
	struct pollfd events[] = { { ban_events, POLLIN, 0 },
				   { clock_steps, POLLIN, 0 } };

	for (;;) {
		poll(events, 2, MSEC_PER_SEC);
		/* Stored bans end by the wall clock, and the kernel's do not. */
		if (events[1].revents) {
			watch_clock();
			bans_resync();
			denied_touch();
		}
		bans_follow(false);
		if (!bans_are_followed())
			await_module();
	}
	return unused;
}

static void *follow_host(void *unused)
{
	struct pollfd changes = { host_changes, POLLIN, 0 };

	for (;;) {
		int64_t started;

		poll(&changes, 1, ACCOUNTS_POLL_MSECS);
		task_sleep(HOST_SETTLE_MSECS);
		local_drain(host_changes);
		started = task_now();
		reload_host();
		grace_renew();
		/* A router whose routes never rest must not keep a CPU busy. */
		task_sleep(MIN(4 * (task_now() - started), 5 * MSEC_PER_SEC));
	}
	return unused;
}

static void *keep_schedule(void *unused)
{
	for (;;) {
		reload_end_trial(false);
		refresh_due();
		reload_changes();
		purge_blooms();
		task_sleep(
			MIN(reload_trial_left() ?: MSEC_PER_SEC, MSEC_PER_SEC));
	}
	return unused;
}

static bool has_passed(int64_t *since, int64_t msecs)
{
	if (*since && task_now() - *since < msecs)
		return false;
	*since = task_now();
	return true;
}

static void write_metrics(int64_t *written)
{
	struct state *state = state_current();
	const struct config_daemon *daemon = &state->config->daemon;
	struct failure failure;

	if (!daemon->metrics_file)
		problem_report(PROBLEM_METRICS, 0, NULL);
	else if (has_passed(written, daemon->metrics_interval * MSEC_PER_SEC))
		problem_report(PROBLEM_METRICS,
			       status_write_metrics(daemon->metrics_file,
						    &failure),
			       &failure);
	state_put(state);
}

static void *write_files(void *unused)
{
	int64_t metrics = 0, blooms = task_now(), kept = task_now();
	struct failure failure;

	for (;; task_sleep(MSEC_PER_SEC)) {
		write_metrics(&metrics);
		if (has_passed(&blooms, BLOOM_SAVE_MSECS))
			blooms_save_all();
		if (has_passed(&kept, KEEP_RETRY_MSECS))
			reload_keep();
		denied_sync(&failure);
		malloc_trim(0);
	}
	return unused;
}

int duties_prepare(struct failure *failure)
{
	int err;

	ban_events = bans_watch();
	host_changes = local_watch();
	clock_steps = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC);
	err = clock_steps < 0 || watch_clock() ? -errno :
						 MIN(ban_events, host_changes);
	return err < 0 ? fail_with(failure, err, "cannot watch for changes: %s",
				   strerror(-err)) :
			 0;
}

int duties_start(struct failure *failure)
{
	static task_fn *const duties[] = { control_serve,  follow_bans,
					   follow_host,	   keep_schedule,
					   write_files,	   drops_log,
					   crowdsec_follow };
	int err = 0;

	for (size_t i = 0; !err && i < sizeof(duties) / sizeof(*duties); i++)
		err = task_start(duties[i], NULL);
	return err ? fail_with(failure, err, "cannot start a thread: %s",
			       strerror(-err)) :
		     0;
}

void duties_finish(void)
{
	struct failure failure;

	reload_end_trial(true);
	bans_follow(true);
	blooms_save_all();
	denied_sync(&failure);
	reload_keep();
}
