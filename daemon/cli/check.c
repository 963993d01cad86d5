// SPDX-License-Identifier: GPL-2.0
#include "cli/output.h"
#include "cli/report.h"
#include "cli/survey.h"
#include "config/units.h"

#define ROW "  %-*s %-10s %11s %9s %14s %7s"

static double amount_at(const json_t *list, const char *which, const char *kind)
{
	return real_at(json_object_get(list, which), kind);
}

/* The share of the list that no other list of its set has. */
static struct units_text unique_share(const json_t *list, const char *kind)
{
	const double covered = amount_at(list, "covered", kind);

	return covered > 0 ? units_percent(amount_at(list, "unique", kind) /
					   covered) :
			     (struct units_text){ "-" };
}

static struct units_text count_or_dash(const json_t *object, const char *member)
{
	return json_object_get(object, member) ?
		       units_count(count_at(object, member)) :
		       (struct units_text){ "-" };
}

static void print_list(const json_t *list, int width, const char *kind,
		       bool with_ipv6)
{
	printf(ROW, width, text_at(list, "name"),
	       *text_at(list, "error") ? "failed" : text_at(list, "format"),
	       count_or_dash(list, "entries").text,
	       count_or_dash(list, "rejected").text,
	       count_or_dash(json_object_get(list, "covered"), kind).text,
	       unique_share(list, kind).text);
	if (with_ipv6)
		printf(" %10.3g %7s", amount_at(list, "covered", "ipv6"),
		       unique_share(list, "ipv6").text);
	putchar('\n');
	print_list_notes(list);
}

static void print_lists(const json_t *set)
{
	const json_t *lists = json_object_get(set, "lists"), *list;
	const bool names = word_is(set, "type", "name");
	const int width = name_width(set);
	bool with_ipv6 = false;
	size_t i;

	if (!json_array_size(lists))
		return;
	json_array_foreach(lists, i, list)
		with_ipv6 |= amount_at(list, "covered", "ipv6") > 0;
	printf("%s" ROW "%s%s\n", colour(BOLD), width, "list", "format",
	       "entries", "rejected", names ? "names" : "IPv4 covered",
	       "unique", with_ipv6 ? "       IPv6  unique" : "", colour(PLAIN));
	json_array_foreach(lists, i, list)
		print_list(list, width, names ? "names" : "ipv4", with_ipv6);
}

static void print_survey(const json_t *survey)
{
	const json_t *set;
	size_t i;

	json_array_foreach(json_object_get(survey, "sets"), i, set) {
		if (i)
			putchar('\n');
		print_set_heading(set);
		print_label("policy");
		print_policy(set);
		putchar('\n');
		print_label("would load");
		print_counted(count_at(set, "entries"), "entry\n", "entries\n");
		print_lists(set);
	}
}

enum exit_status command_check(const struct invocation *call)
{
	const char *path = call->args[0] ?: call->options[OPTION_CONFIG];
	enum exit_status status;
	struct config *config;
	json_t *survey;
	char *error;

	if (call->args[0] && call->options[OPTION_CONFIG])
		die("name the configuration once, either with --config or without");
	config = config_load(path ?: CONFIG_DEFAULT_PATH, &error);
	if (!config)
		die("%s", (char *)must_have(error));
	survey = survey_config(config, call->options[OPTION_DOWNLOAD]);
	if (call->options[OPTION_JSON])
		print_json(json_incref(survey));
	else
		print_survey(survey);
	status = say_failures(survey);
	json_decref(survey);
	config_free(config);
	return status;
}
