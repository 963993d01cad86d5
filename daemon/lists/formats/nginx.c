// SPDX-License-Identifier: GPL-2.0
/* nginx: "deny ADDRESS;" and "allow ADDRESS;", among any other directives. */
#include "lists/formats/format.h"
#include "lists/formats/key.h"

struct statement {
	struct text directive;
	struct text argument;
	bool ended; /* by its semicolon or a brace */
};

static struct statement take_statement(struct text *code)
{
	struct text text = { code->start, code->start };
	struct statement statement;

	while (text.end < code->end && *text.end != ';' && *text.end != '{' &&
	       *text.end != '}')
		text.end++;
	statement.ended = text.end < code->end;
	code->start = text.end + statement.ended;
	statement.directive = text_take_word(&text);
	statement.argument = text_trim(text);
	return statement;
}

static bool is_rule(const struct statement *statement)
{
	return text_is_one_of(statement->directive, WORDS("deny", "allow"));
}

static bool is_everybody(struct text argument)
{
	return text_is_one_of(argument, WORDS("all", "unix:"));
}

static bool nginx_claims(struct text line)
{
	struct text comment;

	text_split(line, "#", &line, &comment);
	while (!text_is_empty(line)) {
		const struct statement statement = take_statement(&line);

		if (is_rule(&statement) &&
		    (is_everybody(statement.argument) ||
		     resembles_address(statement.argument)))
			return true;
	}
	return false;
}

static void read_rule(struct scan *scan, const struct statement *rule,
		      bool needs_semicolon, struct text comment)
{
	struct range range;
	const char *problem = key_parse(rule->argument, &range);

	if (is_everybody(rule->argument))
		scan_skip(scan);
	else if (problem)
		scan_reject(scan, problem, rule->argument);
	else if (needs_semicolon && !rule->ended)
		scan_reject(scan, "no ';', as if cut off", rule->argument);
	else
		scan_entry(scan,
			   text_is(rule->directive, "deny") ? ENTRY_DENIED :
							      ENTRY_ALLOWED,
			   &range, comment);
}

static const char *nginx_read(struct scan *scan, const struct sample *sample)
{
	bool semicolons = false;
	struct text line, comment;

	(void)sample;
	while (scan_line(scan, &line)) {
		text_split(line, "#", &line, &comment);
		while (!text_is_empty(line)) {
			const struct statement statement =
				take_statement(&line);

			if (is_rule(&statement))
				read_rule(scan, &statement, semicolons,
					  comment);
			else if (resembles_address(statement.directive))
				scan_reject(scan, "neither 'deny' nor 'allow'",
					    statement.directive);
			semicolons |= statement.ended;
		}
	}
	return "nginx";
}

const struct format format_nginx = {
	.claims = nginx_claims,
	.read = nginx_read,
	.evidence = EVIDENCE_OUTNUMBERS_KEYS,
	.has_exceptions = true,
};
