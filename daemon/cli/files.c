// SPDX-License-Identifier: GPL-2.0
/* Lists that are named on the command line. */
#include <stdlib.h>

#include "cli/cli.h"
#include "config/units.h"

static void say_rejects(const struct reader_report *report)
{
	for (size_t i = 0; i < report->rejected && i < READER_MAX_REJECTS; i++)
		say("%s", report->rejects[i]);
	if (report->rejected > READER_MAX_REJECTS)
		say("%s lines rejected in all",
		    units_count(report->rejected).text);
}

void read_files(const struct invocation *call, const char *const *paths,
		size_t count, struct reader_request request,
		struct reader_result *result)
{
	struct reader_source *sources =
		must_have(calloc(count, sizeof(*sources)));
	struct reader *reader = must_have(reader_start());
	int err;

	for (size_t i = 0; i < count; i++)
		sources[i].path = paths[i];
	request.sources = sources;
	request.source_count = count;
	request.column = call->options[OPTION_COLUMN];
	request.only = call->options[OPTION_ONLY];
	err = reader_read(reader, &request, result);
	reader_stop(reader);
	free(sources);
	say_rejects(&result->report);
	if (err)
		die("%s", result->report.error);
}
