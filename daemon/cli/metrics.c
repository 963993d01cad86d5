// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cli/client.h"
#include "cli/output.h"

/* Reads a label's value, whose opening quote is gone, and unescapes it. */
static json_t *take_quoted(char **text)
{
	char *start = *text, *from = start, *to = start;

	for (; *from && *from != '"'; from++) {
		const bool escape = *from == '\\' && from[1];

		from += escape;
		*to++ = escape && *from == 'n' ? '\n' : *from;
	}
	*text = from + !!*from;
	return json_text(start, (size_t)(to - start));
}

/* NAME VALUE, or NAME{LABEL="VALUE",...} VALUE */
static json_t *parse_sample(char *line)
{
	const size_t length = strcspn(line, "{ ");
	json_t *labels = json_object();
	char *rest = line + length, *equals;

	while ((*rest == '{' || *rest == ',') &&
	       (equals = strstr(rest, "=\""))) {
		const char *label = rest + 1;

		*equals = '\0';
		rest = equals + strlen("=\"");
		json_object_set_new(labels, label, take_quoted(&rest));
	}
	return json_pack("{ss% so so?}", "name", line, length, "labels", labels,
			 "value",
			 json_real(strtod(rest + (*rest == '}'), NULL)));
}

static void print_samples(const struct protocol_message *answer)
{
	char *text = must_have(strndup(answer->payload ?: "", answer->size));
	char *rest = text, *line;
	size_t printed = 0;

	while ((line = strsep(&rest, "\n"))) {
		if (!*line || *line == '#')
			continue;
		print_json_next(&printed);
		print_json_inline(parse_sample(line));
	}
	print_json_end(printed);
	free(text);
}

enum exit_status command_metrics(const struct invocation *call)
{
	struct protocol_message answer =
		client_exchange(call, client_request(call, "metrics"), NULL, 0);

	if (call->options[OPTION_JSON])
		print_samples(&answer);
	else if (answer.size)
		fwrite(answer.payload, 1, answer.size, stdout);
	protocol_release(&answer);
	return EXIT_DONE;
}
