// SPDX-License-Identifier: GPL-2.0
/* Times the filter's query, hash included, against libbloom's. */
#include <bloom.h>
#include <math.h>
#include <time.h>

#include "tests/bench/bloom_keys.h"

#define QUERIES 2000000
#define ROUNDS 4
#define BATCH 32

enum contender {
	LIBBLOOM,
	SINGLE,
	BATCHED,
	CONTENDERS
};

static struct bg_bloom ours;
static struct bloom theirs;

/* libbloom's query is a call, so ours is one too. */
static __attribute__((noinline)) bool query(const struct bg_bloom *bloom,
					    const struct name *name)
{
	return bg_bloom_test(bloom, hash_name(bloom, name));
}

static u64 query_batch(const struct name *names)
{
	u64 hashes[BATCH], hits = 0;

	for (size_t i = 0; i < BATCH; i++) {
		hashes[i] = hash_name(&ours, &names[i]);
		bg_bloom_prefetch(&ours, hashes[i]);
	}
	for (size_t i = 0; i < BATCH; i++)
		hits += bg_bloom_test(&ours, hashes[i]);
	return hits;
}

static u64 query_all(enum contender contender, const struct name *names)
{
	const struct name *end = names + QUERIES;
	u64 hits = 0;

	if (contender == LIBBLOOM)
		for (; names < end; names++)
			hits += bloom_check(&theirs, names->text,
					    names->length);
	else if (contender == SINGLE)
		for (; names < end; names++)
			hits += query(&ours, names);
	else
		for (; names < end; names += BATCH)
			hits += query_batch(names);
	return hits;
}

static double nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static bool race(double rate, const char *keys, u64 first, struct name *names)
{
	double best[CONTENDERS] = { INFINITY, INFINITY, INFINITY };
	u64 hits[CONTENDERS];
	double single, batched;

	for (size_t i = 0; i < QUERIES; i++)
		names[i] = random_name(first + i);
	/* Two turns in a row: the first brings the filter back into the cache. */
	for (int turn = 0; turn < 2 * ROUNDS * CONTENDERS; turn++) {
		const enum contender who = turn / 2 % CONTENDERS;
		const double start = nanoseconds();

		hits[who] = query_all(who, names);
		best[who] = fmin(best[who], (nanoseconds() - start) / QUERIES);
	}
	if (hits[SINGLE] != hits[BATCHED])
		errx(1, "single and batched queries disagree");
	single = best[LIBBLOOM] / best[SINGLE];
	batched = best[LIBBLOOM] / best[BATCHED];
	printf("| %g%% | %s | %.3g%% / %.3g%% | %.1f | %.1f (%.1fx) | %.1f (%.1fx) | %s |\n",
	       rate * 100, keys, hits[LIBBLOOM] * 100.0 / QUERIES,
	       hits[SINGLE] * 100.0 / QUERIES, best[LIBBLOOM], best[SINGLE],
	       single, best[BATCHED], batched,
	       single >= 2 && batched >= 4 ? "met" : "MISSED");
	return single >= 2 && batched >= 4;
}

static void fill(double rate)
{
	make_filter(&ours, rate);
	if (bloom_init(&theirs, CAPACITY, rate))
		errx(1, "libbloom cannot make a filter");
	/* Both get huge pages. */
	free(theirs.bf);
	theirs.bf = bg_table_alloc(theirs.bytes);
	for (u64 number = 0; number < CAPACITY; number++) {
		const struct name name = random_name(number);

		bg_bloom_add(&ours, hash_name(&ours, &name));
		bloom_add(&theirs, name.text, name.length);
	}
}

int main(void)
{
	static struct name names[QUERIES];
	bool met = true;

	puts("| rate | names | hits: libbloom / ours | libbloom, ns | single, ns | in batches, ns | 2x and 4x |\n"
	     "|---|---|---|---|---|---|---|");
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
		fill(rates[i]);
		met &= race(rates[i], "absent", CAPACITY, names);
		met &= race(rates[i], "present", 0, names);
		bloom_free(&theirs);
		bg_bloom_destroy(&ours);
	}
	return !met;
}
