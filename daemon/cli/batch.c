// SPDX-License-Identifier: GPL-2.0
#include "cli/batch.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "cli/output.h"
#include "lib/name.h"
#include "lib/prefix.h"

#define BLOOM_ROUND 262144
#define IPV6_BITS 128

size_t batch_count(const struct batch *batch)
{
	return batch->keys.size / sizeof(struct bloomgate_key);
}

struct bloomgate_key batch_key(const struct batch *batch, size_t index)
{
	struct bloomgate_key key =
		((const struct bloomgate_key *)batch->keys.data)[index];

	if (key.type == BLOOMGATE_KEY_NAME)
		key.name += (uintptr_t)batch->text.data;
	return key;
}

static void append(struct batch *batch, struct bloomgate_key key,
		   const char *name)
{
	if (batch->round_size && batch_count(batch) == batch->round_size) {
		batch->submit(batch);
		batch->keys.size = batch->text.size = 0;
	}
	if (batch_count(batch) == PROTOCOL_MAX_KEYS)
		die("that is more than the 4 million bans that a set holds; make it a list in the configuration");
	key.seconds = batch->seconds;
	if (name) {
		key.name = batch->text.size;
		must(buffer_append(&batch->text, name, key.length));
	}
	must(buffer_append(&batch->keys, &key, sizeof(key)));
}

static void add_name(struct batch *batch, const char *name, size_t length)
{
	append(batch,
	       (struct bloomgate_key){ .type = BLOOMGATE_KEY_NAME,
				       .length = (uint16_t)length },
	       name);
}

static bool touches_local(const struct batch *batch,
			  const struct bloomgate_key *key)
{
	for (size_t i = 0; i < batch->local.count; i++)
		if (prefix_holds(key, &batch->local.prefixes[i]) ||
		    prefix_holds(&batch->local.prefixes[i], key))
			return true;
	return false;
}

static void add_prefix(struct batch *batch, const struct range *prefix)
{
	struct bloomgate_key key;

	range_to_key(prefix, &key);
	if (touches_local(batch, &key)) {
		batch->skipped++;
		return;
	}
	if (key.type == BLOOMGATE_KEY_IPV6 && key.length > batch->ipv6_prefix) {
		const struct bloomgate_key wide =
			prefix_make(AF_INET6, key.addr, batch->ipv6_prefix);

		if (!touches_local(batch, &wide))
			key = wide;
	}
	append(batch, key, NULL);
}

static void add_range(struct batch *batch, struct range range)
{
	char text[RANGE_TEXT_SIZE];
	struct range prefix;
	bool more;

	if ((batch->single_addresses || batch->bloom) &&
	    !range_is_address(&range)) {
		range_format(&range, text);
		die("%s is more than one address, and %s takes single ones",
		    text, batch->bloom ? "a bloom set" : "this command");
	}
	do {
		more = range_take_prefix(&range, &prefix);
		add_prefix(batch, &prefix);
	} while (more);
}

static void take_name(struct batch *batch, const char *text)
{
	char name[NAME_SIZE];
	const int length = name_normalise(text, strlen(text), name);

	if (length == -EINVAL)
		die("a name cannot be empty");
	add_name(batch, name, (size_t)must(length));
}

static void take_address(struct batch *batch, const char *text)
{
	struct range range;
	const char *reason = range_parse(text, strlen(text), &range);

	if (reason)
		die("'%.100s': %s%s", text, reason,
		    text[strspn(text, "0123456789./-")] && !strchr(text, ':') ?
			    "; for a username give --names, and for a list --file" :
			    "");
	add_range(batch, range);
}

static int take_piece(const struct keys *piece, void *batch)
{
	const struct bloomgate_name *name = NULL;

	for (size_t i = 0; i < keys_range_count(piece); i++) {
		struct range range;

		keys_range_at(piece, i, &range);
		add_range(batch, range);
	}
	while ((name = keys_next_name(piece, name)))
		add_name(batch, (const char *)name->text, name_length(name));
	return 0;
}

/* Unmerged, so that each line is a ban that can be lifted by itself. */
static void take_files(struct batch *batch, bool allowing)
{
	const struct invocation *call = batch->call;
	const struct reader_request request = {
		.names = batch->names,
		.allowing = allowing,
		.separate = true,
		.unsorted = true,
		.consume = take_piece,
		.context = batch,
	};
	struct reader_result result;

	read_files(call, call->files, call->file_count, request, &result);
	reader_result_free(&result);
}

/* Returns whether the set lets in what it holds. */
static bool learn_set(struct batch *batch)
{
	const struct invocation *call = batch->call;
	const char *set = call->options[OPTION_SET];
	json_t *policy = set ? client_policy(call) : NULL;
	const bool allowing = word_is(policy, "action", "allow") ||
			      word_is(policy, "match", "unlisted");

	if (call->options[OPTION_NAMES] && word_is(policy, "type", "address"))
		die("set '%s' holds addresses, so --names does not go with it",
		    set);
	batch->names = call->options[OPTION_NAMES] ||
		       word_is(policy, "type", "name");
	batch->bloom = word_is(policy, "mode", "bloom");
	if (batch->bloom && !batch->round_size)
		batch->round_size = BLOOM_ROUND;
	json_decref(policy);
	return allowing;
}

static void take_options(struct batch *batch)
{
	const struct invocation *call = batch->call;
	const uint64_t prefix = option_count(call, OPTION_IPV6_PREFIX);

	if (!call->arg_count && !call->file_count)
		die("give a key: an address or, with --names, a username");
	if (!call->file_count &&
	    (call->options[OPTION_COLUMN] || call->options[OPTION_ONLY]))
		die("--column and --only go with --file");
	if (prefix > IPV6_BITS)
		die("--ipv6-prefix is at most %d", IPV6_BITS);
	batch->ipv6_prefix = prefix ?: IPV6_BITS;
	if (call->options[OPTION_SKIP_LOCAL])
		read_local(call, &batch->local);
}

void batch_run(struct batch *batch)
{
	bool allowing;

	take_options(batch);
	allowing = learn_set(batch);
	for (const char **key = batch->call->args; *key; key++)
		(batch->names ? take_name : take_address)(batch, *key);
	if (batch->call->file_count)
		take_files(batch, allowing);
	if (batch_count(batch))
		batch->submit(batch);
	buffer_free(&batch->keys);
	buffer_free(&batch->text);
	free(batch->local.prefixes);
}

struct protocol_message batch_exchange(const struct batch *batch,
				       json_t *request, size_t answer_size)
{
	const size_t count = batch_count(batch);
	struct protocol_message answer;
	struct buffer payload = { 0 };

	must(buffer_append(&payload, batch->keys.data, batch->keys.size));
	for (size_t i = 0; batch->names && i < count; i++)
		((struct bloomgate_key *)payload.data)[i].name +=
			batch->keys.size;
	must(buffer_append(&payload, batch->text.data, batch->text.size));
	json_object_set_new(request, "count", json_integer((json_int_t)count));
	answer = client_exchange(batch->call, request, payload.data,
				 payload.size);
	buffer_free(&payload);
	if (answer.size < count * answer_size)
		die("the daemon's answer is cut short");
	return answer;
}
