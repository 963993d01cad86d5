// SPDX-License-Identifier: GPL-2.0
/* What a load did to each list. */
#include "cli/report.h"

#include <sys/param.h>

#include "cli/output.h"
#include "config/units.h"

void print_set_heading(const json_t *set)
{
	printf("%sset%s: ", colour(BOLD), colour(PLAIN));
	paint(GREEN, text_at(set, "name"));
	putchar('\n');
}

int name_width(const json_t *set)
{
	size_t width = strlen("list"), i;
	const json_t *list;

	json_array_foreach(json_object_get(set, "lists"), i, list)
		width = MAX(width, strlen(text_at(list, "name")));
	return (int)width;
}

void print_list_notes(const json_t *list)
{
	print_sentences("    ", YELLOW, "note", json_object_get(list, "notes"));
}

enum exit_status say_failures(const json_t *report)
{
	enum exit_status status = EXIT_DONE;
	const json_t *set, *list, *problem;
	size_t i, j;

	json_array_foreach(json_object_get(report, "sets"), i, set) {
		json_array_foreach(json_object_get(set, "lists"), j, list) {
			if (!*text_at(list, "error"))
				continue;
			say("list '%s': %s", text_at(list, "name"),
			    text_at(list, "error"));
			status = EXIT_ERROR;
		}
	}
	json_array_foreach(json_object_get(report, "problems"), i, problem) {
		say("%s", json_string_value(problem) ?: "");
		status = EXIT_ERROR;
	}
	return status;
}

static void print_change(const json_t *list, const char *which,
			 enum colour shade)
{
	const json_t *change = json_object_get(list, which), *key;
	const json_t *sample = json_object_get(change, "sample");
	size_t i;

	if (!count_at(change, "count"))
		return;
	printf("    %s%s %s%s", colour(shade),
	       units_count(count_at(change, "count")).text, which,
	       colour(PLAIN));
	json_array_foreach(sample, i, key)
		printf("%s %s", i ? "," : ":",
		       escaped(json_string_value(key) ?: ""));
	puts(count_at(change, "count") > json_array_size(sample) ? ", ..." :
								   "");
}

static void print_list(const json_t *list)
{
	print_label(escaped(text_at(list, "name")));
	if (flag_at(list, "gone"))
		fputs("no longer in the configuration", stdout);
	else
		print_counted(count_at(list, "entries"), "entry", "entries");
	if (*text_at(list, "error")) {
		fputs(", ", stdout);
		paint(RED, "failing");
	}
	putchar('\n');
	print_change(list, "added", GREEN);
	print_change(list, "removed", RED);
	print_list_notes(list);
}

static void print_outcome(const json_t *report, const char *verb)
{
	const uint64_t trial = count_at(report, "trial_seconds");

	if (flag_at(report, "dry_run"))
		puts("dry run: nothing was changed");
	else
		printf("%s in %s ms\n", verb,
		       units_count(count_at(report, "milliseconds")).text);
	if (trial)
		print_trial(trial);
}

void print_trial(uint64_t seconds)
{
	paint(YELLOW, "on trial");
	printf(": undone in %s, unless `bloomgate confirm` keeps it\n",
	       units_duration(seconds).text);
}

static void print_sets(const json_t *sets)
{
	const json_t *set, *list;
	size_t i, j;

	json_array_foreach(sets, i, set) {
		const json_t *lists = json_object_get(set, "lists");

		if (json_array_size(lists))
			print_set_heading(set);
		json_array_foreach(lists, j, list)
			print_list(list);
	}
}

enum exit_status print_report(const struct invocation *call, json_t *report,
			      const char *verb)
{
	enum exit_status status;

	if (call->options[OPTION_JSON]) {
		print_json(json_incref(report));
	} else {
		print_sets(json_object_get(report, "sets"));
		print_outcome(report, verb);
	}
	status = say_failures(report);
	json_decref(report);
	return status;
}

void print_enforcement(bool paused, uint64_t pause_seconds)
{
	paint(paused ? YELLOW : GREEN, paused ? "paused" : "enforcing");
	if (paused && pause_seconds)
		printf(" for %s, or", units_duration(pause_seconds).text);
	puts(paused ? " until `bloomgate resume`" : "");
}
