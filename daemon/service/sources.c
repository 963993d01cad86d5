// SPDX-License-Identifier: GPL-2.0
#include "service/sources.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* So that a dry run and the reload after it download only once. */
#define UNUSED_SECONDS (24 * 3600)

struct download_id sources_id(const struct config_list *list)
{
	struct download_id id;
	uLong digest = 0;

	for (size_t i = 0; i < list->from.count; i++)
		digest = crc32_z(digest, (const Bytef *)list->from.items[i],
				 strlen(list->from.items[i]) + 1);
	snprintf(id.text, sizeof(id.text), "%s-%08lx", list->name, digest);
	return id;
}

struct path sources_body(const struct config_list *list, size_t url)
{
	return files_path(FILES_DOWNLOADS "/%s.%zu", sources_id(list).text,
			  url + 1);
}

bool sources_are_downloaded(const struct config_list *list)
{
	for (size_t i = 0; i < list->from.count; i++)
		if (access(sources_body(list, i).text, F_OK))
			return false;
	return true;
}

int sources_name(const struct config *config, const struct config_list *list,
		 struct sources *sources)
{
	const size_t count = list->from.count;
	int err;

	*sources = (struct sources){};
	err = plan_request(config, list, &sources->plan);
	if (err || !list->downloaded)
		return err;
	sources->bodies = calloc(count, sizeof(*sources->bodies));
	sources->paths = calloc(count, sizeof(*sources->paths));
	if (!sources->bodies || !sources->paths) {
		snprintf(sources->plan.error, sizeof(sources->plan.error), "%s",
			 strerror(ENOMEM));
		return -ENOMEM;
	}
	for (size_t i = 0; i < count; i++) {
		sources->paths[i] = sources_body(list, i);
		sources->bodies[i].path = sources->paths[i].text;
		sources->bodies[i].name = "download";
		sources->bodies[i].regular = true;
	}
	sources->plan.reader.sources = sources->bodies;
	sources->plan.reader.source_count = count;
	return 0;
}

int sources_open(const struct config *config, const struct config_list *list,
		 struct sources *sources)
{
	int err = sources_name(config, list, sources);

	if (err || !list->downloaded || sources_are_downloaded(list))
		return err;
	snprintf(
		sources->plan.error, sizeof(sources->plan.error),
		"it has not been downloaded yet: `bloomgate update` waits for that");
	return -ENOENT;
}

void sources_close(struct sources *sources)
{
	plan_request_free(&sources->plan);
	free(sources->bodies);
	free(sources->paths);
}

int sources_read(struct reader **reader, const struct reader_request *request,
		 struct reader_result *result)
{
	*reader = *reader ?: reader_start();
	if (*reader)
		return reader_read(*reader, request, result);
	*result = (struct reader_result){ .report.error = "out of memory" };
	return -ENOMEM;
}

static bool is_wanted(const char *name, time_t changed, const void *context)
{
	const struct config *config = context;

	for (size_t i = 0; i < config->list_count; i++)
		if (config->lists[i].downloaded &&
		    files_belongs(name, sources_id(&config->lists[i]).text,
				  "."))
			return true;
	return time(NULL) - changed < UNUSED_SECONDS;
}

void sources_prune(const struct config *config)
{
	files_prune(FILES_DOWNLOADS, is_wanted, config);
}
