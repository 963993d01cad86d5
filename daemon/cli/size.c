// SPDX-License-Identifier: GPL-2.0
/* Lays out a bloom set's trade between memory, speed and error. */
#include <inttypes.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "config/units.h"
#include "lib/sizing.h"

#define HEADING "%s  %12s %7s %11s %16s %11s%s\n"

static json_t *describe(const struct bloomgate_bloom *shape, double rate)
{
	const json_int_t bytes =
		(json_int_t)shape->blocks * BLOOMGATE_BLOCK_BYTES;

	return must_have(json_pack(
		"{sI sf sI sI si sf sf}", "entries",
		(json_int_t)shape->capacity, "rate", rate, "bits", bytes * 8,
		"bytes", bytes, "hashes", (int)shape->probes, "bits_per_key",
		(double)bytes * 8 / (double)shape->capacity,
		"classic_bits_per_key", sizing_classic_bits(rate)));
}

static json_t *other_rates(uint64_t entries, double rate)
{
	static const double factors[] = { 100, 10, 1, 0.1, 0.01 };
	json_t *choices = json_array();
	struct bloomgate_bloom shape;

	for (size_t i = 0; i < sizeof(factors) / sizeof(*factors); i++)
		if (!sizing_choose(entries, rate * factors[i], &shape))
			json_array_append_new(
				choices, describe(&shape, rate * factors[i]));
	return choices;
}

static json_t *other_hashes(const struct bloomgate_bloom *best, double rate)
{
	json_t *choices = json_array();
	struct bloomgate_bloom shape;

	for (int probes = (int)best->probes - 4;
	     probes <= (int)best->probes + 2; probes += 2)
		if (probes > 0 && probes <= BLOOMGATE_MAX_PROBES &&
		    !sizing_with_probes(best->capacity, rate, probes, &shape))
			json_array_append_new(choices, describe(&shape, rate));
	return choices;
}

static void print_choices(const char *title, const json_t *choices,
			  const json_t *chosen)
{
	const json_t *choice;
	size_t i;

	printf("\n%s\n" HEADING, title, colour(BOLD), "rate", "hashes",
	       "bits a key", "bits", "memory", colour(PLAIN));
	json_array_foreach(choices, i, choice) {
		const bool same = count_at(choice, "bits") ==
					  count_at(chosen, "bits") &&
				  count_at(choice, "hashes") ==
					  count_at(chosen, "hashes");

		printf("%c %12s %7" PRIu64 " %11.2f %16s %11s\n",
		       same ? '*' : ' ',
		       units_percent(real_at(choice, "rate")).text,
		       count_at(choice, "hashes"),
		       real_at(choice, "bits_per_key"),
		       units_count(count_at(choice, "bits")).text,
		       units_bytes(count_at(choice, "bytes")).text);
	}
}

static void print_size(const json_t *size)
{
	printf("%s entries at %s take %s: %s bits and %" PRIu64 " hashes.\n",
	       units_count(count_at(size, "entries")).text,
	       units_percent(real_at(size, "rate")).text,
	       units_bytes(count_at(size, "bytes")).text,
	       units_count(count_at(size, "bits")).text,
	       count_at(size, "hashes"));
	printf("That is %.2f bits a key (a classic filter: %.2f), and at most two cache lines a lookup.\n",
	       real_at(size, "bits_per_key"),
	       real_at(size, "classic_bits_per_key"));
	print_choices("Fewer errors cost memory:",
		      json_object_get(size, "other_rates"), size);
	print_choices("Fewer hashes would be faster, and cost memory too:",
		      json_object_get(size, "other_hashes"), size);
}

enum exit_status command_size(const struct invocation *call)
{
	const uint64_t entries = option_count(call, OPTION_ENTRIES);
	const double rate = option_rate(call, OPTION_RATE);
	struct bloomgate_bloom shape;
	json_t *size;
	int err;

	if (!entries || !call->options[OPTION_RATE])
		die("give both, as in `bloomgate size --entries 50M --rate 0.1%%`");
	err = sizing_choose(entries, rate, &shape);
	if (err == -EDOM)
		die("--rate must lie between 1e-9 and 50%%");
	if (err)
		die("that takes about %s, past the limit of 1 GiB a set: choose fewer entries or a higher rate",
		    units_bytes((uint64_t)((double)entries *
					   sizing_classic_bits(rate) / 8))
			    .text);
	size = describe(&shape, rate);
	json_object_set_new(size, "other_rates", other_rates(entries, rate));
	json_object_set_new(size, "other_hashes", other_hashes(&shape, rate));
	if (call->options[OPTION_JSON])
		print_json(json_incref(size));
	else
		print_size(size);
	json_decref(size);
	return EXIT_DONE;
}
