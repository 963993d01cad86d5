// SPDX-License-Identifier: GPL-2.0
/*
 * `merge`. Keys only start to come once every file has been read, so they are
 * printed as they come, while the reader is still sorting the later ones.
 */
#include "cli/cli.h"
#include "cli/output.h"

#define BLOCK_SIZE (64 << 10)

static void print_ranges(const struct keys *keys)
{
	char block[BLOCK_SIZE + RANGE_TEXT_SIZE];
	const size_t count = keys_range_count(keys);
	struct range rest, prefix;
	size_t used = 0;

	for (size_t i = 0; i < count; i++) {
		keys_range_at(keys, i, &rest);
		for (bool more = true; more;) {
			more = range_take_prefix(&rest, &prefix);
			used += range_format(&prefix, block + used);
			block[used++] = '\n';
			if (used >= BLOCK_SIZE) {
				fwrite(block, 1, used, stdout);
				used = 0;
			}
		}
	}
	fwrite(block, 1, used, stdout);
}

static int print_lines(const struct keys *keys, void *unused)
{
	const struct bloomgate_name *name = NULL;
	char text[ESCAPED_SIZE(BLOOMGATE_MAX_NAME)];

	(void)unused;
	print_ranges(keys);
	while ((name = keys_next_name(keys, name)))
		puts(escape_text(text, sizeof(text), (const char *)name->text,
				 name_length(name)));
	return 0;
}

static int print_elements(const struct keys *keys, void *printed)
{
	const struct bloomgate_name *name = NULL;
	char text[RANGE_TEXT_SIZE];
	struct range rest, prefix;

	for (size_t i = 0; i < keys_range_count(keys); i++) {
		keys_range_at(keys, i, &rest);
		for (bool more = true; more;) {
			more = range_take_prefix(&rest, &prefix);
			range_format(&prefix, text);
			print_json_next(printed);
			printf("\"%s\"", text);
		}
	}
	while ((name = keys_next_name(keys, name))) {
		print_json_next(printed);
		print_json_inline(
			json_text((const char *)name->text, name_length(name)));
	}
	return 0;
}

enum exit_status command_merge(const struct invocation *call)
{
	const bool json = call->options[OPTION_JSON];
	size_t printed = 0;
	const struct reader_request request = {
		.names = call->options[OPTION_NAMES],
		.separate = true,
		.consume = json ? print_elements : print_lines,
		.context = &printed,
	};
	struct reader_result result;

	if (call->arg_count)
		read_files(call, call->args, call->arg_count, request, &result);
	else if (!is_terminal(stdin))
		read_files(call, (const char *[]){ "-" }, 1, request, &result);
	else
		die("name the files to merge, or - for standard input");
	reader_result_free(&result);
	if (json)
		print_json_end(printed);
	return EXIT_DONE;
}
