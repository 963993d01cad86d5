// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "cli/batch.h"
#include "cli/output.h"
#include "cli/report.h"
#include "config/units.h"
#include "lib/libbloomgate.h"

static int verdict_at(const json_t *object)
{
	return (int)json_integer_value(json_object_get(object, "verdict"));
}

static void print_list(const json_t *list)
{
	const json_t *places = json_object_get(list, "places"), *place;
	size_t i;

	print_label("list");
	fputs(escaped(text_at(list, "name")), stdout);
	if (flag_at(list, "left_out"))
		printf(", but %sleft out%s because it is local ('local = yes' keeps it in)",
		       colour(YELLOW), colour(PLAIN));
	putchar('\n');
	json_array_foreach(places, i, place) {
		const char *comment = text_at(place, "comment");

		printf("    %s:%" PRIu64 ": %s%s%s\n",
		       escaped(text_at(place, "file")), count_at(place, "line"),
		       escaped(text_at(place, "entry")), *comment ? "  # " : "",
		       escaped(comment));
	}
}

static void print_ban(const json_t *ban)
{
	const uint64_t seconds = count_at(ban, "seconds");
	const char *reason = text_at(ban, "reason");

	print_label("ban");
	printf("%s by %s, ", escaped(text_at(ban, "key")),
	       escaped(text_at(ban, "owner")));
	if (seconds)
		printf("%s left", units_duration(seconds).text);
	else
		fputs("forever", stdout);
	printf("%s%s\n", *reason ? ": " : "", escaped(reason));
}

static void print_bits(const json_t *bits)
{
	const json_t *bit;
	size_t i;

	json_array_foreach(bits, i, bit) {
		print_label("bit");
		printf("%" PRIu64 " is ", count_at(bit, "bit"));
		paint(flag_at(bit, "set") ? PLAIN : GREEN,
		      flag_at(bit, "set") ? "one" : "zero");
		putchar('\n');
	}
}

static bool acts_on_absence(const json_t *set)
{
	return word_is(set, "match", "unlisted") &&
	       verdict_at(set) == BLOOMGATE_ABSENT &&
	       !flag_at(set, "incomplete");
}

static void print_set(const json_t *set)
{
	const json_t *lists = json_object_get(set, "lists");
	const json_t *bits = json_object_get(set, "bits");
	const int verdict = verdict_at(set);
	const json_t *item;
	size_t i;

	if (!verdict && !json_array_size(lists) && !bits &&
	    !acts_on_absence(set))
		return;
	print_set_heading(set);
	print_label("policy");
	print_policy(set);
	putchar('\n');
	json_array_foreach(lists, i, item)
		print_list(item);
	json_array_foreach(json_object_get(set, "bans"), i, item)
		print_ban(item);
	print_bits(bits);
	print_label("answer");
	printf("%s\n\n", verdict < 0 ? bloomgate_strerror(verdict) :
				       verdict_name(verdict));
}

static void print_effect(const json_t *set)
{
	const bool held = verdict_at(set) > BLOOMGATE_ABSENT;

	if (word_is(set, "action", "none") || !(held || acts_on_absence(set)))
		return;
	print_label("effect");
	if (held && word_is(set, "match", "unlisted"))
		fputs("let in", stdout);
	else
		print_policy(set);
	printf(" (set %s)\n", escaped(text_at(set, "name")));
}

/* Outside the scope of a set that allows, the other sets still act. */
static bool allows_everything(const json_t *set)
{
	if (!word_is(set, "action", "allow") ||
	    verdict_at(set) <= BLOOMGATE_ABSENT)
		return false;
	return word_is(set, "type", "name") ||
	       (word_is(set, "direction", "both") &&
		!json_array_size(json_object_get(set, "interfaces")) &&
		!json_array_size(json_object_get(set, "ports")));
}

static void print_effects(const json_t *answer)
{
	const json_t *sets = json_object_get(answer, "sets");
	const json_t *set;
	size_t i;

	if (flag_at(answer, "paused")) {
		print_label("effect");
		paint(YELLOW, "none, while enforcement is paused");
		putchar('\n');
		return;
	}
	json_array_foreach(sets, i, set)
		if (allows_everything(set)) {
			print_effect(set);
			return;
		}
	json_array_foreach(sets, i, set)
		print_effect(set);
}

static void print_why(const struct bloomgate_key *key, const json_t *answer)
{
	const int verdict = verdict_at(answer);
	const json_t *set;
	size_t i;

	json_array_foreach(json_object_get(answer, "sets"), i, set)
		print_set(set);
	printf("%sverdict%s: %s is ", colour(BOLD), colour(PLAIN),
	       key_text(key));
	paint(is_listed(verdict) ? RED : GREEN, verdict_name(verdict));
	if (*text_at(answer, "set"))
		printf(" in set %s", escaped(text_at(answer, "set")));
	if (*text_at(answer, "source"))
		printf(" by %s", escaped(text_at(answer, "source")));
	putchar('\n');
	print_effects(answer);
}

static void name_verdict(json_t *object)
{
	json_object_set_new(object, "verdict",
			    json_string(verdict_name(verdict_at(object))));
}

static void print_why_json(const struct bloomgate_key *key, json_t *answer)
{
	json_t *set;
	size_t i;

	json_object_set_new(answer, "key", json_key(key));
	name_verdict(answer);
	json_array_foreach(json_object_get(answer, "sets"), i, set)
		name_verdict(set);
	print_json(json_incref(answer));
}

static void submit_why(struct batch *batch)
{
	struct protocol_message answer =
		batch_exchange(batch, client_request(batch->call, "why"), 0);
	const struct bloomgate_key key = batch_key(batch, 0);
	int *verdict = batch->context;

	*verdict = verdict_at(answer.head);
	if (batch->call->options[OPTION_JSON])
		print_why_json(&key, answer.head);
	else
		print_why(&key, answer.head);
	protocol_release(&answer);
}

enum exit_status command_why(const struct invocation *call)
{
	int verdict = BLOOMGATE_ABSENT;
	struct batch batch = { .call = call,
			       .submit = submit_why,
			       .context = &verdict,
			       .single_addresses = true };

	batch_run(&batch);
	return is_listed(must(verdict)) ? EXIT_DONE : EXIT_NOT_LISTED;
}
