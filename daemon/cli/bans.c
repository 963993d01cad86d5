// SPDX-License-Identifier: GPL-2.0
/* add, remove and flush */
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "cli/batch.h"
#include "cli/output.h"
#include "cli/report.h"
#include "config/units.h"
#include "lib/libbloomgate.h"

#define DEFAULT_OWNER "admin"
#define MAX_REMARKS 10 /* of one kind, before they are only counted */

struct tally {
	json_int_t changes[BLOOMGATE_REMOVED + 1];
	json_int_t failed;
	size_t still_held;
};

static void check_labels(const struct invocation *call)
{
	const char *owner = call->options[OPTION_OWNER] ?: "";

	if (strlen(owner) >= BLOOMGATE_OWNER_SIZE)
		die("an owner has at most %d characters",
		    BLOOMGATE_OWNER_SIZE - 1);
	for (const char *at = owner; *at; at++)
		if (!isgraph((unsigned char)*at))
			die("--owner %s: use ASCII letters, digits and signs, with no spaces",
			    owner);
	if (strlen(call->options[OPTION_REASON] ?: "") > PROTOCOL_MAX_REASON)
		die("a reason has at most %d bytes", PROTOCOL_MAX_REASON);
}

static void count_results(const struct batch *batch, const int32_t *results)
{
	struct tally *tally = batch->context;

	for (size_t i = 0; i < batch_count(batch); i++) {
		const struct bloomgate_key key = batch_key(batch, i);

		if (results[i] >= 0 && results[i] <= BLOOMGATE_REMOVED)
			tally->changes[results[i]]++;
		else if (tally->failed++ < MAX_REMARKS)
			say("%s: %s", key_text(&key),
			    bloomgate_strerror(results[i]));
	}
}

/* Takes over @counts. People get the first of them, and those above zero. */
static void print_counts(const struct invocation *call, json_t *counts)
{
	const char *word, *joint = "";
	const json_t *count;

	if (call->options[OPTION_JSON]) {
		print_json(counts);
		return;
	}
	json_object_foreach(counts, word, count) {
		if (*joint && !json_integer_value(count))
			continue;
		printf("%s%s %s", joint,
		       units_count(json_integer_value(count)).text, word);
		joint = ", ";
	}
	putchar('\n');
	json_decref(counts);
}

static enum exit_status summarise(const struct batch *batch, json_t *counts)
{
	const struct tally *tally = batch->context;

	json_object_update_new(must_have(counts),
			       json_pack("{sI sI sI}", "unchanged",
					 tally->changes[BLOOMGATE_UNCHANGED],
					 "skipped", (json_int_t)batch->skipped,
					 "failed", tally->failed));
	print_counts(batch->call, counts);
	return tally->failed ? EXIT_ERROR : EXIT_DONE;
}

/* A change that the daemon is to refuse if it cuts off the caller's login. */
static json_t *guarded_request(const struct invocation *call,
			       const char *command)
{
	json_t *request = client_request(call, command);

	if (!call->options[OPTION_FORCE])
		json_object_set_new(request, "sessions", find_sessions());
	return request;
}

static void submit_add(struct batch *batch)
{
	const struct invocation *call = batch->call;
	json_t *request = guarded_request(call, "add");
	struct protocol_message answer;

	if (!call->options[OPTION_OWNER])
		json_object_set_new(request, "owner",
				    json_string(DEFAULT_OWNER));
	answer = batch_exchange(batch, request, sizeof(int32_t));
	count_results(batch, answer.payload);
	protocol_release(&answer);
}

static void submit_nothing(struct batch *batch)
{
	batch->skipped += batch_count(batch);
}

/* How long ago --since was. A start in the future lengthens no ban. */
static double seconds_gone(const struct invocation *call)
{
	const char *text = call->options[OPTION_SINCE];
	const double now = (double)time(NULL);
	double since;
	char *end;

	if (!text)
		return 0;
	since = strtod(text, &end);
	if (!isdigit((unsigned char)*text) || *end)
		die("--since %s: expected seconds since 1970, as `date +%%s` prints",
		    text);
	return since < now ? now - since : 0;
}

enum exit_status command_add(const struct invocation *call)
{
	const uint32_t length = option_duration(call, OPTION_FOR);
	const double gone = seconds_gone(call);
	struct tally tally = { 0 };
	struct batch batch = { .call = call,
			       .submit = submit_add,
			       .context = &tally };

	check_labels(call);
	if (gone < length)
		batch.seconds = length - (uint32_t)gone;
	else if (length)
		batch.submit = submit_nothing;
	batch_run(&batch);
	return summarise(&batch,
			 json_pack("{sI sI}", "added",
				   tally.changes[BLOOMGATE_ADDED], "refreshed",
				   tally.changes[BLOOMGATE_REFRESHED]));
}

static void say_still_held(const struct bloomgate_key *key,
			   const struct bloomgate_match *match)
{
	if (match->origin == BLOOMGATE_ORIGIN_LIST)
		say("%s is still in set '%.32s': list '%.64s' holds it",
		    key_text(key), match->set, match->source);
	else
		say("%s is still in set '%.32s': a ban by '%.64s' holds it",
		    key_text(key), match->set, match->source);
}

static void submit_remove(struct batch *batch)
{
	struct protocol_message answer =
		batch_exchange(batch, guarded_request(batch->call, "remove"),
			       BATCH_MATCH_SIZE);
	const struct bloomgate_match *matches = batch_matches(batch, &answer);
	struct tally *tally = batch->context;

	count_results(batch, answer.payload);
	for (size_t i = 0; i < batch_count(batch); i++) {
		const struct bloomgate_key key = batch_key(batch, i);

		if (matches[i].origin && tally->still_held++ < MAX_REMARKS)
			say_still_held(&key, &matches[i]);
	}
	protocol_release(&answer);
}

enum exit_status command_remove(const struct invocation *call)
{
	struct tally tally = { 0 };
	struct batch batch = { .call = call,
			       .submit = submit_remove,
			       .context = &tally };

	check_labels(call);
	batch_run(&batch);
	if (tally.still_held > MAX_REMARKS)
		say("%s keys in all are still held",
		    units_count(tally.still_held).text);
	return summarise(&batch, json_pack("{sI}", "removed",
					   tally.changes[BLOOMGATE_REMOVED]));
}

static bool names_bloom_set(const struct invocation *call)
{
	json_t *policy = call->options[OPTION_SET] ? client_policy(call) : NULL;
	const bool bloom = word_is(policy, "mode", "bloom");

	json_decref(policy);
	return bloom;
}

enum exit_status command_flush(const struct invocation *call)
{
	const bool owner = call->options[OPTION_OWNER],
		   all = call->options[OPTION_ALL];
	const bool bloom = names_bloom_set(call);
	json_t *answer;

	check_labels(call);
	if (bloom && owner)
		die("a bloom set knows no owners; --all drops all that was added, and rebuilds it from its lists");
	if (!bloom && owner == all)
		die("say whose bans to lift: either --owner OWNER or --all");
	answer = client_ask(call, bloom ? client_request(call, "flush") :
					  guarded_request(call, "flush"));
	if (bloom)
		return print_report(call, answer, "rebuilt");
	print_counts(call, answer);
	return EXIT_DONE;
}
