// SPDX-License-Identifier: GPL-2.0
#include "cli/client.h"
#include "cli/output.h"
#include "cli/report.h"
#include "config/units.h"
#include "lib/sizing.h"
#include "plan/plan.h"

#define ROW "  %-*s %11s %11s %10s %8s %8s  "

/* "-" for a time that is not set. */
static struct units_text time_between(uint64_t earlier, uint64_t later)
{
	if (!earlier || !later)
		return (struct units_text){ "-" };
	return units_duration(later > earlier ? later - earlier : 0);
}

static void print_health(const json_t *list, uint64_t now)
{
	const uint64_t since = count_at(list, "failing_since");

	if (!*text_at(list, "error")) {
		paint(GREEN, "ok");
		putchar('\n');
		return;
	}
	paint(RED, "failing");
	if (since)
		printf(" for %s", time_between(since, now).text);
	fputs("\n    ", stdout);
	paint(RED, "error");
	printf(": %s\n", escaped(text_at(list, "error")));
}

static void print_lists(const json_t *set, uint64_t now)
{
	const json_t *lists = json_object_get(set, "lists"), *list;
	const int width = name_width(set);
	size_t i;

	if (json_array_size(lists))
		printf("%s" ROW "health%s\n", colour(BOLD), width, "list",
		       "entries", "packets", "bytes", "age", "refresh",
		       colour(PLAIN));
	json_array_foreach(lists, i, list) {
		if (word_is(list, "name", PLAN_LOCAL_LABEL))
			continue;
		printf(ROW, width, escaped(text_at(list, "name")),
		       units_count(count_at(list, "entries")).text,
		       units_count(count_at(list, "packets")).text,
		       units_bytes(count_at(list, "bytes")).text,
		       time_between(count_at(list, "loaded"), now).text,
		       time_between(now, count_at(list, "next_refresh")).text);
		print_health(list, now);
		print_list_notes(list);
	}
}

static void print_fill(const json_t *bloom)
{
	const double rate = real_at(bloom, "current_rate");
	const bool tiny = rate < SIZING_MIN_RATE;

	print_label("fill");
	printf("%s of the bits, so %s%s false positives (sized for %s)\n",
	       units_percent(real_at(bloom, "fill")).text, tiny ? "under " : "",
	       units_percent(tiny ? SIZING_MIN_RATE : rate).text,
	       units_percent(real_at(bloom, "rate")).text);
}

static void print_contents(const json_t *set)
{
	const json_t *bloom = json_object_get(set, "bloom");

	print_label("holds");
	if (bloom) {
		printf("%s of %s keys",
		       units_count(count_at(bloom, "keys")).text,
		       units_count(count_at(bloom, "capacity")).text);
	} else {
		print_counted(count_at(set, "entries"), "entry", "entries");
		fputs(" and ", stdout);
		print_counted(count_at(set, "bans"), "ban", "bans");
	}
	printf(" in %s\n", units_bytes(count_at(set, "memory")).text);
	if (bloom)
		print_fill(bloom);
}

static void print_traffic(const json_t *set)
{
	if (word_is(set, "type", "name") || word_is(set, "action", "none"))
		return;
	print_label(word_is(set, "action", "drop") ? "dropped" : "matched");
	print_counted(count_at(set, "packets"), "packet", "packets");
	printf(", %s", units_bytes(count_at(set, "bytes")).text);
	if (count_at(set, "ban_packets"))
		printf("; by bans %s, %s",
		       units_count(count_at(set, "ban_packets")).text,
		       units_bytes(count_at(set, "ban_bytes")).text);
	putchar('\n');
}

static void print_lookups(const json_t *set)
{
	const uint64_t lookups = count_at(set, "lookups"),
		       searches = count_at(set, "searches");

	if (!lookups || searches > lookups)
		return;
	print_label("lookups");
	printf("%s, %s settled by the Bloom filter alone\n",
	       units_count(lookups).text,
	       units_percent((double)(lookups - searches) / (double)lookups)
		       .text);
}

static void print_set(const json_t *set, uint64_t now)
{
	putchar('\n');
	print_set_heading(set);
	print_label("policy");
	print_policy(set);
	if (flag_at(set, "incomplete")) {
		putchar(' ');
		paint(RED, word_is(set, "match", "unlisted") ?
				   "(incomplete, so not enforced)" :
				   "(incomplete)");
	}
	putchar('\n');
	print_contents(set);
	print_traffic(set);
	print_lookups(set);
	print_lists(set, now);
}

static void print_status(const json_t *status)
{
	const json_t *problems = json_object_get(status, "problems");
	const json_t *warnings = json_object_get(status, "warnings");
	const uint64_t now = count_at(status, "now");
	const json_t *set;
	size_t i;

	printf("%sbloomgate%s %s, up %s: ", colour(BOLD), colour(PLAIN),
	       escaped(text_at(status, "version")),
	       time_between(count_at(status, "started"), now).text);
	print_enforcement(flag_at(status, "paused"),
			  count_at(status, "pause_seconds"));
	if (count_at(status, "trial_seconds"))
		print_trial(count_at(status, "trial_seconds"));
	json_array_foreach(json_object_get(status, "sets"), i, set)
		print_set(set, now);
	if (json_array_size(problems) || json_array_size(warnings))
		putchar('\n');
	print_sentences("", YELLOW, "warning", warnings);
	print_sentences("", RED, "problem", problems);
}

enum exit_status command_status(const struct invocation *call)
{
	json_t *status = client_ask(call, client_request(call, "status"));
	const bool healthy = flag_at(status, "healthy");

	warn_of_bare_kernels(json_object_get(status, "warnings"));
	if (call->options[OPTION_JSON])
		print_json(json_incref(status));
	else
		print_status(status);
	json_decref(status);
	return healthy ? EXIT_DONE : EXIT_ERROR;
}
