/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keys as lists spell them, which is more loosely than range_parse() allows.
 * Functions that parse return NULL, or what is wrong.
 */
#ifndef LISTS_FORMATS_KEY_H
#define LISTS_FORMATS_KEY_H

#include "keys/range.h"
#include "keys/text.h"

/* Cuts a "#", ";" or "//" comment off @text, and returns it with its mark. */
struct text cut_comment(struct text *text);
struct text comment_body(struct text comment);

/* Takes what stands before the next blank, comma or bar. */
struct text take_token(struct text *rest);

/*
 * Takes the key that starts @rest: one token, which may have quotes, a port or
 * a URL around it, or several, as in "A - B" and "A NETMASK". @key is what was
 * taken, valid or not.
 */
const char *key_take(struct text *rest, struct text *key, struct range *range);

/* All of @text must be one key. */
const char *key_parse(struct text text, struct range *range);

/* A key that stands in two places: its ends, or its start and its extent. */
const char *key_from_ends(struct text first, struct text last,
			  struct range *range);
const char *key_from_extent(struct text address, struct text length_or_mask,
			    struct range *range);

/* As key_parse(), and "192.0.2." is a prefix; with @dotless, "192.0.2" too. */
const char *key_parse_partial(struct text text, bool dotless,
			      struct range *range);

/* Takes such a key, or one that has blanks in it, as key_take() does. */
const char *key_take_partial(struct text *rest, bool dotless, struct text *key,
			     struct range *range);

/* Two addresses this close are taken for a range on weaker evidence. */
#define SMALL_RANGE 256

/* Whether two addresses bound a block, as few pairs do by chance. */
bool bounds_a_block(const struct range *first, const struct range *last);

/* Whether text that is no key was probably meant as one, or as something else. */
bool resembles_address(struct text token);
bool resembles_domain(struct text token);
bool resembles_as_number(struct text token);

#endif
