// SPDX-License-Identifier: GPL-2.0
/* Walks a gathered text, and hands each key to its section. */
#include <ini.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/nearest.h"
#include "config/parser.h"
#include "keys/escape.h"

#define BLANKS " \t"
#define MALFORMED "expected 'key = value', a [section] or a comment after '#'"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0" /* comes along when a web page is copied */
#define ALPHANUMERIC \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const struct section *const sections[] = {
	&config_list_section,
	&config_set_section,
	&config_daemon_section,
	&config_crowdsec_section,
	NULL,
};

bool parser_fail_at(struct parser *parser, struct config_place place,
		    const char *format, ...)
{
	char cause[512], line[16] = "", *message;
	va_list arguments;

	if (parser->failed)
		return false;
	parser->failed = true;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	if (place.line)
		snprintf(line, sizeof(line), ":%u", place.line);
	if (asprintf(&message, "%s%s: %s", place.file, line, cause) < 0)
		return false;
	parser->error = strdup(escaped(message));
	free(message);
	return false;
}

static const struct section_key *find_key(const struct section *section,
					  const char *name)
{
	for (const struct section_key *key = section->keys; key->name; key++)
		if (!strcasecmp(key->name, name))
			return key;
	return NULL;
}

struct config_place parser_key_place(const struct parser *parser,
				     const char *key)
{
	const struct section *section = parser->section;

	return (struct config_place){
		parser->at.file,
		parser->key_lines[find_key(section, key) - section->keys],
	};
}

bool parser_check_name(struct parser *parser, const struct section *section,
		       const char *name)
{
	const char *kind = section->kind;

	if (!section->name_size)
		return !*name ||
		       parser_fail(parser, "[%s] takes no name", kind);
	if (!*name)
		return parser_fail(parser, "a %s needs a name: [%s NAME]", kind,
				   kind);
	if (strlen(name) >= section->name_size)
		return parser_fail(
			parser, "the name of a %s has at most %zu characters",
			kind, section->name_size - 1);
	if (!strspn(name, ALPHANUMERIC) ||
	    name[strspn(name, ALPHANUMERIC "._-")])
		return parser_fail(
			parser,
			"'%s' cannot name a %s: use letters and digits, with '.', '_' or '-' after the first",
			name, kind);
	return true;
}

/* Takes off blanks, then one pair of quotes. */
static char *unwrap(char *text)
{
	size_t length;

	text += strspn(text, BLANKS);
	length = strlen(text);
	while (length && strchr(BLANKS, text[length - 1]))
		length--;
	if (length > 1 && strchr("\"'", *text) &&
	    strchr(text + 1, *text) == text + length - 1) {
		text++;
		length -= 2;
	}
	text[length] = '\0';
	return text;
}

static bool close_section(struct parser *parser)
{
	const struct section *section = parser->section;
	const bool good = !section || !section->close || section->close(parser);

	parser->section = NULL;
	memset(parser->key_lines, 0, sizeof(parser->key_lines));
	return good;
}

static const struct section *find_section(struct parser *parser,
					  const char *kind)
{
	struct nearest nearest = { .typed = kind };

	for (size_t i = 0; sections[i]; i++) {
		if (!strcasecmp(sections[i]->kind, kind))
			return sections[i];
		nearest_offer(&nearest, sections[i]->kind);
	}
	parser_fail(
		parser,
		"unknown section '%.40s'; did you mean '%s'? There are [list NAME], [set NAME], [daemon] and [crowdsec]",
		kind, nearest.word);
	return NULL;
}

static bool open_section(struct parser *parser, char *heading)
{
	char *inside = strsep(&heading, "]"), *name;
	const struct section *section;
	struct config_place *place;

	if (!heading || !strchr(";#", heading[strspn(heading, BLANKS)]))
		return parser_fail(parser, "a section's heading ends with ']'");
	name = unwrap(inside);
	section = find_section(parser, strsep(&name, BLANKS));
	name = name ? unwrap(name) : "";
	if (!section || !parser_check_name(parser, section, name))
		return false;
	place = section->open(parser, name);
	if (!place)
		return false;
	if (place->file)
		return parser_fail(parser, "this section is already at %s:%u",
				   place->file, place->line);
	*place = parser->at;
	parser->section = section;
	return true;
}

static bool fail_unknown_key(struct parser *parser, const char *name)
{
	struct nearest nearest = { .typed = name };

	/* With its '=' forgotten, the rest of the line may be a secret. */
	if (strpbrk(name, BLANKS "/?"))
		return parser_fail(parser, MALFORMED);
	for (size_t i = 0; sections[i]; i++)
		if (find_key(sections[i], name))
			return parser_fail(
				parser,
				"the key '%s' belongs in a [%s] section, not in [%s]",
				name, sections[i]->kind, parser->section->kind);
	for (size_t i = 0; parser->section->keys[i].name; i++)
		nearest_offer(&nearest, parser->section->keys[i].name);
	return parser_fail(parser,
			   "unknown key '%.40s' in [%s]; did you mean '%s'?",
			   name, parser->section->kind, nearest.word);
}

static int take_key(void *user, const char *section, const char *name,
		    const char *typed)
{
	struct parser *parser = user;
	char buffer[CONFIG_MAX_LINE + 1];
	unsigned int *line;
	const char *value;

	(void)section;
	if (!parser->section)
		return parser_fail(
			parser,
			"a key outside any section; put a heading such as [list NAME] above it");
	parser->key = find_key(parser->section, name);
	if (!parser->key)
		return fail_unknown_key(parser, name);
	line = &parser->key_lines[parser->key - parser->section->keys];
	if (*line && !parser->key->repeats)
		return parser_fail(parser, "'%s' is already given on line %u",
				   name, *line);
	*line = parser->at.line;
	snprintf(buffer, sizeof(buffer), "%s", typed);
	value = unwrap(buffer);
	if (!*value)
		return parser_fail(parser, "'%s' needs a value", name);
	if (strchr("\"'", *value) && !strchr(value + 1, *value))
		return parser_fail(
			parser,
			"the quote is not closed; '#' or ';' after a blank starts a comment");
	return parser->key->parse(parser, value);
}

/* In "only = a=1 ; b=2", dropping the comment would quietly widen the list. */
static bool hides_a_condition(const char *line)
{
	const char *mark = line + strcspn(line, "#;");
	size_t length;

	if (strncasecmp(line, "only", strlen("only")) != 0)
		return false;
	while (*mark == ';' && !strchr(BLANKS, mark[-1]))
		mark += 1 + strcspn(mark + 1, "#;");
	if (*mark++ != ';')
		return false;
	mark += strspn(mark, BLANKS);
	length = strspn(mark, ALPHANUMERIC "._-");
	return length && mark[length + strspn(mark + length, BLANKS)] == '=';
}

/*
 * Headings do not go to inih, which would cut a long one short and pass over
 * an empty section.
 */
static bool parse_line(struct parser *parser, char *line)
{
	if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		line += strlen(BYTE_ORDER_MARK);
	for (char *at = line; (at = strstr(at, NO_BREAK_SPACE));)
		memset(at, ' ', strlen(NO_BREAK_SPACE));
	line += strspn(line, BLANKS);
	if (*line == '[')
		return close_section(parser) && open_section(parser, line + 1);
	if (hides_a_condition(line))
		return parser_fail(
			parser,
			"';' after a blank starts a comment; to join conditions, leave out that blank");
	return !ini_parse_string(line, take_key, parser) ||
	       parser_fail(parser, MALFORMED);
}

static bool next_line(struct parser *parser)
{
	static const char ends[] = { '\n', '\r', CONFIG_FILE_SEPARATOR, '\0' };
	const size_t length = strcspn(parser->next, ends);
	char line[CONFIG_MAX_LINE + 1];

	parser->at.line++;
	if (length > CONFIG_MAX_LINE)
		return parser_fail(parser, "a line has at most %d bytes",
				   CONFIG_MAX_LINE);
	memcpy(line, parser->next, length);
	line[length] = '\0';
	parser->next += length;
	parser->next += *parser->next == '\r';
	parser->next += *parser->next == '\n';
	return parse_line(parser, line);
}

static bool next_file(struct parser *parser)
{
	const char *path = parser->next + 1;
	const char *end = strchr(path, CONFIG_FILE_SEPARATOR);
	char **file;

	if (*parser->next != CONFIG_FILE_SEPARATOR || *path != '/' || !end)
		return parser_fail(parser, "the text is damaged");
	file = value_append(parser, &parser->config->files);
	if (!file)
		return false;
	*file = strndup(path, (size_t)(end - path));
	if (!*file)
		return parser_fail(parser, "out of memory");
	parser->at = (struct config_place){ *file, 0 };
	parser->next = end + 1;
	while (*parser->next && *parser->next != CONFIG_FILE_SEPARATOR)
		if (!next_line(parser))
			return false;
	return close_section(parser);
}

static bool parse_text(struct parser *parser)
{
	if (!parser->config)
		return parser_fail(parser, "out of memory");
	ini_max_line = CONFIG_MAX_LINE + 3;
	ini_inline_comment_prefixes = ";#";
	sets_start(parser->config);
	while (*parser->next)
		if (!next_file(parser))
			return false;
	return sets_finish(parser);
}

struct config *config_parse(const char *text, char **error)
{
	struct parser parser = {
		.config = calloc(1, sizeof(struct config)),
		.next = text,
		.at.file = "configuration",
	};
	const bool good = parse_text(&parser);

	*error = parser.error;
	if (good)
		return parser.config;
	config_free(parser.config);
	return NULL;
}
