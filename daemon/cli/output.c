// SPDX-License-Identifier: GPL-2.0
#include "cli/output.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "config/units.h"

/* As ASCII, no name can drive a terminal. */
#define JSON_FLAGS \
	(JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

bool is_terminal(FILE *stream)
{
	return isatty(fileno(stream)) && strcmp(getenv("TERM") ?: "", "dumb");
}

const char *colour(enum colour which)
{
	static const char *const codes[] = {
		[PLAIN] = "\033[0m",	 [BOLD] = "\033[1m",
		[RED] = "\033[1;31m",	 [GREEN] = "\033[1;32m",
		[YELLOW] = "\033[1;33m",
	};
	static int wanted = -1;

	if (wanted < 0)
		wanted = is_terminal(stdout) && !*(getenv("NO_COLOR") ?: "");
	return wanted ? codes[which] : "";
}

void paint(enum colour which, const char *text)
{
	printf("%s%s%s", colour(which), escaped(text), colour(PLAIN));
}

void print_label(const char *label)
{
	printf("  %s%s%s: ", colour(BOLD), label, colour(PLAIN));
}

void print_sentences(const char *indent, enum colour which, const char *label,
		     const json_t *sentences)
{
	const json_t *sentence;
	size_t i;

	json_array_foreach(sentences, i, sentence) {
		fputs(indent, stdout);
		paint(which, label);
		printf(": %s\n", escaped(json_string_value(sentence) ?: ""));
	}
}

void print_counted(uint64_t count, const char *one, const char *many)
{
	printf("%s %s", units_count(count).text, count == 1 ? one : many);
}

char *key_format(char text[ESCAPED_MAX], const struct bloomgate_key *key)
{
	struct range range;

	if (key->type == BLOOMGATE_KEY_NAME)
		return escape_text(text, ESCAPED_MAX,
				   (const char *)(uintptr_t)key->name,
				   key->length);
	range_from_key(&range, key);
	range_format(&range, text);
	return text;
}

const char *verdict_name(int verdict)
{
	static const char *const names[] = {
		[BLOOMGATE_ABSENT] = "absent",
		[BLOOMGATE_LISTED] = "listed",
		[BLOOMGATE_MAYBE] = "maybe",
		[BLOOMGATE_ALLOWED] = "allowed",
	};

	return verdict >= 0 && verdict <= BLOOMGATE_ALLOWED ? names[verdict] :
							      "unknown";
}

const char *text_at(const json_t *object, const char *member)
{
	return json_string_value(json_object_get(object, member)) ?: "";
}

uint64_t count_at(const json_t *object, const char *member)
{
	return json_integer_value(json_object_get(object, member));
}

double real_at(const json_t *object, const char *member)
{
	return json_number_value(json_object_get(object, member));
}

bool flag_at(const json_t *object, const char *member)
{
	return json_is_true(json_object_get(object, member));
}

bool word_is(const json_t *object, const char *member, const char *word)
{
	return !strcmp(text_at(object, member), word);
}

json_t *json_text(const char *text, size_t length)
{
	char safe[ESCAPED_MAX];

	return json_stringn(text, length) ?:
					    json_string(
						    escape_text(safe, sizeof(safe), text, length));
}

json_t *json_key(const struct bloomgate_key *key)
{
	if (key->type == BLOOMGATE_KEY_NAME)
		return json_text((const char *)(uintptr_t)key->name,
				 key->length);
	return json_string(key_text(key));
}

void print_json(json_t *value)
{
	json_dumpf(must_have(value), stdout, JSON_FLAGS | JSON_INDENT(2));
	putchar('\n');
	json_decref(value);
}

void print_json_inline(json_t *value)
{
	json_dumpf(must_have(value), stdout, JSON_FLAGS);
	json_decref(value);
}

void print_json_next(size_t *printed)
{
	fputs_unlocked((*printed)++ ? ",\n" : "[\n", stdout);
}

void print_json_end(size_t printed)
{
	puts(printed ? "\n]" : "[]");
}
