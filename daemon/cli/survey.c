// SPDX-License-Identifier: GPL-2.0
#include "cli/survey.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "config/describe.h"
#include "config/units.h"
#include "plan/plan.h"

struct survey {
	const struct config *config;
	bool download;
	struct host host;
	struct reader *reader;
	json_t *problems;
};

struct reading {
	struct survey *survey;
	const struct config_list *list;
	const struct keys *keys; /* protected; NULL if the list was not read */
	struct reader_result result;
	struct keys scratch;
	struct plan_findings findings;
	json_t *description;
};

static const struct config_set *set_of(const struct reading *reading)
{
	return &reading->survey->config->sets[reading->list->set];
}

static void fail(struct reading *reading, const char *error)
{
	json_object_set_new(reading->description, "error", json_string(error));
}

static int take_bloom_piece(const struct keys *piece, void *context)
{
	struct reading *reading = context;
	struct range range;

	piece = must_have((void *)plan_protect_piece(
		set_of(reading), reading->list, &reading->survey->host, piece,
		&reading->scratch, &reading->findings));
	for (size_t i = 0; i < keys_range_count(piece); i++) {
		keys_range_at(piece, i, &range);
		if (!range_is_address(&range))
			fail(reading,
			     "a bloom set takes single addresses, not prefixes or ranges");
	}
	return 0;
}

static void read_sources(struct reading *reading, struct reader_request request)
{
	struct survey *survey = reading->survey;

	if (set_of(reading)->bloom) {
		request.unsorted = true;
		request.consume = take_bloom_piece;
		request.context = reading;
	}
	if (reader_read(survey->reader, &request, &reading->result)) {
		fail(reading, reading->result.report.error);
		return;
	}
	reading->keys = &reading->result.keys;
	if (!set_of(reading)->bloom)
		reading->keys = must_have((void *)plan_protect(
			set_of(reading), reading->list, &survey->host,
			reading->keys, &reading->scratch, &reading->findings));
	if (reading->keys == &reading->scratch)
		keys_free(&reading->result.keys);
}

struct body {
	int file;
	char path[32];
};

static bool fetch(struct reading *reading, const char *url, struct body *body)
{
	const struct config_strings *headers = &reading->list->headers;
	struct reader_download download = {
		.url = url,
		.headers = (const char *const *)headers->items,
		.header_count = headers->count,
		.body = memfd_create("list", MFD_CLOEXEC),
	};
	struct reader_response response;

	if (download.body < 0)
		must(-errno);
	body->file = download.body;
	snprintf(body->path, sizeof(body->path), "/proc/self/fd/%d",
		 body->file);
	if (!reader_download(reading->survey->reader, &download, &response))
		return true;
	fail(reading, response.error);
	return false;
}

static void read_urls(struct reading *reading, struct reader_request request)
{
	const struct config_strings *urls = &reading->list->from;
	struct reader_source *sources =
		must_have(calloc(urls->count, sizeof(*sources)));
	struct body *bodies = must_have(calloc(urls->count, sizeof(*bodies)));
	bool good = true;
	size_t tried;

	for (tried = 0; good && tried < urls->count; tried++) {
		good = fetch(reading, urls->items[tried], &bodies[tried]);
		sources[tried] =
			(struct reader_source){ .path = bodies[tried].path,
						.name = reading->list->name };
	}
	request.sources = sources;
	request.source_count = urls->count;
	if (good)
		read_sources(reading, request);
	while (tried)
		close(bodies[--tried].file);
	free(bodies);
	free(sources);
}

static json_t *gather_notes(const struct reading *reading)
{
	const struct reader_report *report = &reading->result.report;
	json_t *notes = json_array();
	char sentence[PLAN_TEXT_SIZE];

	for (size_t i = 0; i < report->rejected && i < READER_MAX_REJECTS; i++)
		json_array_append_new(notes, json_string(report->rejects[i]));
	if (plan_describe(&reading->findings, sentence))
		json_array_append_new(notes, json_string(sentence));
	if (reading->list->downloaded && !reading->survey->download)
		json_array_append_new(
			notes,
			json_string(
				"not fetched, since publishers limit downloads; --download does it"));
	return notes;
}

static void read_list(struct reading *reading)
{
	const struct reader_report *report = &reading->result.report;
	const struct config *config = reading->survey->config;
	const struct config_list *list = reading->list;
	struct plan_request request;

	reading->description = must_have(json_pack(
		"{ss sb}", "name", list->name, "downloaded", list->downloaded));
	if (plan_request(config, list, &request))
		fail(reading, request.error);
	else if (!list->downloaded)
		read_sources(reading, request.reader);
	else if (reading->survey->download)
		read_urls(reading, request.reader);
	plan_request_free(&request);
	if (reading->keys)
		json_object_update_new(
			reading->description,
			json_pack("{ss sI sI}", "format", report->format,
				  "entries", (json_int_t)report->entries,
				  "rejected", (json_int_t)report->rejected));
	if (reading->keys && report->rejected && !list->downloaded &&
	    plan_is_strict(config, list))
		fail(reading,
		     "a rejected line in a list that allows would fail the whole reload");
	json_object_set_new(reading->description, "notes",
			    gather_notes(reading));
}

static json_t *measure(const struct keys *keys)
{
	struct keys_count count;

	keys_count(keys, &count);
	return json_pack("{sI sf sI}", "ipv4", (json_int_t)count.v4_addresses,
			 "ipv6", count.v6_addresses, "names",
			 (json_int_t)count.names);
}

static void measure_lists(struct reading *readings, size_t count)
{
	const struct keys *read[BLOOMGATE_MAX_LISTS] = { 0 };
	struct keys shared, unique;
	size_t read_count = 0;

	for (size_t i = 0; i < count; i++)
		if (readings[i].keys)
			read[read_count++] = readings[i].keys;
	must(union_shared(read, read_count, &shared));
	for (size_t i = 0; i < count; i++) {
		if (!readings[i].keys)
			continue;
		must(keys_subtract(readings[i].keys, &shared, &unique));
		json_object_set_new(readings[i].description, "covered",
				    measure(readings[i].keys));
		json_object_set_new(readings[i].description, "unique",
				    measure(&unique));
		keys_free(&unique);
	}
	keys_free(&shared);
}

static uint64_t plan_exact(struct survey *survey, const struct config_set *set,
			   struct reading *readings)
{
	const struct keys *lists[BLOOMGATE_MAX_LISTS];
	struct plan_set plan;
	uint64_t entries;

	measure_lists(readings, set->list_count);
	for (size_t i = 0; i < set->list_count; i++)
		lists[i] = readings[i].keys;
	must(plan_set(survey->config, set, lists, &survey->host, &plan));
	if (*plan.refusal)
		json_array_append_new(survey->problems,
				      json_string(plan.refusal));
	entries = plan.snapshot.v4_count + plan.snapshot.v6_count +
		  plan.snapshot.name_count;
	plan_set_free(&plan);
	return entries;
}

static uint64_t plan_bloom(const struct config_set *set,
			   struct reading *readings)
{
	uint64_t entries = 0;

	for (size_t i = 0; i < set->list_count; i++) {
		entries += readings[i].result.report.entries;
		if (entries > set->capacity)
			json_array_append_new(
				json_object_get(readings[i].description,
						"notes"),
				json_sprintf(
					"with this list the set passes its capacity of %s, unless keys repeat",
					units_count(set->capacity).text));
	}
	return entries;
}

static json_t *survey_set(struct survey *survey, const struct config_set *set)
{
	struct reading *readings =
		must_have(calloc(set->list_count + 1, sizeof(*readings)));
	json_t *description = must_have(config_describe_set(set)),
	       *lists = json_array();
	uint64_t entries;

	for (size_t i = 0; i < set->list_count; i++) {
		readings[i].survey = survey;
		readings[i].list = &survey->config->lists[set->lists[i]];
		read_list(&readings[i]);
	}
	entries = set->bloom ? plan_bloom(set, readings) :
			       plan_exact(survey, set, readings);
	for (size_t i = 0; i < set->list_count; i++) {
		json_array_append_new(lists, readings[i].description);
		reader_result_free(&readings[i].result);
		keys_free(&readings[i].scratch);
		plan_findings_free(&readings[i].findings);
	}
	free(readings);
	json_object_set_new(description, "entries",
			    json_integer((json_int_t)entries));
	json_object_set_new(description, "lists", lists);
	return description;
}

json_t *survey_config(const struct config *config, bool download)
{
	struct survey survey = { .config = config,
				 .download = download,
				 .reader = must_have(reader_start()),
				 .problems = json_array() };
	const int err = host_read(&survey.host);
	json_t *sets = json_array();

	if (err)
		die("cannot read this host's addresses: %s", strerror(-err));
	for (size_t i = 0; i < config->set_count; i++)
		json_array_append_new(sets,
				      survey_set(&survey, &config->sets[i]));
	reader_stop(survey.reader);
	host_free(&survey.host);
	return must_have(json_pack("{so so}", "sets", sets, "problems",
				   survey.problems));
}
