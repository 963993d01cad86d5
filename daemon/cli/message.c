// SPDX-License-Identifier: GPL-2.0
/* What goes to standard error. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "keys/escape.h"
#include "lib/libbloomgate.h"

__attribute__((format(printf, 1, 0))) static void say_list(const char *format,
							   va_list arguments)
{
	char text[ESCAPED_MAX];

	vsnprintf(text, sizeof(text), format, arguments);
	fflush(stdout);
	fprintf(stderr, "bloomgate: %s\n", escaped(text));
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(format, arguments);
	va_end(arguments);
	_Exit(EXIT_ERROR);
}

int must(int result)
{
	if (result < 0)
		die("%s", bloomgate_strerror(result));
	return result;
}

void *must_have(void *pointer)
{
	if (!pointer)
		must(-ENOMEM);
	return pointer;
}
