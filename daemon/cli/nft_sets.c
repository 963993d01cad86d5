// SPDX-License-Identifier: GPL-2.0
/* Entries and bans as nft sets. */
#include <stdlib.h>

#include "cli/entries.h"
#include "cli/nft.h"
#include "cli/output.h"

#define DAY 86400U

struct export
{
	json_t *acting; /* sets; NULL until the head is printed */
	const char *name;
	struct nft_contents contents;
	struct buffer bans; /* struct bloomgate_key[] */
	bool is_open; /* an nft set is taking elements */
};

static void close_set(struct export *export)
{
	if (export->is_open)
		puts("\t\t}\n\t}\n");
	export->is_open = false;
}

static void open_set(struct export *export, const char *kind, int version,
		     const char *flags)
{
	close_set(export);
	printf("\tset %s_%s {\n\t\ttype ipv%d_addr\n\t\tflags %s\n\t\telements = {\n",
	       kind, export->name, version, flags);
	export->is_open = true;
}

static void start_set(json_t *set, void *context)
{
	struct export *export = context;

	if (!export->acting) {
		export->acting = must_have(json_array());
		nft_print_head();
	}
	export->name = text_at(set, "name");
	export->contents = (struct nft_contents){ 0 };
	export->bans.size = 0;
}

static void take_range(const struct range *range, uint32_t label, void *context)
{
	const bool ipv6 = range->family == FAMILY_IPV6;
	struct export *export = context;
	char text[RANGE_TEXT_SIZE];

	(void)label;
	if (!export->contents.listed[ipv6])
		open_set(export, ipv6 ? "list6" : "list4", nft_version(ipv6),
			 "interval");
	export->contents.listed[ipv6] = true;
	range_format(range, text);
	printf("\t\t\t%s,\n", text);
}

static void take_ban(const struct protocol_ban *ban, void *context)
{
	struct export *export = context;

	if (ban->key.type != BLOOMGATE_KEY_NAME &&
	    ban->key.length < NFT_BAN_LENGTHS)
		must(buffer_append(&export->bans, &ban->key, sizeof(ban->key)));
}

static int compare_prefixes(const struct bloomgate_key *a,
			    const struct bloomgate_key *b)
{
	if (a->type != b->type)
		return a->type - b->type;
	if (a->length != b->length)
		return a->length - b->length;
	return memcmp(a->addr, b->addr, sizeof(a->addr));
}

/* Of equal prefixes the longest ban comes first; 0, for ever, wraps around. */
static int compare_bans(const void *left, const void *right)
{
	const struct bloomgate_key *a = left, *b = right;
	const uint32_t a_ends = a->seconds - 1, b_ends = b->seconds - 1;

	return compare_prefixes(a, b) ?: (a_ends < b_ends) - (a_ends > b_ends);
}

static void print_ban(struct export *export, const struct bloomgate_key *ban)
{
	const bool ipv6 = ban->type == BLOOMGATE_KEY_IPV6;
	char text[ESCAPED_MAX];

	if (!export->contents.banned[ipv6][ban->length]) {
		snprintf(text, sizeof(text), "ban%d_%u", nft_version(ipv6),
			 ban->length);
		open_set(export, text, nft_version(ipv6), "interval, timeout");
		export->contents.banned[ipv6][ban->length] = true;
	}
	printf("\t\t\t%s", key_format(text, ban));
	if (ban->seconds)
		printf(" timeout %ud%us", ban->seconds / DAY,
		       ban->seconds % DAY);
	puts(",");
}

/* Bans may overlap, and elements may not: each length gets a set of its own. */
static void print_bans(struct export *export)
{
	const size_t count = export->bans.size / sizeof(struct bloomgate_key);
	struct bloomgate_key *bans = export->bans.data;

	if (count)
		qsort(bans, count, sizeof(*bans), compare_bans);
	for (size_t i = 0; i < count; i++)
		if (!i || compare_prefixes(&bans[i - 1], &bans[i]))
			print_ban(export, &bans[i]);
}

static void end_set(json_t *set, void *context)
{
	struct export *export = context;

	print_bans(export);
	close_set(export);
	if (nft_print_chains(set, &export->contents))
		json_array_append(export->acting, set);
}

void print_nft_ruleset(FILE *answers)
{
	static const struct entry_visitor visitor = {
		.start_set = start_set,
		.range = take_range,
		.ban = take_ban,
		.end_set = end_set,
	};
	struct export export = { 0 };

	visit_entries(answers, &visitor, &export);
	nft_print_tail(export.acting);
	json_decref(export.acting);
	buffer_free(&export.bans);
}
