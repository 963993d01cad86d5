// SPDX-License-Identifier: GPL-2.0
/* The sets' policies as nft chains, in the order that the packet hook has. */
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/nft.h"
#include "cli/output.h"

struct way {
	const char *direction;
	const char *address;
	const char *interface;
	const char *drop;
};

static const struct way in = { "in", "saddr", "iifname", "drop" };
/* A connection from this host is to fail at once. */
static const struct way out = { "out", "daddr", "oifname", "reject" };

/* A rule on replies would turn tracking on, which is not ours to do. */
static bool host_tracks_connections(void)
{
	return !access("/proc/sys/net/netfilter/nf_conntrack_max", F_OK);
}

void nft_print_head(void)
{
	printf("#!/usr/sbin/nft -f\n"
	       "# From `bloomgate export`, on a host %s connection tracking.\n"
	       "table inet bloomgate\n"
	       "delete table inet bloomgate\n"
	       "table inet bloomgate {\n",
	       host_tracks_connections() ? "with" : "without");
}

static bool goes(const json_t *set, const struct way *way)
{
	return word_is(set, "direction", "both") ||
	       word_is(set, "direction", way->direction);
}

static void print_action(const json_t *set, const struct way *way)
{
	fputs("counter ", stdout);
	if (word_is(set, "action", "mark"))
		printf("meta mark set 0x%" PRIx64 " ", count_at(set, "mark"));
	if (word_is(set, "action", "drop"))
		puts(way->drop);
	else
		puts(word_is(set, "action", "allow") ? "accept" : "return");
}

/* A negative @length stands for the lists. */
static void print_lookup(const json_t *set, const struct way *way, int ipv6,
			 int length)
{
	printf("\t\t%s %s ", ipv6 ? "ip6" : "ip", way->address);
	if (length < 0)
		printf("@list%d_%s ", nft_version(ipv6), text_at(set, "name"));
	else
		printf("@ban%d_%d_%s ", nft_version(ipv6), length,
		       text_at(set, "name"));
	if (word_is(set, "match", "unlisted"))
		puts("return");
	else
		print_action(set, way);
}

static void print_chain(const json_t *set, const struct way *way,
			const struct nft_contents *contents)
{
	printf("\tchain %s_%s {\n", way->direction, text_at(set, "name"));
	for (int ipv6 = 0; ipv6 < 2; ipv6++)
		for (int length = 0; length < NFT_BAN_LENGTHS; length++)
			if (contents->banned[ipv6][length])
				print_lookup(set, way, ipv6, length);
	if (word_is(set, "replies", "pass") &&
	    !word_is(set, "action", "allow") && host_tracks_connections())
		puts("\t\tct direction reply return");
	for (int ipv6 = 0; ipv6 < 2; ipv6++)
		if (contents->listed[ipv6])
			print_lookup(set, way, ipv6, -1);
	if (word_is(set, "match", "unlisted")) {
		fputs("\t\t", stdout);
		print_action(set, way);
	}
	puts("\t}\n");
}

bool nft_print_chains(const json_t *set, const struct nft_contents *contents)
{
	const bool bloom = word_is(set, "mode", "bloom");

	if (word_is(set, "type", "name") || word_is(set, "action", "none"))
		return false;
	if (bloom ||
	    (word_is(set, "match", "unlisted") && flag_at(set, "incomplete"))) {
		say("set '%s' is left out: %s", text_at(set, "name"),
		    bloom ? "a bloom set stores no keys" :
			    "it is incomplete, and would shut out too much");
		return false;
	}
	if (goes(set, &in))
		print_chain(set, &in, contents);
	if (goes(set, &out))
		print_chain(set, &out, contents);
	return true;
}

static void print_jump(const json_t *set, const struct way *way,
		       const char *interface, const json_t *ports)
{
	fputs("\t\t", stdout);
	if (interface && strcmp(interface, "*"))
		printf("%s \"%s\" ", way->interface, interface);
	if (count_at(ports, "protocol"))
		printf("meta l4proto %" PRIu64 " ",
		       count_at(ports, "protocol"));
	else if (ports)
		fputs("meta l4proto { 6, 17, 33, 132, 136 } ", stdout);
	if (ports)
		printf("th dport %" PRIu64, count_at(ports, "first"));
	if (count_at(ports, "last") != count_at(ports, "first"))
		printf("-%" PRIu64, count_at(ports, "last"));
	printf("%sjump %s_%s\n", ports ? " " : "", way->direction,
	       text_at(set, "name"));
}

static void print_jumps(const json_t *set, const struct way *way)
{
	const json_t *interfaces = json_object_get(set, "interfaces");
	const json_t *ports = json_object_get(set, "ports");

	for (size_t i = 0; i < MAX(json_array_size(interfaces), 1); i++)
		for (size_t j = 0; j < MAX(json_array_size(ports), 1); j++)
			print_jump(set, way,
				   json_string_value(
					   json_array_get(interfaces, i)),
				   json_array_get(ports, j));
}

static void print_way(const json_t *sets, const struct way *way)
{
	static const char *const order[] = { "allow", "count", "mark", "drop",
					     NULL };
	const json_t *set;
	size_t i;

	printf("\tchain %sbound {\n"
	       "\t\t%s \"lo\" accept\n"
	       "\t\tip daddr 255.255.255.255 udp sport 67-68 udp dport 67-68 accept\n"
	       "\t\tip6 saddr fe80::/10 udp sport 546-547 udp dport 546-547 accept\n"
	       "\t\tip6 saddr { ::, fe80::/10 } icmpv6 type { 130-132, 143 } accept\n"
	       "\t\tip6 hoplimit 255 icmpv6 type 133-137 accept\n",
	       way->direction, way->interface);
	for (const char *const *action = order; *action; action++)
		json_array_foreach(sets, i, set)
			if (word_is(set, "action", *action) && goes(set, way))
				print_jumps(set, way);
	puts("\t}\n");
}

/* After connection tracking, and before DNAT. */
static void print_hook(const char *hook, const struct way *way)
{
	printf("\tchain %s {\n"
	       "\t\ttype filter hook %s priority -190; policy accept;\n"
	       "\t\tjump %sbound\n"
	       "\t}\n",
	       hook, hook, way->direction);
}

void nft_print_tail(const json_t *sets)
{
	print_way(sets, &in);
	print_way(sets, &out);
	print_hook("prerouting", &in);
	print_hook("forward", &out);
	print_hook("output", &out);
	puts("}");
}
