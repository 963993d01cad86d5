// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/key.h"

#include <ctype.h>

#include "keys/number.h"

#define NOT_AN_ADDRESS "not an address"
#define MAX_PORT 65535

static bool starts_comment(struct text text, const char *at)
{
	const bool in_url = at - text.start >= 2 && at[-1] == ':' &&
			    at[-2] != ':';

	return *at == '#' || *at == ';' ||
	       (*at == '/' && at + 1 < text.end && at[1] == '/' && !in_url);
}

struct text cut_comment(struct text *text)
{
	struct text comment = *text;

	while (comment.start < comment.end &&
	       !starts_comment(*text, comment.start))
		comment.start++;
	*text = text_trim((struct text){ text->start, comment.start });
	return comment;
}

struct text comment_body(struct text comment)
{
	do
		comment = text_trim(comment);
	while (text_take(&comment, "#") || text_take(&comment, ";") ||
	       text_take(&comment, "//") || text_take(&comment, ","));
	return comment;
}

static bool ends_token(char c)
{
	return is_blank(c) || c == ',' || c == '|';
}

struct text take_token(struct text *rest)
{
	const char *start = rest->start, *end;

	while (start < rest->end && ends_token(*start))
		start++;
	for (end = start; end < rest->end && !ends_token(*end);)
		end++;
	rest->start = end;
	return (struct text){ start, end };
}

static struct text without_quotes(struct text text)
{
	if (text_length(text) >= 2 && *text.start == text.end[-1] &&
	    (*text.start == '"' || *text.start == '\''))
		return (struct text){ text.start + 1, text.end - 1 };
	return text;
}

/* Of "scheme://user:password@host:port/path", and of parts of that. */
static struct text host_and_port(struct text token)
{
	struct text before, after;
	const bool is_url = text_split(token, "://", &before, &after);
	const char *at;

	if (is_url) {
		text_split(after, "/", &token, &after);
		text_split(token, "?", &token, &after);
	}
	at = text_find_last(token, '@');

	/* Without a port, user@host is somebody's e-mail address. */
	if (at && (is_url || text_find((struct text){ at, token.end }, ':')))
		token.start = at + 1;
	return token;
}

/* Proxy lists may go on with ":user:password". Leaves any other IPv6 alone. */
static struct text without_port(struct text token)
{
	struct text host, port, credentials;
	int64_t number;

	if (text_split(token, "]:", &host, &port))
		host.end++;
	else if (!text_split(token, ":", &host, &port) || !text_find(host, '.'))
		return token;
	text_split(port, ":", &port, &credentials);
	number = text_number(port);
	return number >= 0 && number <= MAX_PORT ? host : token;
}

static const char *parse_token(struct text token, struct range *range)
{
	token = without_quotes(token);
	if (text_find(token, ':'))
		token = without_port(host_and_port(token));
	else if (!text_find(token, '.'))
		return NOT_AN_ADDRESS;
	return range_parse(token.start, text_length(token), range);
}

static const char *parse_joined(struct text left, const char *joint,
				struct text right, struct range *range)
{
	char text[2 * RANGE_TEXT_SIZE];
	char *end = text;

	if (text_length(left) + strlen(joint) + text_length(right) >
	    sizeof(text))
		return NOT_AN_ADDRESS;
	end = mempcpy(end, left.start, text_length(left));
	end = mempcpy(end, joint, strlen(joint));
	end = mempcpy(end, right.start, text_length(right));
	return range_parse(text, end - text, range);
}

const char *key_from_ends(struct text first, struct text last,
			  struct range *range)
{
	return parse_joined(first, "-", last, range);
}

const char *key_from_extent(struct text address, struct text length_or_mask,
			    struct range *range)
{
	text_take(&length_or_mask, "/");
	return parse_joined(address, "/", length_or_mask, range);
}

/* With Unicode's hyphens and minus sign, and the dashes of Windows-1252. */
static bool take_dash(struct text *text)
{
	for (const char *const *dash =
		     WORDS("--", "-", EN_DASH, EM_DASH, "\xe2\x80\x90",
			   "\xe2\x80\x91", "\xe2\x80\x92", "\xe2\x88\x92",
			   "\x96", "\x97", "~", "..", "to ");
	     *dash; dash++)
		if (text_take(text, *dash))
			return true;
	return false;
}

/* After "A -": the range's end or what is left of it, rather than a label. */
static bool is_range_end(struct text token, struct text rest)
{
	return resembles_address(token) ||
	       (text_is_empty(text_trim(rest)) &&
		(text_is_empty(token) ||
		 text_is_digits_or(token, ".:abcdefABCDEF")) &&
		(text_is_empty(token) || is_digit(*token.start)));
}

/* Those below 255.0.0.0 are also addresses, so they have to fit exactly. */
static bool is_netmask(struct text token, struct text address)
{
	struct range alone, masked;

	if (text_starts(token, "255.") || text_starts(token, "0.0.0.") ||
	    text_starts(token, "0.0.255.") || text_starts(token, "0.255."))
		return !text_is(token, "0.0.0.0") &&
		       text_is_digits_or(token, ".");
	return text_length(token) == strlen("240.0.0.0") &&
	       text_is((struct text){ token.start + 3, token.end }, ".0.0.0") &&
	       !parse_token(address, &alone) &&
	       !key_from_extent(address, token, &masked) &&
	       alone.first[0] == masked.first[0];
}

/* The token that starts @rest, but none if a comma comes first. */
static struct text take_adjacent(struct text *rest)
{
	*rest = text_trim(*rest);
	if (!text_is_empty(*rest) && ends_token(*rest->start))
		return (struct text){ rest->start, rest->start };
	return take_token(rest);
}

/* As in "192.0.2.0 mask 255.255.255.0". */
static void skip_mask_word(struct text *rest)
{
	struct text after = *rest;

	if ((text_take(&after, "mask ") || text_take(&after, "netmask ")) &&
	    text_starts(text_trim(after), "255."))
		*rest = after;
}

/* Reads on after the lone address in @key, if its range does. */
static const char *take_extent(struct text *rest, struct text *key,
			       struct range *range)
{
	const struct text address = *key;
	struct text after = text_trim(*rest);
	const bool dash = take_dash(&after);
	const bool slash = !dash && text_take(&after, "/");
	struct text next;

	skip_mask_word(&after);
	next = take_adjacent(&after);
	if (dash  ? !is_range_end(next, after) :
	    slash ? !text_is_digits_or(next, ".") :
		    !is_netmask(next, address))
		return NULL;
	*rest = after;
	key->end = next.end;
	return dash ? key_from_ends(address, next, range) :
		      key_from_extent(address, next, range);
}

/* For "A- B": gives the dash at the end of @key back to @rest. */
static void return_dash(struct text *key, struct text *rest)
{
	for (size_t size = 1; size <= strlen(EN_DASH); size++) {
		struct text tail;

		if (text_length(*key) <= size)
			return;
		tail = (struct text){ key->end - size, key->end };
		if (take_dash(&tail) && text_is_empty(tail)) {
			key->end = rest->start = key->end - size;
			return;
		}
	}
}

const char *key_take(struct text *rest, struct text *key, struct range *range)
{
	const char *problem;

	*key = take_token(rest);
	if (!text_is_empty(*key) && !is_digit(key->end[-1]))
		return_dash(key, rest);
	problem = parse_token(*key, range);
	if (problem || text_is_empty(*rest) || !range_is_address(range) ||
	    text_find(*key, '/'))
		return problem;

	/* What follows a port is a label. */
	if (range->family == FAMILY_IPV4 && text_count(*key, ':') == 1)
		return NULL;
	return take_extent(rest, key, range);
}

const char *key_parse(struct text text, struct range *range)
{
	struct text key;
	const char *problem = key_take(&text, &key, range);

	if (!problem && !text_is_empty(text_trim(text)))
		return NOT_AN_ADDRESS;
	return problem;
}

const char *key_parse_partial(struct text text, bool dotless,
			      struct range *range)
{
	if (text_is_digits_or(text, ".") && text.end[-1] == '.')
		return parse_joined(text, "*", NO_TEXT, range);
	if (dotless && text_is_digits_or(text, ".") &&
	    text_count(text, '.') < 3)
		return parse_joined(text, ".*", NO_TEXT, range);
	return range_parse(text.start, text_length(text), range);
}

const char *key_take_partial(struct text *rest, bool dotless, struct text *key,
			     struct range *range)
{
	struct text after = *rest, whole;
	const char *problem = key_take(&after, &whole, range);

	*key = take_token(rest);
	if (whole.end <= key->end)
		return key_parse_partial(without_quotes(*key), dotless, range);
	*key = whole;
	*rest = after;
	return problem;
}

bool bounds_a_block(const struct range *first, const struct range *last)
{
	const struct span span = { span_of(first).first, span_of(last).last };
	struct range both;

	if (first->family != last->family || !range_is_address(first) ||
	    !range_is_address(last) || number_less(span.last, span.first))
		return false;
	range_set(&both, first->family, span);
	return ((span.first.low & 0xff) == 0 &&
		(span.last.low & 0xff) == 0xff) ||
	       range_prefix_length(&both) >= 0;
}

/* Dates such as 31.12.2026, times and MAC addresses do not. */
bool resembles_address(struct text token)
{
	const size_t dots = text_count(token, '.');
	const size_t colons = text_count(token, ':');
	struct text before, after;

	if (colons >= 2 && text_is_digits_or(token, "abcdefABCDEF:./-[]%"))
		return text_split(token, "::", &before, &after) || colons > 5 ||
		       (text_split(token, ":", &before, &after) &&
			text_length(before) == 4);
	if (!text_is_digits_or(token, "./-*:") || !is_digit(*token.start))
		return false;
	if (dots != 2)
		return dots > 2 || token.end[-1] == '.';
	text_split(token, ".", &before, &after);
	return text_length(before) < 4 &&
	       token.end - text_find_last(token, '.') <= 4;
}

bool resembles_domain(struct text token)
{
	struct text host, path;
	const char *dot;

	text_split(host_and_port(without_quotes(token)), "/", &host, &path);
	text_split(host, ":", &host, &path);
	dot = text_find_last(host, '.');
	if (!dot || host.end - dot < 3 || !is_letter(dot[1]) ||
	    !is_letter(dot[2]))
		return false;
	for (const char *at = host.start; at < host.end; at++)
		if (!isalnum((unsigned char)*at) && !strchr(".-_*^", *at))
			return false;
	return true;
}

bool resembles_as_number(struct text token)
{
	token = without_quotes(token);
	if (!text_take(&token, "ASN"))
		text_take(&token, "AS");
	return text_is_number(token) && text_length(token) <= 10;
}
