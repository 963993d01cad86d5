// SPDX-License-Identifier: GPL-2.0
/* Any text is either refused with one printable line, or is a sound config. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/describe.h"
#include "config/parser.h"
#include "keys/escape.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_set(const struct config *config, size_t index)
{
	const struct config_set *set = &config->sets[index];
	json_t *description = config_describe_set(set);

	assert(description && config_find_set(config, set->name) == set);
	assert(!set->unlisted || (set->port_count && !set->bloom));
	for (size_t i = 0; i < set->list_count; i++) {
		const struct config_list *list = &config->lists[set->lists[i]];

		assert(list->set == index && list->from.count);
		assert(list->downloaded || *list->from.items[0] == '/');
	}
	json_decref(description);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct config *config;
	char *text, *error;

	if (asprintf(&text, "%c/main.conf%c%.*s", CONFIG_FILE_SEPARATOR,
		     CONFIG_FILE_SEPARATOR, (int)size, (const char *)data) < 0)
		return 0;
	config = config_parse(text, &error);
	assert(!config != !error);
	assert(!error || !strcmp(error, escaped(error)));
	for (size_t i = 0; config && i < config->set_count; i++)
		check_set(config, i);
	config_free(config);
	free(error);
	free(text);
	return 0;
}
