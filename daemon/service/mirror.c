// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel is asked what it has each time, so a restart, a reloaded module or
 * a change of this host's addresses needs no bookkeeping of its own.
 */
#include "service/mirror.h"

#include <stdlib.h>

#include "lib/denied.h"
#include "service/bans.h"
#include "service/reload.h"
#include "service/task.h"

/* Ends this close are the same, seen through two clocks' rounding. */
#define SLACK_MSECS 2000
#define WARY_FROM 100

/* A ban that should stand, or one that the kernel has and should not. */
struct ban {
	struct bloomgate_key key;
	int64_t ends;
	const char *reason;
	bool standing;
};

struct mirror {
	struct mirror_job *job;
	int64_t now;
	struct plan_findings findings;
	struct buffer wanted; /* struct ban[] */
	struct buffer stale; /* likewise, owning the text of their names */
	size_t in_kernel;
};

static struct ban *bans_of(const struct buffer *buffer)
{
	return buffer->data;
}

static size_t count_of(const struct buffer *buffer)
{
	return buffer->size / sizeof(struct ban);
}

static char *name_of(const struct bloomgate_key *key)
{
	return key->type == BLOOMGATE_KEY_NAME ? (char *)(uintptr_t)key->name :
						 NULL;
}

static int by_key(const void *left, const void *right)
{
	const struct bloomgate_key *a = left, *b = right;

	if (a->type != b->type || a->length != b->length)
		return a->type - b->type ?: a->length - b->length;
	if (a->type == BLOOMGATE_KEY_NAME)
		return memcmp(name_of(a), name_of(b), a->length);
	return memcmp(a->addr, b->addr, sizeof(a->addr));
}

static int by_key_then_longest(const void *left, const void *right)
{
	const struct ban *a = left, *b = right;

	return by_key(a, b) ?: (a->ends < b->ends) - (a->ends > b->ends);
}

/* Those that need adding come first, with equal reasons together. */
static int by_need(const void *left, const void *right)
{
	const struct ban *a = left, *b = right;

	return a->standing - b->standing ?: strcmp(a->reason, b->reason);
}

static void sort(struct buffer *bans,
		 int (*compare)(const void *, const void *))
{
	if (bans->size)
		qsort(bans->data, count_of(bans), sizeof(struct ban), compare);
}

static int want_keys(struct mirror *mirror, const struct decision *decision,
		     const struct keys *keys)
{
	struct ban ban = { .ends = decision->ends,
			   .reason = json_string_value(decision->reason) };
	struct range rest, prefix;
	int err = 0;

	if (decision->name && keys->names.size) {
		ban.key =
			device_name_key(decision->name, strlen(decision->name));
		return buffer_append(&mirror->wanted, &ban, sizeof(ban));
	}
	for (size_t i = 0; i < keys_range_count(keys); i++) {
		keys_range_at(keys, i, &rest);
		for (bool more = true; more && !err;) {
			more = range_take_prefix(&rest, &prefix);
			range_to_key(&prefix, &ban.key);
			err = buffer_append(&mirror->wanted, &ban, sizeof(ban));
		}
	}
	return err;
}

/* The decision is protected as if it were a downloaded list. */
static int want(struct mirror *mirror, const struct decision *decision)
{
	const struct state *state = mirror->job->state;
	const struct config_list list = {
		.downloaded = true, .local = state->config->crowdsec.local
	};
	const size_t set = decision->name ? CONFIG_USERS : CONFIG_BLOCK;
	struct keys given = { 0 }, scratch = { 0 };
	struct plan_findings found = { 0 };
	const struct keys *keys = NULL;
	int err = decision->name ? keys_add_name(&given, decision->name,
						 strlen(decision->name)) :
				   keys_add_range(&given, &decision->range);

	if (!err)
		keys = plan_protect(&state->config->sets[set], &list,
				    &state->host, &given, &scratch, &found);
	err = keys ? want_keys(mirror, decision, keys) : -ENOMEM;
	err = err ?: keys_append(&mirror->findings.left_out, &found.left_out);
	plan_findings_free(&found);
	keys_free(&scratch);
	keys_free(&given);
	return err;
}

/* A key is banned for as long as the last of its decisions lasts. */
static int want_all(struct mirror *mirror)
{
	const struct decisions *decisions = mirror->job->decisions;
	size_t kept = 0;
	struct ban *bans;
	int err = 0;

	for (size_t i = 0; !err && i < decisions_count(decisions); i++)
		if (decisions_at(decisions, i)->ends > mirror->now)
			err = want(mirror, decisions_at(decisions, i));
	sort(&mirror->wanted, by_key_then_longest);
	bans = bans_of(&mirror->wanted);
	for (size_t i = 0; i < count_of(&mirror->wanted); i++)
		if (!kept || by_key(&bans[kept - 1], &bans[i]))
			bans[kept++] = bans[i];
	mirror->wanted.size = kept * sizeof(*bans);
	return err ?: keys_merge(&mirror->findings.left_out);
}

static int note_stale(struct mirror *mirror, const struct bloomgate_key *key)
{
	struct ban stale = { .key = *key };
	char *name = NULL;

	stale.key.seconds = 0;
	if (name_of(key)) {
		name = malloc(key->length);
		if (!name)
			return -ENOMEM;
		stale.key.name =
			(uintptr_t)memcpy(name, name_of(key), key->length);
	}
	if (!buffer_append(&mirror->stale, &stale, sizeof(stale)))
		return 0;
	free(name);
	return -ENOMEM;
}

static int compare_with(const struct netlink_ban *ban, void *context)
{
	struct mirror *mirror = context;
	struct ban *wanted = NULL;

	if (strcmp(ban->owner, CROWDSEC_OWNER))
		return 0;
	mirror->in_kernel++;
	if (mirror->wanted.size)
		wanted = bsearch(&ban->key, mirror->wanted.data,
				 count_of(&mirror->wanted), sizeof(*wanted),
				 by_key);
	if (!wanted)
		return note_stale(mirror, &ban->key);
	wanted->standing = ban->msecs &&
			   llabs(task_now() + (int64_t)ban->msecs -
				 wanted->ends) <= SLACK_MSECS;
	return 0;
}

/* Adds @bans if they have a reason, and otherwise lifts them. */
static int change(const struct ban *bans, size_t count)
{
	struct bloomgate_key *keys = calloc(count, sizeof(*keys));
	int32_t *results = calloc(count, sizeof(*results));
	const struct device_batch batch = { .owner = CROWDSEC_OWNER,
					    .count = count,
					    .keys = keys,
					    .results = results };
	int err = keys && results ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i < count; i++)
		keys[i] = bans[i].key;
	if (!err)
		err = bans->reason ? bans_add(&batch, bans->reason) :
				     bans_remove(&batch);
	for (size_t i = 0; !err && i < count; i++)
		err = results[i] < 0 ? results[i] : 0;
	free(results);
	free(keys);
	return err;
}

static int add_missing(struct mirror *mirror)
{
	const size_t count = count_of(&mirror->wanted);
	struct ban *bans = bans_of(&mirror->wanted);
	size_t start = 0, end = 0;
	int err = 0;

	sort(&mirror->wanted, by_need);
	for (; !err && start < count && !bans[start].standing; start = end) {
		const int64_t now = task_now();

		for (; end < count && !by_need(&bans[start], &bans[end]); end++)
			bans[end].key.seconds =
				bans[end].ends > now ?
					(bans[end].ends - now + MSEC_PER_SEC -
					 1) / MSEC_PER_SEC :
					1;
		err = change(&bans[start], end - start);
	}
	return err;
}

static int edit(struct mirror *mirror, struct kernel *kernel,
		struct failure *failure)
{
	const size_t stale = count_of(&mirror->stale);
	int err, stored;

	if (mirror->job->wary && mirror->in_kernel >= WARY_FROM &&
	    stale > mirror->in_kernel / 2)
		mirror->job->held_back = stale;
	bans_begin(kernel);
	/* Adding first leaves no gap when a wider decision replaces some. */
	err = add_missing(mirror);
	if (stale && !mirror->job->held_back) {
		const int lifted = change(bans_of(&mirror->stale), stale);

		err = err ?: lifted;
	}
	stored = bans_commit(failure);
	if (err == -ENOSPC)
		return fail_with(failure, err, "a set takes at most %d bans",
				 BLOOMGATE_MAX_BANS);
	return kernel_device_failed(err, failure) ?: stored;
}

static int read_kernel(struct mirror *mirror, struct kernel *kernel,
		       struct failure *failure)
{
	const struct config_set *sets = mirror->job->state->config->sets;
	int err = netlink_get_bans(kernel->link, sets[CONFIG_BLOCK].name, NULL,
				   compare_with, mirror);

	err = err   ?:
		      netlink_get_bans(kernel->link, sets[CONFIG_USERS].name,
				       NULL, compare_with, mirror);
	return kernel_link_failed(kernel, err, failure);
}

int mirror_run(struct mirror_job *job, struct failure *failure)
{
	struct mirror mirror = { .job = job, .now = task_now() };
	struct kernel kernel = { .device = -1 };
	/* An edit must not meet a new module before that has its sets. */
	int err = reload_attach(failure) ?: kernel_open(&kernel, failure);

	if (!err && want_all(&mirror))
		err = fail_memory(failure);
	err = err ?: read_kernel(&mirror, &kernel, failure);
	err = err ?: edit(&mirror, &kernel, failure);
	kernel_close(&kernel);

	if (!plan_describe(&mirror.findings, job->left_out))
		job->left_out[0] = '\0';
	plan_findings_free(&mirror.findings);
	for (size_t i = 0; i < count_of(&mirror.stale); i++)
		free(name_of(&bans_of(&mirror.stale)[i].key));
	buffer_free(&mirror.stale);
	buffer_free(&mirror.wanted);
	return err;
}
