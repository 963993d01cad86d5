/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this directory share. A false result has set the error. */
#ifndef BLOOMGATE_CONFIG_PARSER_H
#define BLOOMGATE_CONFIG_PARSER_H

#include "config/config.h"

/* A gathered text is, for each file: this byte, its path, this byte, itself. */
#define CONFIG_FILE_SEPARATOR '\034'
#define CONFIG_MAX_TEXT (4 << 20)
#define CONFIG_MAX_LINE 16384
#define CONFIG_MAX_KEYS 16 /* that a kind of section has */

struct parser {
	struct config *config;
	const char *next; /* the rest of the text */
	struct config_place at;
	const struct section *section;
	const struct section_key *key;
	unsigned int key_lines[CONFIG_MAX_KEYS]; /* 0 until the key is given */
	struct config_list *list; /* of the open section */
	struct config_set *set; /* likewise */
	struct config_place first_uses[BLOOMGATE_MAX_SETS];
	bool failed;
	char *error;
};

struct section_key {
	const char *name;
	bool (*parse)(struct parser *parser, const char *value);
	bool repeats;
};

struct section {
	const char *kind;
	size_t name_size; /* 0 if it takes no name */
	/* Returns where the section's place is kept. */
	struct config_place *(*open)(struct parser *parser, const char *name);
	bool (*close)(struct parser *parser); /* may be NULL */
	struct section_key keys[CONFIG_MAX_KEYS];
};

extern const struct section config_list_section, config_set_section,
	config_daemon_section, config_crowdsec_section;

bool parser_fail_at(struct parser *parser, struct config_place place,
		    const char *format, ...)
	__attribute__((format(printf, 3, 4)));
#define parser_fail(parser, ...) \
	parser_fail_at(parser, (parser)->at, __VA_ARGS__)
/* Where the open section gave @key; the line is 0 if it did not. */
struct config_place parser_key_place(const struct parser *parser,
				     const char *key);
bool parser_check_name(struct parser *parser, const struct section *section,
		       const char *name);

/* Values of the key being parsed. @reason is what a units parser returned. */
bool value_check(struct parser *parser, const char *value, const char *reason);
/* Returns a position in @words, which ends in NULL, or -1. */
int value_choice(struct parser *parser, const char *value,
		 const char *const *words);
bool value_flag(struct parser *parser, const char *value, bool *flag);
bool value_duration(struct parser *parser, const char *value,
		    uint32_t *seconds);
bool value_string(struct parser *parser, const char *value, char **string);
bool value_path(struct parser *parser, const char *value, char **path);
bool value_url(struct parser *parser, const char *value, char **url);
/* Adds an empty item, and returns it to be filled in. */
char **value_append(struct parser *parser, struct config_strings *strings);
/* Calls @parse for each word, between blanks or commas. */
bool value_words(struct parser *parser, const char *value,
		 bool (*parse)(struct parser *parser, const char *word));

/* A set may be used before it is defined; sets_finish() sees that it was. */
void sets_start(struct config *config);
struct config_set *sets_use(struct parser *parser, const char *name);
bool sets_finish(struct parser *parser);

bool scope_add_interfaces(struct parser *parser, const char *value);
bool scope_add_ports(struct parser *parser, const char *value);

#endif
