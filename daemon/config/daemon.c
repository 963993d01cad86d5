// SPDX-License-Identifier: GPL-2.0
/* [daemon] */
#include "config/parser.h"

#define DEFAULT_METRICS_INTERVAL 15

static bool parse_log_drops(struct parser *parser, const char *value)
{
	return value_flag(parser, value, &parser->config->daemon.log_drops);
}

static bool parse_metrics_file(struct parser *parser, const char *value)
{
	return value_path(parser, value, &parser->config->daemon.metrics_file);
}

static bool parse_metrics_interval(struct parser *parser, const char *value)
{
	return value_duration(parser, value,
			      &parser->config->daemon.metrics_interval);
}

static struct config_place *open_daemon(struct parser *parser, const char *name)
{
	(void)name;
	parser->config->daemon.metrics_interval = DEFAULT_METRICS_INTERVAL;
	return &parser->config->daemon.place;
}

const struct section config_daemon_section = {
	.kind = "daemon",
	.open = open_daemon,
	.keys = {
		{ "log_drops", parse_log_drops, false },
		{ "metrics_file", parse_metrics_file, false },
		{ "metrics_interval", parse_metrics_interval, false },
	},
};
