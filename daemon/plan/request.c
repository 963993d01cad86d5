// SPDX-License-Identifier: GPL-2.0
/* How a list of the config is put to the reader. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "keys/escape.h"
#include "keys/unreadable.h"
#include "plan/plan.h"

static int add_source(struct plan_request *request, const char *path)
{
	const struct reader_source source = { .path = strdup(path),
					      .regular = true };

	if (source.path &&
	    !buffer_append(&request->sources, &source, sizeof(source)))
		return 0;
	free((char *)source.path);
	return -ENOMEM;
}

static int add_matches(struct plan_request *request, const char *pattern)
{
	glob_t matches;
	int result, err = 0;

	/* A missing file is the reader's to report. */
	if (!strpbrk(pattern, "*?[") || !access(pattern, F_OK))
		return add_source(request, pattern);
	result = glob(pattern, GLOB_ERR | GLOB_MARK, NULL, &matches);
	if (result && result != GLOB_NOMATCH)
		err = errno ? -errno : -EIO;
	for (size_t i = 0; !result && !err && i < matches.gl_pathc; i++) {
		const char *path = matches.gl_pathv[i];

		if (path[strlen(path) - 1] != '/')
			err = add_source(request, path);
	}
	globfree(&matches);
	return err;
}

int plan_request(const struct config *config, const struct config_list *list,
		 struct plan_request *request)
{
	const struct config_set *set = &config->sets[list->set];

	*request = (struct plan_request){
		.reader.only = list->only,
		.reader.column = list->column,
		.reader.names = set->type == BLOOMGATE_TYPE_NAME,
		.reader.allowing = set->unlisted ||
				   set->action == BLOOMGATE_ACTION_ALLOW,
	};
	for (size_t i = 0; !list->downloaded && i < list->from.count; i++) {
		const int err = add_matches(request, list->from.items[i]);

		if (err) {
			snprintf(request->error, sizeof(request->error),
				 "%.340s: %s", escaped(list->from.items[i]),
				 unreadable(-err).text);
			return err;
		}
	}
	request->reader.sources = request->sources.data;
	request->reader.source_count =
		request->sources.size / sizeof(struct reader_source);
	return 0;
}

void plan_request_free(struct plan_request *request)
{
	const struct reader_source *sources = request->sources.data;

	for (size_t i = 0; i < request->sources.size / sizeof(*sources); i++)
		free((char *)sources[i].path);
	buffer_free(&request->sources);
}

bool plan_is_strict(const struct config *config, const struct config_list *list)
{
	return config->sets[list->set].action == BLOOMGATE_ACTION_ALLOW;
}
