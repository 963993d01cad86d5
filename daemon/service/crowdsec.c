// SPDX-License-Identifier: GPL-2.0
#include "service/crowdsec.h"

#include <stdlib.h>
#include <unistd.h>

#include "service/lapi.h"
#include "service/mirror.h"
#include "service/problems.h"
#include "service/record.h"
#include "service/task.h"

#define MARK_FILE "crowdsec"
#define TICK_MSECS 250
#define RESIGN_MSECS (10 * MSEC_PER_SEC)
/* Some decisions vanish from the API with no word in the stream. */
#define FULL_PULL_MSECS (3600 * MSEC_PER_SEC)

/**
 * struct bouncer - what the thread knows
 * @state: the one that it last acted on
 * @url: of a full pull, which changes with all that decides the answer
 * @next_full: 0 while @decisions cannot be trusted to follow the stream
 * @known: @decisions has had a full pull from @url
 * @doubted: the last full pull would have lifted most bans, and was not let
 * @dirty: the kernel may differ from @decisions
 * @in_charge: the owner's bans are the bouncer's, and not some script's. A mark
 *             on disk tells that to a start whose config has lost the section.
 */
struct bouncer {
	struct state *state;
	char *url;
	struct decisions decisions;
	int64_t next_poll, next_full;
	bool known, doubted, dirty, in_charge;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char left_out[PLAN_TEXT_SIZE];

json_t *crowdsec_warnings(void)
{
	LOCKED(&lock);

	return left_out[0] ? json_pack("[s+]", "CrowdSec: ", left_out) :
			     json_array();
}

static void note_left_out(const char sentence[PLAN_TEXT_SIZE])
{
	LOCKED(&lock);

	if (sentence[0] && strcmp(left_out, sentence))
		log_say(LOG_NOTICE, "CrowdSec: %s", sentence);
	memcpy(left_out, sentence, sizeof(left_out));
}

static int enforce(struct bouncer *bouncer, bool wary, struct failure *failure)
{
	struct mirror_job job = { .decisions = &bouncer->decisions,
				  .state = bouncer->state,
				  .wary = wary };
	const int err = mirror_run(&job, failure);

	note_left_out(job.left_out);
	bouncer->dirty = err;
	bouncer->doubted = job.held_back;
	if (err || !job.held_back)
		return err;
	/* After a database error, the API can send half a list as if whole. */
	bouncer->next_full = 0;
	return fail_with(
		failure, -EAGAIN,
		"the API suddenly lacks %zu bans, which stay until it says so again",
		job.held_back);
}

static int take_answer(struct bouncer *bouncer, const json_t *answer, bool full,
		       int64_t now, struct failure *failure)
{
	struct decisions fresh = { 0 };
	struct decisions_change change;
	const int err = decisions_apply(full ? &fresh : &bouncer->decisions,
					answer, now, &change);

	if (err) {
		decisions_free(&fresh);
		return fail_with(
			failure, err, "%s",
			err == -EBADMSG ?
				"the answer holds no decisions; is 'url' the Local API?" :
				strerror(-err));
	}
	if (change.unreadable)
		log_say(LOG_WARNING,
			"CrowdSec: skipped %zu decisions whose value or duration is malformed",
			change.unreadable);
	if (full) {
		decisions_free(&bouncer->decisions);
		bouncer->decisions = fresh;
		bouncer->next_full = now + FULL_PULL_MSECS;
		bouncer->known = true;
	}
	bouncer->dirty |= full || change.added || change.deleted;
	return 0;
}

static int poll_api(struct bouncer *bouncer, struct failure *failure)
{
	const int64_t now = task_now();
	const bool full = now >= bouncer->next_full;
	json_t *answer =
		lapi_pull(&bouncer->state->config->crowdsec, full, failure);
	const int err =
		answer ? take_answer(bouncer, answer, full, now, failure) :
			 -EIO;
	int enforced = 0;

	/* The API's cursor moves on even if its answer never arrives. */
	if (err)
		bouncer->next_full = 0;
	else if (bouncer->dirty)
		enforced = enforce(bouncer, full && !bouncer->doubted, failure);
	/* Last, since freeing a large answer takes a while. */
	json_decref(answer);
	return err ?: enforced;
}

static void report(int err, const struct failure *cause)
{
	struct failure failure;

	if (err)
		failure_set(&failure, "CrowdSec: %s", cause->message);
	problem_report(PROBLEM_CROWDSEC, err, &failure);
}

/* Takes over @state: a new config, or the same one on a host that changed. */
static void adopt(struct bouncer *bouncer, struct state *state)
{
	const struct config_crowdsec *config = &state->config->crowdsec;
	char *url = config->url ? lapi_url(config, true) : NULL;
	struct failure failure;

	state_put(bouncer->state);
	bouncer->state = state;
	if (url) {
		bouncer->in_charge = true;
		record_save(files_path(MARK_FILE).text, json_object(), NULL, 0);
	}
	if (!url || !bouncer->url || strcmp(url, bouncer->url)) {
		bouncer->known = false;
		bouncer->next_poll = bouncer->next_full = 0;
		/* Other filters are a reason for fewer bans; a restart is none. */
		bouncer->doubted = bouncer->url;
	}
	free(bouncer->url);
	bouncer->url = url;
	/* The protections do not wait for an API that may be down. */
	if (bouncer->known && !bouncer->doubted &&
	    enforce(bouncer, false, &failure))
		report(-EIO, &failure);
}

static int resign(struct bouncer *bouncer, struct failure *failure)
{
	int err;

	decisions_free(&bouncer->decisions);
	err = enforce(bouncer, false, failure);
	bouncer->in_charge = err;
	if (!err)
		files_remove(files_path(MARK_FILE).text);
	return err;
}

static int take_turn(struct bouncer *bouncer, struct failure *failure)
{
	const struct config_crowdsec *config =
		&bouncer->state->config->crowdsec;

	if (!config->url) {
		bouncer->next_poll = task_now() + RESIGN_MSECS;
		return resign(bouncer, failure);
	}
	bouncer->next_poll = task_now() + config->poll * MSEC_PER_SEC;
	return poll_api(bouncer, failure);
}

void *crowdsec_follow(void *unused)
{
	struct bouncer bouncer = {
		.in_charge = !access(files_path(MARK_FILE).text, F_OK),
	};
	struct failure failure;

	adopt(&bouncer, state_current());
	for (;; task_sleep(TICK_MSECS)) {
		struct state *state = state_current();

		if (state != bouncer.state)
			adopt(&bouncer, state);
		else
			state_put(state);
		if (bouncer.in_charge && task_now() >= bouncer.next_poll)
			report(take_turn(&bouncer, &failure), &failure);
	}
	return unused;
}
