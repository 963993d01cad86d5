// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/titles.h"

#include <ctype.h>

static bool starts_word(const char *at)
{
	return isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
}

/* Words end at anything but a letter, and where camelCase has a hump. */
static struct text take_title_word(struct text *rest)
{
	struct text word;

	while (rest->start < rest->end && !is_letter(*rest->start))
		rest->start++;
	word.start = rest->start;
	while (rest->start < rest->end && is_letter(*rest->start) &&
	       (rest->start == word.start || !starts_word(rest->start)))
		rest->start++;
	word.end = rest->start;
	return word;
}

static bool has_word(struct text title, const char *const words[])
{
	while (!text_is_empty(title))
		if (text_is_one_of(take_title_word(&title), words))
			return true;
	return false;
}

/* "first_login_ip" and "last_login_ip" have nothing between them. */
static bool is_event_title(struct text title)
{
	return has_word(title,
			WORDS("seen", "hop", "login", "logon", "sign", "signin",
			      "known", "used", "access", "visit", "session"));
}

bool is_start_title(struct text title)
{
	return has_word(title, WORDS("start", "first", "begin", "low", "min",
				     "startip", "ipstart", "firstip")) &&
	       !is_event_title(title);
}

bool is_end_title(struct text title)
{
	return has_word(title, WORDS("end", "last", "stop", "high", "max",
				     "endip", "ipend", "lastip")) &&
	       !is_event_title(title);
}

bool are_from_and_to(struct text left, struct text right)
{
	return has_word(left, WORDS("from")) && has_word(right, WORDS("to"));
}

bool is_party_title(struct text title)
{
	return is_event_title(title) ||
	       has_word(title,
			WORDS("src", "dst", "srcip", "dstip", "source",
			      "destination", "dest", "client", "server",
			      "attacker", "victim", "target", "gateway"));
}

bool is_exception_title(struct text title)
{
	return has_word(title,
			WORDS("allow", "allowed", "allowlist", "whitelist",
			      "except", "exceptions", "exclude", "excluded",
			      "ignore", "trusted"));
}

bool is_extent_title(struct text title)
{
	return has_word(title,
			WORDS("netmask", "mask", "subnetmask", "masklen",
			      "prefix", "prefixlen", "prefixlength", "cidr")) ||
	       text_is_one_of(title, WORDS("bits", "len"));
}

bool is_address_header(struct text line)
{
	return !text_find(line, ':') && !text_find(line, '.') &&
	       ((is_start_title(line) && is_end_title(line)) ||
		has_word(line, WORDS("ip", "ips", "ipv", "ipaddress", "addr",
				     "address", "addresses", "cidr", "network",
				     "subnet", "prefix", "range", "host")));
}

bool is_label_title(struct text title)
{
	return has_word(title,
			WORDS("label", "title", "comment", "comments", "note",
			      "notes", "remark", "description", "desc",
			      "reason", "message", "msg", "error", "detail",
			      "version", "reporter", "url", "uri", "link",
			      "href", "reference", "references")) &&
	       !is_address_header(title);
}

bool is_verdict_title(struct text title)
{
	return has_word(title,
			WORDS("action", "verdict", "decision", "disposition",
			      "policy", "rule", "status", "result", "rating",
			      "reputation", "class", "classification",
			      "category", "type", "label", "list"));
}

bool is_free_word_title(struct text title)
{
	return is_login_title(title) ||
	       has_word(title, WORDS("password", "passwd", "pass", "nickname",
				     "nick", "host", "hostname", "contact"));
}

bool is_login_title(struct text title)
{
	return has_word(title, WORDS("username", "login", "user", "account",
				     "name", "email"));
}

bool is_username_title(struct text title)
{
	return text_is_one_of(title, WORDS("username", "login"));
}

bool is_weak_names_title(struct text title)
{
	return text_is_one_of(title, WORDS("user", "users", "password", "rank",
					   "tries", "id", "date"));
}

bool is_names_title(struct text title)
{
	return has_word(title,
			WORDS("username", "usernames", "name", "names", "login",
			      "logins", "account", "count", "attempts", "hits",
			      "total", "reason", "comment", "email")) ||
	       text_is(title, "User Name");
}
