// SPDX-License-Identifier: GPL-2.0
/* reload, update and confirm */
#include "cli/client.h"
#include "cli/output.h"
#include "cli/report.h"

enum exit_status command_reload(const struct invocation *call)
{
	const uint32_t trial = option_duration(call, OPTION_TRY);
	json_t *request = client_request(call, "reload");

	if (trial && call->options[OPTION_DRY_RUN])
		die("--dry-run loads nothing, so there is nothing to --try");
	json_object_set_new(request, "sessions", find_sessions());
	if (trial)
		json_object_set_new(request, "try", json_integer(trial));
	if (call->options[OPTION_DRY_RUN])
		json_object_set_new(request, "dry_run", json_true());
	return print_report(call, client_ask(call, request), "reloaded");
}

enum exit_status command_update(const struct invocation *call)
{
	json_t *request = client_request(call, "update");
	const char *list = call->args[0];

	json_object_set_new(request, "sessions", find_sessions());
	if (list)
		json_object_set_new(request, "list",
				    json_text(list, strlen(list)));
	return print_report(call, client_ask(call, request), "updated");
}

enum exit_status command_confirm(const struct invocation *call)
{
	json_decref(client_ask(call, client_request(call, "confirm")));
	if (call->options[OPTION_JSON])
		print_json(json_pack("{sb}", "confirmed", true));
	else
		puts("confirmed");
	return EXIT_DONE;
}
