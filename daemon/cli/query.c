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

static int query_device(const struct batch *batch, int device,
			const struct protocol_message *answer, size_t index)
{
	const struct bloomgate_key key = batch_key(batch, index);
	const struct device_batch one = {
		.set = batch->call->options[OPTION_SET],
		.count = 1,
		.keys = &key,
		.results = (int32_t *)answer->payload + index,
		.matches = batch_matches(batch, answer) + index,
	};

	return device_query(device, &one);
}

/* One key a call, which is all that members of the group may ask. */
static struct protocol_message ask_device(const struct batch *batch, int device)
{
	const size_t count = batch_count(batch);
	const struct protocol_message answer = {
		.payload = must_have(calloc(count, BATCH_MATCH_SIZE))
	};

	for (size_t i = 0; i < count; i++)
		must(query_device(batch, device, &answer, i));
	close(device);
	return answer;
}

/* The module hides lists and owners from root in another namespace. */
static bool names_sources(const struct batch *batch,
			  const struct protocol_message *answer)
{
	const int32_t *verdicts = answer->payload;

	for (size_t i = 0; i < batch_count(batch); i++)
		if (verdicts[i] && !batch_matches(batch, answer)[i].origin)
			return false;
	return true;
}

/* For a few keys, the daemon's turn takes longer than all the rest. */
static bool ask_directly(const struct batch *batch,
			 struct protocol_message *answer)
{
	const struct invocation *call = batch->call;
	struct bloomgate_info info;
	int device;

	if (call->options[OPTION_SET] || call->options[OPTION_SOCKET] ||
	    call->file_count)
		return false;
	device = device_open(&info);
	if (device < 0)
		return false;
	*answer = ask_device(batch, device);

	/* A new module waits for the daemon to fill it. */
	if (info.generation > 1 && names_sources(batch, answer))
		return true;
	protocol_release(answer);
	return false;
}

static struct protocol_message ask(const struct batch *batch)
{
	struct protocol_message answer;

	if (ask_directly(batch, &answer))
		return answer;
	if (client_is_barred(batch->call))
		return ask_device(batch, must(device_open(NULL)));
	return batch_exchange(batch, client_request(batch->call, "query"),
			      BATCH_MATCH_SIZE);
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
	struct protocol_message answer = ask(batch);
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
