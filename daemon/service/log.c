// SPDX-License-Identifier: GPL-2.0
#include "service/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keys/escape.h"

__attribute__((format(printf, 2, 0))) static void
compose(char message[FAILURE_SIZE], const char *format, va_list arguments)
{
	char raw[2 * FAILURE_SIZE];

	vsnprintf(raw, sizeof(raw), format, arguments);
	escape_text(message, FAILURE_SIZE, raw, strlen(raw));
}

void log_say(int priority, const char *format, ...)
{
	char message[FAILURE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	compose(message, format, arguments);
	va_end(arguments);
	if (getenv("JOURNAL_STREAM"))
		fprintf(stderr, "<%d>%s\n", priority, message);
	else
		fprintf(stderr, "bloomgated: %s\n", message);
}

void failure_set(struct failure *failure, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	compose(failure->message, format, arguments);
	va_end(arguments);
	failure->forceable = false;
}
