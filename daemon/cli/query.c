// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "cli/batch.h"
#include "cli/output.h"
#include "lib/device.h"
#include "lib/libbloomgate.h"

#define QUERY_ROUND 16384

struct answers {
	size_t printed;
	bool any_listed;
};

/* Members of the group have the device alone, and one key a call. */
static struct protocol_message ask_device(const struct batch *batch)
{
	const size_t count = batch_count(batch);
	const struct protocol_message answer = {
		.payload = must_have(calloc(count, BATCH_MATCH_SIZE))
	};
	const int device = must(device_open(NULL));

	for (size_t i = 0; i < count; i++) {
		const struct bloomgate_key key = batch_key(batch, i);
		const struct device_batch one = {
			.set = batch->call->options[OPTION_SET],
			.count = 1,
			.keys = &key,
			.results = (int32_t *)answer.payload + i,
			.matches = batch_matches(batch, &answer) + i,
		};

		must(device_query(device, &one));
	}
	close(device);
	return answer;
}

static json_t *describe(const struct bloomgate_key *key, int verdict,
			const struct bloomgate_match *match)
{
	const bool ban = match->origin == BLOOMGATE_ORIGIN_BAN;

	return json_pack(
		"{so ss ss? ss? ss? so}", "key", json_key(key), "verdict",
		verdict_name(verdict), "set", *match->set ? match->set : NULL,
		"list", match->origin && !ban ? match->source : NULL, "owner",
		ban ? match->source : NULL, "seconds",
		match->seconds ? json_integer(match->seconds) : json_null());
}

static void print_answer(const struct batch *batch, size_t index, int verdict,
			 const struct bloomgate_match *match)
{
	const struct bloomgate_key key = batch_key(batch, index);
	struct answers *answers = batch->context;
	char text[ESCAPED_MAX];

	if (verdict < 0)
		die("%s: %s", key_format(text, &key),
		    bloomgate_strerror(verdict));
	answers->any_listed |= is_listed(verdict);
	if (batch->call->options[OPTION_JSON]) {
		print_json_next(&answers->printed);
		print_json_inline(describe(&key, verdict, match));
	} else {
		printf("%s\t%s\t%s\t%s\n", key_format(text, &key),
		       verdict_name(verdict), match->set, match->source);
	}
}

static void submit_query(struct batch *batch)
{
	struct protocol_message answer =
		client_is_barred(batch->call) ?
			ask_device(batch) :
			batch_exchange(batch,
				       client_request(batch->call, "query"),
				       BATCH_MATCH_SIZE);
	const int32_t *verdicts = answer.payload;

	for (size_t i = 0; i < batch_count(batch); i++)
		print_answer(batch, i, verdicts[i],
			     &batch_matches(batch, &answer)[i]);
	protocol_release(&answer);
}

enum exit_status command_query(const struct invocation *call)
{
	struct answers answers = { 0 };
	struct batch batch = {
		.call = call,
		.submit = submit_query,
		.context = &answers,
		.single_addresses = true,
		.round_size = QUERY_ROUND,
	};

	batch_run(&batch);
	if (call->options[OPTION_JSON])
		print_json_end(answers.printed);
	return answers.any_listed ? EXIT_DONE : EXIT_NOT_LISTED;
}
