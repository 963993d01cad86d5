// SPDX-License-Identifier: GPL-2.0
#include "lists/formats/verdict.h"

#include "lists/formats/titles.h"

enum verdict {
	VERDICT_FOE = -1,
	VERDICT_NONE,
	VERDICT_FRIEND,
};

static enum verdict verdict_of(const struct scan *scan, struct text word,
			       enum standing standing)
{
	if (text_is_one_of(word, WORDS("allow", "allowlist", "allowlisted",
				       "whitelist", "whitelisted", "accept",
				       "permit", "unban", "unblock")))
		return VERDICT_FRIEND;
	if (text_is_one_of(word, WORDS("deny", "denylist", "block", "blocklist",
				       "blacklist", "blacklisted", "drop",
				       "reject", "ban")))
		return VERDICT_FOE;
	if (standing == STANDS_IN_PHRASE)
		return VERDICT_NONE;

	if (text_is_one_of(word, WORDS("allowed", "accepted", "permitted",
				       "trusted", "benign", "unbanned",
				       "unblocked", "exempt", "excluded")))
		return VERDICT_FRIEND;
	if (text_is_one_of(word,
			   WORDS("denied", "blocked", "banned", "malicious")))
		return VERDICT_FOE;

	/* Beside a name, these are more likely its password. */
	if (standing == STANDS_ALONE && !scan->request->names &&
	    text_is_one_of(word, WORDS("ok", "pass", "good", "safe", "clean")))
		return VERDICT_FRIEND;
	return VERDICT_NONE;
}

/* As in "isWhitelisted": true. What is not trusted need not be a foe. */
static enum verdict verdict_of_flag(const struct scan *scan, struct text title,
				    struct text value)
{
	const bool yes = text_is_one_of(value, WORDS("true", "yes"));
	enum verdict verdict;

	if (!yes && !text_is_one_of(value, WORDS("false", "no")))
		return VERDICT_NONE;
	if (!text_take(&title, "is_"))
		text_take(&title, "is");
	verdict = verdict_of(scan, title, STANDS_ALONE);
	if (yes)
		return verdict;
	return verdict == VERDICT_FOE || scan->request->allowing ? -verdict :
								   VERDICT_NONE;
}

static enum verdict verdict_of_field(const struct scan *scan, struct text title,
				     struct text value, enum standing standing)
{
	const enum verdict verdict = verdict_of(scan, value, STANDS_ALONE);

	if (!verdict)
		return verdict_of_flag(scan, title, value);
	if (text_is_empty(title))
		return verdict_of(scan, value, standing);
	if (is_verdict_title(title))
		return verdict;
	return is_free_word_title(title) ?
		       VERDICT_NONE :
		       verdict_of(scan, value, STANDS_IN_CELL);
}

bool verdict_opposes(const struct scan *scan, unsigned int conditions,
		     struct text title, struct text value,
		     enum standing standing)
{
	const enum verdict opposite = scan->request->allowing ? VERDICT_FOE :
								VERDICT_FRIEND;

	if (text_is_empty(value) || !is_letter(*value.start))
		return false;
	return verdict_of_field(scan, title, value, standing) == opposite &&
	       !only_met(&scan->only, conditions, value);
}

const char *verdict_cause(const struct scan *scan)
{
	return scan->request->allowing ?
		       "marked as blocked; pick records with --only or 'only ='" :
		       "marked as allowed; pick records with --only or 'only ='";
}
