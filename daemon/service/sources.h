/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a list is read from: its files, or the bodies that were last accepted
 * from its URLs. Those are kept under the list's name and a digest of the URLs,
 * so a config that is only being tried cannot disturb the one in force.
 */
#ifndef SERVICE_SOURCES_H
#define SERVICE_SOURCES_H

#include "plan/plan.h"
#include "service/files.h"

struct sources {
	struct plan_request
		plan; /* .reader is the request; .error says why not */
	struct reader_source *bodies;
	struct path *paths;
};

struct download_id {
	char text[BLOOMGATE_LIST_SIZE + 16];
};

struct download_id sources_id(const struct config_list *list);
struct path sources_body(const struct config_list *list, size_t url);
bool sources_are_downloaded(const struct config_list *list);

/* Returns 0 or a negative errno. Close @sources in either case. */
int sources_open(const struct config *config, const struct config_list *list,
		 struct sources *sources);
/* The same, with no need for the bodies to be there yet. */
int sources_name(const struct config *config, const struct config_list *list,
		 struct sources *sources);
void sources_close(struct sources *sources);

/* reader_read(), with a reader that is started when it is first needed. */
int sources_read(struct reader **reader, const struct reader_request *request,
		 struct reader_result *result);

/* Removes downloads that @config has had no use for lately. */
void sources_prune(const struct config *config);

#endif
