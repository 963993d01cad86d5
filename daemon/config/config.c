// SPDX-License-Identifier: GPL-2.0
/* What can be done with a config once it is parsed. */
#include "config/config.h"

#include <stdlib.h>
#include <strings.h>

struct config *config_load(const char *path, char **error)
{
	char *text = config_gather(path, error);
	struct config *config = text ? config_parse(text, error) : NULL;

	free(text);
	return config;
}

static void free_strings(struct config_strings *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		free(strings->items[i]);
	free(strings->items);
}

void config_free(struct config *config)
{
	if (!config)
		return;
	for (size_t i = 0; i < config->list_count; i++) {
		free_strings(&config->lists[i].from);
		free_strings(&config->lists[i].headers);
		free(config->lists[i].only);
		free(config->lists[i].column);
	}
	free(config->lists);
	free(config->daemon.metrics_file);
	free(config->crowdsec.url);
	free(config->crowdsec.key_file);
	free(config->crowdsec.origins);
	free(config->crowdsec.scenarios_containing);
	free(config->crowdsec.scenarios_not_containing);
	free_strings(&config->files);
	free(config);
}

const struct config_set *config_find_set(const struct config *config,
					 const char *name)
{
	for (size_t i = 0; i < config->set_count; i++)
		if (!strcasecmp(config->sets[i].name, name))
			return &config->sets[i];
	return NULL;
}

const struct config_list *config_find_list(const struct config *config,
					   const char *name)
{
	for (size_t i = 0; i < config->list_count; i++)
		if (!strcasecmp(config->lists[i].name, name))
			return &config->lists[i];
	return NULL;
}
