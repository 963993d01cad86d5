// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "cli/client.h"
#include "cli/output.h"
#include "config/units.h"

#define WIPE_LINE "\r\033[K"

static void print_bar(uint64_t done, uint64_t total)
{
	static const char bar[] = "########################";
	const int width = sizeof(bar) - 1;
	const double share = (double)MIN(done, total) / (double)total;

	fprintf(stderr, "[%-*.*s] %3.0f%% ", width, (int)(share * width), bar,
		share * 100);
}

void show_progress(const json_t *progress)
{
	static bool shown;

	if (shown)
		fputs(WIPE_LINE, stderr);
	shown = progress && is_terminal(stderr);
	if (!shown)
		return;
	if (count_at(progress, "total"))
		print_bar(count_at(progress, "done"),
			  count_at(progress, "total"));
	fprintf(stderr, "%.10s %.24s", escaped(text_at(progress, "stage")),
		escaped(text_at(progress, "list")));
	if (word_is(progress, "stage", "download"))
		fprintf(stderr, " %s",
			units_bytes(count_at(progress, "done")).text);
}
