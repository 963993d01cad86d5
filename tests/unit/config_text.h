/* SPDX-License-Identifier: GPL-2.0 */
/* Configs from text, for the tests of the config and of the plan. */
#ifndef TESTS_CONFIG_TEXT_H
#define TESTS_CONFIG_TEXT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/parser.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static inline struct config *try_config(const char *file, char **error)
{
	struct config *config;
	char *text;

	assert_true(asprintf(&text, "%c/etc/b/main.conf%c%s",
			     CONFIG_FILE_SEPARATOR, CONFIG_FILE_SEPARATOR,
			     file) > 0);
	config = config_parse(text, error);
	free(text);
	return config;
}

static inline struct config *good_config(const char *file)
{
	char *error;
	struct config *config = try_config(file, &error);

	if (!config) {
		fail_msg("%s", error);
		abort();
	}
	return config;
}

#endif
