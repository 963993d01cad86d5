// SPDX-License-Identifier: GPL-2.0
/* Random addresses, and the lists that are made of them. */
#include "keys/number.h"
#include "measure.h"

static unsigned __int128 random_bits(void)
{
	static unsigned short state[3] = { 1, 2, 3 };
	unsigned __int128 bits = 0;

	for (int i = 0; i < 4; i++)
		bits = bits << 32 | (uint32_t)jrand48(state);
	return bits;
}

uint64_t random_below(uint64_t limit)
{
	return (uint64_t)random_bits() % limit;
}

static unsigned __int128 widen(struct number n)
{
	return (unsigned __int128)n.high << 64 | n.low;
}

struct range random_within(const struct range *range, unsigned int length)
{
	const struct span span = span_of(range);
	const unsigned __int128 first = widen(span.first);
	const unsigned __int128 n =
		first + random_bits() % (widen(span.last) - first + 1);
	struct range prefix;

	range_set(&prefix, range->family,
		  span_around((struct number){ n >> 64, n },
			      family_bits(range->family) - length));
	return prefix;
}

struct range random_listed(const struct keys *list, unsigned int length)
{
	struct range entry;

	keys_range_at(list, random_below(keys_range_count(list)), &entry);
	return random_within(&entry, length);
}

struct range random_public4(unsigned int length)
{
	const struct range unicast = { FAMILY_IPV4, { 0 }, { 0xdfffffff } };
	struct range prefix;

	do
		prefix = random_within(&unicast, length);
	while (keys_overlap(local_ranges(), &prefix));
	return prefix;
}

struct range random_public(const struct keys *list, unsigned int length)
{
	struct range region;

	if (list_family(list) == FAMILY_IPV4)
		return random_public4(length);
	region = random_listed(list, 24);
	return random_within(&region, length);
}

unsigned int random_length(enum family family)
{
	if (random_below(2))
		return family_bits(family);
	return family == FAMILY_IPV4 ? 16 + random_below(16) :
				       40 + random_below(25);
}

static struct range tiny_entry(void)
{
	return random_public4(random_length(FAMILY_IPV4));
}

static struct range huge_entry(void)
{
	return random_public4(32);
}

/* /64s and /128s, in the /32s of 4,096 providers. */
static struct range sixes_entry(void)
{
	const uint32_t top = 0x24000000 + random_below(4096) * 28657;
	const struct range provider = { FAMILY_IPV6,
					{ top },
					{ top, ~0U, ~0U, ~0U } };

	return random_within(&provider, random_below(2) ? 64 : 128);
}

/* Addresses in eight /16s. */
static struct range crowded_entry(void)
{
	const uint32_t first = 0x2d210000 + random_below(8) * 0x130b0000;
	const struct range net = { FAMILY_IPV4, { first }, { first | 0xffff } };

	return random_within(&net, 32);
}

void generate(char **arguments)
{
	static const struct {
		const char *name;
		struct range (*entry)(void);
		size_t count;
	} kinds[] = {
		{ "tiny", tiny_entry, 100 },
		{ "crowded", crowded_entry, 100000 },
		{ "sixes", sixes_entry, 1000000 },
		{ "scattered", huge_entry, 2000000 },
		{ "huge", huge_entry, 20000000 },
	};
	size_t kind = 0;

	while (strcmp(kinds[kind].name, arguments[0]))
		if (++kind == COUNT_OF(kinds))
			die("no workload is called '%s'", arguments[0]);
	for (size_t i = 0; i < kinds[kind].count; i++) {
		const struct range entry = kinds[kind].entry();

		print_entry(&entry, "");
	}
}
