/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the benchmark's program share. Any failure ends it. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "keys/keys.h"
#include "tests/bench/probe/probe.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define die(...) (error(0, 0, __VA_ARGS__), exit(2))
/* For calls that give -1 and errno, or a negated errno. */
#define must(call) succeeded(call, #call)

/* main.c */
long succeeded(long result, const char *call);
void *allocate(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) void shell(const char *format, ...);
double seconds_now(void);
/* The number after @field in a file of /proc, or 0. */
long proc_number(const char *path, const char *field);
/* One figure of the results file. Of several alike, the lowest counts. */
void record(const char *row, const char *contender, double value);

/* The commands; main.c describes them. */
void generate(char **arguments);
void keep_public(char **arguments);
void measure_packets(char **arguments);
void measure_host(char **arguments);
void measure_memory(char **arguments);
void measure_maybe(char **arguments);
void measure_hold(char **arguments);
void measure_calls(char **arguments);
void time_command(char **arguments);
void time_restore(char **arguments);
void weigh_command(char **arguments);
void print_nft(char **arguments);
void print_ipset(char **arguments);

/* list.c. A list is merged keys of one family. */
typedef void range_fn(const struct range *range, void *context);

void list_read(const char *path, struct keys *list);
enum family list_family(const struct keys *list);
/* Whether it is best held as single addresses, in a hash table. */
bool list_is_hosts(const struct keys *list);
/* The fewest prefixes or, with @hosts, every address. Returns how many. */
size_t list_each(const struct keys *list, bool hosts, range_fn *each,
		 void *context);
/* The same with ranges in place of prefixes. */
void list_each_range(const struct keys *list, bool hosts, range_fn *each,
		     void *context);
/* A range_fn whose context is the text that goes before each entry. */
void print_entry(const struct range *entry, void *before);
const struct keys *local_ranges(void);

/* random.c. Every run draws the same. */
uint64_t random_below(uint64_t limit);
/* A prefix around a random address of @range, or of a random entry. */
struct range random_within(const struct range *range, unsigned int length);
struct range random_listed(const struct keys *list, unsigned int length);
/* IPv4: anywhere public. IPv6: below the first 24 bits of a random entry. */
struct range random_public(const struct keys *list, unsigned int length);
struct range random_public4(unsigned int length);
/* Half are single addresses; the rest /16 to /31, or /40 to /64. */
unsigned int random_length(enum family family);

/* stream.c */
#define STREAM_LENGTH 500000

struct stream {
	enum family family;
	uint8_t *addresses; /* in network order; NULL if there are none */
	uint8_t *listed; /* the right verdicts */
};

struct stream stream_unlisted(const struct keys *list);
struct stream stream_listed(const struct keys *list);
/* Unlisted, in a /24 or /64 with a listed address. */
struct stream stream_near(const struct keys *list);
/* The ends of the entries of @sample and their neighbours, judged by @list. */
struct stream stream_edges(const struct keys *list, const struct keys *sample);
void stream_free(struct stream *stream);

/* race.c */
struct contender {
	const char *name;
	enum probe_path path;
	int net; /* its namespace */
	int map, allow_map;
	bool inexact; /* it may have false positives */
	bool baseline; /* it drops nothing */
	double nanoseconds; /* a key, in the last race */
};

/* Enters the namespace: the initial one for bloomgate, a new one for a peer. */
struct contender contender_new(const char *name, enum probe_path path);
void contender_enter(const struct contender *contender);
/* Fills @map or, given a @shape instead, the filter of PROBE_FILTER. */
void probe_fill(int map, const struct bloomgate_bloom *shape, const void *keys,
		size_t size, size_t count);
/* Checks the verdicts, and returns the share of the stream that was dropped. */
double verify(const struct contender *contender, const struct stream *stream);
/* Times and records all, of which bloomgate is the first. Frees @stream. */
void race(const char *row, struct contender *all, size_t count,
	  struct stream stream);

/* gate.c: bloomgate itself */
struct labelled;

struct gate_set {
	const char *name;
	size_t lists;
	size_t twins; /* further sets with the same entries */
	const struct bloomgate_bloom *bloom;
};

/* Spreads the entries over that many lists. */
void gate_label(const struct keys *list, size_t lists, struct labelled *out);
void gate_commit(const struct gate_set *set, const struct labelled *entries);
void gate_load(const char *set, const struct keys *list);
void gate_ban(const struct bloomgate_key *keys, size_t count);

/* peers.c. Sets go in the current namespace; nft's in its table "bench". */
#define MESSAGE_KEYS 800 /* so that a nested attribute stays under 64 KiB */

const char *nft_family(const struct keys *list);
void nft_load(const char *set, const struct keys *list);
void ipset_load(const char *set, const struct keys *list, bool presized);
int netfilter_open(void);
/* One message, and its answer: 0 or a negated errno. */
int ipset_call(int fd, int command, const char *set,
	       const struct range *prefixes, size_t count);
int trie_load(const struct keys *list);
void trie_add(int map, const struct keys *list);
int bloom_map_new(size_t capacity, unsigned int hashes);

#endif
