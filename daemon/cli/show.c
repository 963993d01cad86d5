// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cli/client.h"
#include "cli/entries.h"
#include "cli/output.h"
#include "config/units.h"

#define ENDING_SIZE 256
#define OUTPUT_BUFFER 65536

struct listing {
	bool json;
	const char *owner;
	size_t printed;
	const char *set;
	/* What follows the key, for each label: millions of lines share it. */
	char endings[BLOOMGATE_MAX_LISTS][ENDING_SIZE];
};

/* The config keeps these names free of what JSON or a tab would mind. */
static void start_set(json_t *set, void *context)
{
	const json_t *lists = json_object_get(set, "lists");
	struct listing *listing = context;

	listing->set = text_at(set, "name");
	for (size_t i = 0; i < BLOOMGATE_MAX_LISTS; i++)
		snprintf(listing->endings[i], ENDING_SIZE,
			 listing->json ?
				 ", \"set\": \"%s\", \"list\": \"%s\"}" :
				 "\t%s\t%s\n",
			 listing->set,
			 text_at(json_array_get(lists, i), "name"));
}

static void start_entry(struct listing *listing)
{
	if (!listing->json)
		return;
	print_json_next(&listing->printed);
	fputs_unlocked("{\"key\": ", stdout);
}

static const char *ending(const struct listing *listing, uint32_t label)
{
	return listing->endings[label % BLOOMGATE_MAX_LISTS];
}

static void show_range(const struct range *range, uint32_t label, void *context)
{
	char line[RANGE_TEXT_SIZE + ENDING_SIZE + 2] = "\"";
	struct listing *listing = context;
	struct range rest = *range, prefix;
	bool more;

	do {
		char *end = line + listing->json;

		more = range_take_prefix(&rest, &prefix);
		end += range_format(&prefix, end);
		*end = '"';
		end = stpcpy(end + listing->json, ending(listing, label));
		start_entry(listing);
		fwrite_unlocked(line, 1, (size_t)(end - line), stdout);
	} while (more);
}

static void show_name(const struct bloomgate_name *name, void *context)
{
	const char *text = (const char *)name->text;
	struct listing *listing = context;
	char safe[ESCAPED_MAX];

	start_entry(listing);
	if (listing->json)
		print_json_inline(json_text(text, name_length(name)));
	else
		fputs_unlocked(escape_text(safe, sizeof(safe), text,
					   name_length(name)),
			       stdout);
	fputs_unlocked(ending(listing, name->label), stdout);
}

static void show_ban(const struct protocol_ban *ban, void *context)
{
	const uint32_t seconds = ban->key.seconds;
	struct listing *listing = context;

	if (listing->owner && strcmp(listing->owner, ban->owner))
		return;
	if (!listing->json) {
		printf("%s\t%s\t%s\t%s\t%s\n", key_text(&ban->key),
		       listing->set, ban->owner,
		       seconds ? units_duration(seconds).text : "forever",
		       escaped(ban->reason));
		return;
	}
	print_json_next(&listing->printed);
	print_json_inline(json_pack(
		"{so ss ss so so}", "key", json_key(&ban->key), "set",
		listing->set, "owner", ban->owner, "seconds",
		seconds ? json_integer(seconds) : json_null(), "reason",
		json_text(ban->reason, strlen(ban->reason))));
}

void show_entries(const struct invocation *call, FILE *answers)
{
	static char buffer[OUTPUT_BUFFER];
	struct entry_visitor visitor = { .start_set = start_set,
					 .ban = show_ban };
	struct listing listing = { .json = call->options[OPTION_JSON],
				   .owner = call->options[OPTION_OWNER] };

	if (!listing.owner && !call->options[OPTION_BANS]) {
		visitor.range = show_range;
		visitor.name = show_name;
	}
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	visit_entries(answers, &visitor, &listing);
	if (listing.json)
		print_json_end(listing.printed);
}

enum exit_status command_show(const struct invocation *call)
{
	json_t *request = client_request(call, "show");
	const char *set = call->args[0];

	if (set && call->options[OPTION_SET])
		die("name the set once, either with --set or without");
	if (set)
		json_object_set_new(request, "set",
				    json_text(set, strlen(set)));
	show_entries(call, client_send(call, request, NULL, 0));
	return EXIT_DONE;
}
