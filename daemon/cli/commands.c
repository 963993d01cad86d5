// SPDX-License-Identifier: GPL-2.0
/* The two tables behind dispatch, option parsing and --help. */
#include "cli/cli.h"

#define ANY SIZE_MAX
#define READS_LISTS (TAKES(NAMES) | TAKES(COLUMN) | TAKES(ONLY))
#define READS_KEYS (READS_LISTS | TAKES(SET) | TAKES(FILE))
#define CHANGES_BANS \
	(READS_KEYS | TAKES(OWNER) | TAKES(SKIP_LOCAL) | TAKES(IPV6_PREFIX))

const struct option_spec option_specs[OPTIONS] = {
	[OPTION_FOR] = { "for", "TIME",
			 "how long: 90s, 10m, 1h, 30d, 1y or forever" },
	[OPTION_SINCE] = { "since", "EPOCH",
			   "count --for from this Unix time" },
	[OPTION_OWNER] = { "owner", "OWNER", "whose bans" },
	[OPTION_REASON] = { "reason", "TEXT", "a note for `why` and `show`" },
	[OPTION_ALL] = { "all", NULL, "everybody's bans" },
	[OPTION_BANS] = { "bans", NULL, "bans only, no lists" },
	[OPTION_SET] = { "set", "SET", "this set" },
	[OPTION_NAMES] = { "names", NULL, "the keys are names, not addresses" },
	[OPTION_FILE] = { "file", "FILE",
			  "read keys from a list; - is standard input" },
	[OPTION_COLUMN] = { "column", "COLUMN",
			    "the column or JSON field that holds the keys" },
	[OPTION_ONLY] = { "only", "FIELD=VALUES", "keep just those records" },
	[OPTION_SKIP_LOCAL] = { "skip-local", NULL,
				"pass over private and this host's addresses" },
	[OPTION_IPV6_PREFIX] = { "ipv6-prefix", "BITS",
				 "widen IPv6 addresses, for example to 64" },
	[OPTION_DRY_RUN] = { "dry-run", NULL,
			     "show what would change, and change nothing" },
	[OPTION_TRY] = { "try", "TIME",
			 "undo it after this long, unless confirmed" },
	[OPTION_FORCE] = { "force", NULL,
			   "go ahead although a safeguard refuses" },
	[OPTION_COUNT] = { "count", "N", "stop after this many" },
	[OPTION_DOWNLOAD] = { "download", NULL,
			      "fetch and read the lists that are URLs, too" },
	[OPTION_CONFIG] = { "config", "FILE", "the daemon's configuration" },
	[OPTION_STATE] = { "state", "DIR", "the daemon's state directory" },
	[OPTION_ENTRIES] = { "entries", "N", "how many keys: 5000, 200k, 50M" },
	[OPTION_RATE] = { "rate", "P", "of false positives: 0.1% or 0.001" },
	[OPTION_JSON] = { "json", NULL, "print JSON" },
	[OPTION_SOCKET] = { "socket", "PATH", "the daemon's control socket" },
	[OPTION_HELP] = { "help", NULL, "print this" },
	[OPTION_VERSION] = { "version", NULL, "print the version" },
};

const struct command commands[] = {
	{ "add", command_add, "KEY...", ANY,
	  CHANGES_BANS | TAKES(FOR) | TAKES(SINCE) | TAKES(REASON) |
		  TAKES(FORCE),
	  "ban addresses, prefixes, ranges or names",
	  "add --for 1h --reason 'port scan' 203.0.113.7\n"
	  "add --set allow 198.51.100.0/24\n"
	  "add --names oracle\n"
	  "add --owner honeypot --for 30d --file caught.txt\n" },
	{ "remove", command_remove, "KEY...", ANY, CHANGES_BANS | TAKES(FORCE),
	  "lift bans on these keys",
	  "remove 203.0.113.7\n"
	  "remove --owner honeypot 203.0.113.7\n" },
	{ "flush", command_flush, "", 0,
	  TAKES(OWNER) | TAKES(ALL) | TAKES(SET) | TAKES(FORCE),
	  "lift all bans of one owner, or everybody's",
	  "flush --owner honeypot\n"
	  "flush --all --set users\n" },
	{ "query", command_query, "KEY...", ANY, READS_KEYS,
	  "say of each key whether it is listed",
	  "query 203.0.113.7 2001:db8::1\n"
	  "query --set taken alice\n"
	  "query --file visitors.txt\n" },
	{ "why", command_why, "KEY", 1, TAKES(SET) | TAKES(NAMES),
	  "show every list and ban that holds a key, and the verdict",
	  "why 203.0.113.7\n"
	  "why --names oracle\n" },
	{ "status", command_status, "", 0, 0,
	  "show sets, lists, counters and health",
	  "status\n"
	  "status --json\n" },
	{ "show", command_show, "[SET]", 1,
	  TAKES(SET) | TAKES(BANS) | TAKES(OWNER), "print entries and bans",
	  "show allow\n"
	  "show --bans\n"
	  "show --owner honeypot\n" },
	{ "watch", command_watch, "", 0, TAKES(SET) | TAKES(COUNT),
	  "print packets as they are dropped",
	  "watch\n"
	  "watch --set block --count 10 --json\n" },
	{ "metrics", command_metrics, "", 0, 0, "print metrics for Prometheus",
	  "metrics\n" },
	{ "reload", command_reload, "", 0,
	  TAKES(DRY_RUN) | TAKES(TRY) | TAKES(FORCE),
	  "read the configuration and the lists again",
	  "reload --dry-run\n"
	  "reload --try 60s\n" },
	{ "confirm", command_confirm, "", 0, 0,
	  "keep what `reload --try` loaded", "confirm\n" },
	{ "update", command_update, "[LIST]", 1, TAKES(FORCE),
	  "download lists now",
	  "update\n"
	  "update spamhaus --force\n" },
	{ "pause", command_pause, "", 0, TAKES(FOR), "stop enforcing",
	  "pause --for 10m\n" },
	{ "resume", command_resume, "", 0, 0, "enforce again", "resume\n" },
	{ "check", command_check, "[CONFIG]", 1,
	  TAKES(DOWNLOAD) | TAKES(CONFIG),
	  "report what a configuration would load",
	  "check\n"
	  "check --download new.conf\n" },
	{ "merge", command_merge, "FILE...", ANY, READS_LISTS,
	  "print all that the files list, as the fewest prefixes",
	  "merge drop.txt firehol_level1.netset ipfilter.dat.gz\n"
	  "merge --only service=EC2 ip-ranges.json\n"
	  "merge --names logins.csv\n" },
	{ "export", command_export, "", 0, TAKES(CONFIG) | TAKES(STATE),
	  "print the stored address sets as an nft ruleset",
	  "export | nft -f -\n" },
	{ "size", command_size, "", 0, TAKES(ENTRIES) | TAKES(RATE),
	  "work out the memory of a bloom set",
	  "size --entries 50M --rate 0.1%\n" },
	{ 0 },
};
