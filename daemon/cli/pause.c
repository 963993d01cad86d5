// SPDX-License-Identifier: GPL-2.0
/* pause and resume, which have to work when the daemon does not. */
#include <unistd.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "cli/report.h"
#include "lib/device.h"

static enum exit_status set_paused(const struct invocation *call, bool paused)
{
	const uint32_t seconds = option_duration(call, OPTION_FOR);
	const int device = must(device_open(NULL));

	must(paused ? device_pause(device, seconds) : device_resume(device));
	close(device);
	if (call->options[OPTION_JSON])
		print_json(json_pack("{sb sI}", "paused", paused,
				     "pause_seconds", (json_int_t)seconds));
	else
		print_enforcement(paused, seconds);
	return EXIT_DONE;
}

enum exit_status command_pause(const struct invocation *call)
{
	return set_paused(call, true);
}

enum exit_status command_resume(const struct invocation *call)
{
	return set_paused(call, false);
}
