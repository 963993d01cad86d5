// SPDX-License-Identifier: GPL-2.0
/*
 * Reads ascending "first-last" IPv4 ranges, and checks that the set "block"
 * holds just those: at both ends of each, beside them, and at random.
 */
#include <arpa/inet.h>

#include "tests/syscall/device.h"

#define RANDOM_ADDRESSES 1000000
#define MAX_RANGES (1 << 23)
#define BATCH 4096

static struct range {
	uint32_t first, last;
} ranges[MAX_RANGES];
static size_t range_count;

static struct bloomgate_key keys[BATCH];
static bool expected[BATCH];
static size_t pending, checked, listed;

static uint32_t parse(const char *text)
{
	struct in_addr address;

	require(inet_pton(AF_INET, text, &address) == 1);
	return ntohl(address.s_addr);
}

static void read_ranges(void)
{
	char line[64];

	while (fgets(line, sizeof(line), stdin)) {
		char *dash = strchr(line, '-');

		require(dash && range_count < MAX_RANGES);
		*dash = '\0';
		*strchrnul(dash + 1, '\n') = '\0';
		ranges[range_count++] =
			(struct range){ parse(line), parse(dash + 1) };
	}
}

static int compare(const void *key, const void *element)
{
	const uint32_t address = *(const uint32_t *)key;
	const struct range *range = element;

	return (address > range->last) - (address < range->first);
}

static void ask_the_kernel(void)
{
	int32_t results[BATCH];
	const struct bloomgate_request request =
		request_for("block", "", keys, results, pending);

	require(!device_call(BLOOMGATE_IOC_QUERY, &request));
	for (size_t i = 0; i < pending; i++) {
		if (results[i] ==
		    (expected[i] ? BLOOMGATE_LISTED : BLOOMGATE_ABSENT))
			continue;
		printf("The kernel says %d of %u.%u.%u.%u\n", results[i],
		       keys[i].addr[0], keys[i].addr[1], keys[i].addr[2],
		       keys[i].addr[3]);
		exit(EXIT_FAILURE);
	}
	checked += pending;
	pending = 0;
}

static void check(uint32_t address, bool held)
{
	keys[pending] = key_of_ipv4(address);
	expected[pending++] = held;
	listed += held;
	if (pending == BATCH)
		ask_the_kernel();
}

int main(void)
{
	uint64_t random = 1;

	read_ranges();
	require(range_count);
	device_open();
	/* Merged ranges do not touch, so their neighbours are outside. */
	for (const struct range *r = ranges; r < ranges + range_count; r++) {
		check(r->first, true);
		check(r->last, true);
		if (r->first > 0)
			check(r->first - 1, false);
		if (r->last < UINT32_MAX)
			check(r->last + 1, false);
	}
	for (int i = 0; i < RANDOM_ADDRESSES; i++) {
		const uint32_t address = random_below(&random, UINT32_MAX);

		check(address, bsearch(&address, ranges, range_count,
				       sizeof(*ranges), compare));
	}
	ask_the_kernel();
	printf("%zu ranges; %zu addresses agree, %zu of them listed\n",
	       range_count, checked, listed);
	return EXIT_SUCCESS;
}
