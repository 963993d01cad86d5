/* SPDX-License-Identifier: GPL-2.0 */
/* What the title of a column, or the name of a JSON field, says about it. */
#ifndef LISTS_FORMATS_TITLES_H
#define LISTS_FORMATS_TITLES_H

#include "keys/text.h"

bool is_start_title(struct text title);
bool is_end_title(struct text title);
/* No proof of a range: they head a sender and a receiver too. */
bool are_from_and_to(struct text left, struct text right);
bool is_party_title(struct text title); /* such as "src": no end of a range */
bool is_exception_title(struct text title);
bool is_extent_title(struct text title); /* a prefix length or a netmask */
bool is_label_title(struct text title); /* such as "comment" or "url" */
bool is_verdict_title(struct text title); /* such as "action" or "status" */
bool is_free_word_title(struct text title); /* a stranger chose its values */

/* Whether a line is nothing but titles, one of them for addresses. */
bool is_address_header(struct text line);

bool is_login_title(struct text title);
bool is_username_title(struct text title); /* beyond doubt */

/* Whether a title could head a table of names. */
bool is_names_title(struct text title);
/* As that, but as likely to be somebody's login or password. */
bool is_weak_names_title(struct text title);

#endif
