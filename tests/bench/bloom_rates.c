// SPDX-License-Identifier: GPL-2.0
/*
 * Fills filters with each kind of key and counts their wrong answers. The
 * points for the plot go to the file named by the argument.
 */
#include <math.h>

#include "tests/bench/bloom_keys.h"

#define QUERIES 20000000
/* Past every key that is added. */
#define FIRST_ABSENT (2 * (u64)CAPACITY)

typedef u64 hash_fn(const struct bg_bloom *bloom, u64 number);

static u64 random_names(const struct bg_bloom *bloom, u64 number)
{
	const struct name name = random_name(number);

	return hash_name(bloom, &name);
}

static u64 sequential_names(const struct bg_bloom *bloom, u64 number)
{
	struct name name = { 12, "user00000000" };

	for (u8 *digit = name.text + name.length; number; number /= 10)
		*--digit = '0' + number % 10;
	return hash_name(bloom, &name);
}

/* The words and tags are those of bg_key_hash(). */
static u64 sequential_ipv4(const struct bg_bloom *bloom, u64 number)
{
	return bg_hash_words(&bloom->hasher, (0x0b000000 + number) << 32, 0,
			     BLOOMGATE_KEY_IPV4 << 16 | 32);
}

static u64 sequential_ipv6(const struct bg_bloom *bloom, u64 number)
{
	return bg_hash_words(&bloom->hasher, 0x20010db800000000, number,
			     BLOOMGATE_KEY_IPV6 << 16 | 128);
}

static void add(struct bg_bloom *bloom, hash_fn *hash, u64 first, u64 count)
{
	for (u64 number = first; number < first + count; number++)
		bg_bloom_add(bloom, hash(bloom, number));
}

static u64 count_hits(const struct bg_bloom *bloom, hash_fn *hash, u64 first,
		      u64 count)
{
	u64 hits = 0;

	for (u64 number = first; number < first + count; number++)
		hits += bg_bloom_test(bloom, hash(bloom, number));
	return hits;
}

static double measure(const struct bg_bloom *bloom, hash_fn *hash)
{
	return (double)count_hits(bloom, hash, FIRST_ABSENT, QUERIES) / QUERIES;
}

static bool report(const char *keys, hash_fn *hash, double rate)
{
	const double three_sigma = 3 * sqrt(rate / QUERIES);
	double measured, bits, excess;
	struct bg_bloom bloom;
	u64 missed;
	bool met;

	make_filter(&bloom, rate);
	add(&bloom, hash, 0, CAPACITY);
	missed = CAPACITY - count_hits(&bloom, hash, 0, CAPACITY);
	measured = measure(&bloom, hash);
	bits = (double)bloom.shape.blocks * SIZING_BLOCK_BITS / CAPACITY;
	excess = bits / sizing_classic_bits(rate) - 1;
	met = !missed && measured <= rate + three_sigma && excess <= 0.05;
	printf("| %s | %g%% | %.3g%% | %llu | %u | %.2f | +%.1f%% | %s |\n",
	       keys, rate * 100, measured * 100, missed, bloom.shape.probes,
	       bits, excess * 100, met ? "met" : "MISSED");
	bg_bloom_destroy(&bloom);
	return met;
}

/* Lines of: configured rate, share of the capacity, predicted, measured. */
static void trace(FILE *points, double rate)
{
	const u64 step = CAPACITY / 20;
	struct bg_bloom bloom;

	make_filter(&bloom, rate);
	for (u64 steps = 1; steps <= 40; steps++) {
		add(&bloom, random_names, (steps - 1) * step, step);
		fprintf(points, "%g %g %g", rate, steps / 20.0,
			sizing_rate(&bloom.shape, steps * step));
		if (steps >= 15 && steps % 5 == 0)
			fprintf(points, " %g", measure(&bloom, random_names));
		fputc('\n', points);
	}
	bg_bloom_destroy(&bloom);
}

int main(int argc, char **argv)
{
	FILE *points = argc == 2 ? fopen(argv[1], "w") : NULL;
	bool met = true;

	if (!points)
		errx(2, "usage: bloom_rates POINTS_FILE");
	puts("| keys | configured | measured | false negatives | probes | bits a key | over classic | target |\n"
	     "|---|---|---|---|---|---|---|---|");
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
		met &= report("random names", random_names, rates[i]);
		met &= report("sequential names", sequential_names, rates[i]);
		met &= report("sequential IPv4", sequential_ipv4, rates[i]);
		met &= report("sequential IPv6", sequential_ipv6, rates[i]);
		trace(points, rates[i]);
	}
	return fclose(points) || !met;
}
