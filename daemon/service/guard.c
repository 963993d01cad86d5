// SPDX-License-Identifier: GPL-2.0
#include "service/guard.h"

#include <inttypes.h>

#include "plan/host.h"

#define FEWEST_GUARDED_ENTRIES 100
/* Of the first word of an address: /8 for IPv4, and /16 for IPv6. */
#define WIDE_BITS(family) ((family) == FAMILY_IPV4 ? 8 : 16)

struct search {
	struct reader *reader;
	const struct reader_request *request;
	struct keys gained; /* public addresses that the old copy lacks */
	struct failure *failure;
};

static bool is_wide(const struct range *range)
{
	uint32_t span = range->last[0] - range->first[0];

	return span >= UINT32_MAX >> WIDE_BITS(range->family);
}

/* Merged ranges can be wide by adding up, so the list itself is asked. */
static int check_entries_at(struct search *search, const struct range *address)
{
	struct reader_request request = *search->request;
	struct reader_result result;
	struct range entry;
	int err;

	request.find_range = address;
	err = reader_read(search->reader, &request, &result);
	if (err)
		failure_set(search->failure, "%s", result.report.error);
	for (size_t i = 0; !err && i < result.hit_count; i++) {
		const struct reader_hit *hit = &result.hits[i];

		if (!hit->is_exception &&
		    !range_parse(hit->entry, strlen(hit->entry), &entry) &&
		    is_wide(&entry))
			err = refuse(
				search->failure,
				"the download gains the very wide entry %s, on line %" PRIu64,
				hit->entry, hit->line);
	}
	reader_result_free(&result);
	return err;
}

/* A wide entry holds a whole aligned block of half that width, at the least. */
static int check_blocks(struct search *search, const struct range *wide,
			size_t *next_gained)
{
	const uint32_t block = UINT32_MAX >> (WIDE_BITS(wide->family) + 1);
	uint64_t unchecked = wide->first[0];
	struct range gained;
	int err = 0;

	for (; !err && *next_gained < keys_range_count(&search->gained);
	     ++*next_gained) {
		keys_range_at(&search->gained, *next_gained, &gained);
		if (gained.family > wide->family ||
		    (gained.family == wide->family &&
		     gained.first[0] > wide->last[0]))
			break;
		while (!err && range_overlaps(&gained, wide) &&
		       unchecked <= gained.last[0]) {
			struct range address = gained;

			if (unchecked > gained.first[0])
				address = (struct range){
					gained.family, .first = { unchecked }
				};
			memcpy(address.last, address.first,
			       sizeof(address.last));
			err = check_entries_at(search, &address);
			unchecked = (uint64_t)(address.first[0] | block) + 1;
		}
	}
	return err;
}

static int find_gained(const struct keys *old, const struct keys *new,
		       struct keys *gained)
{
	struct keys added = {};
	struct host host;
	int err = host_read(&host);

	if (err)
		return err;
	err = keys_subtract(new, old, &added) ?:
		      keys_subtract(&added, &host.local, gained);
	keys_free(&added);
	host_free(&host);
	return err;
}

static int check_width(struct search *search, const struct keys *old,
		       const struct keys *new)
{
	size_t next_gained = 0;
	struct range range;
	int err = find_gained(old, new, &search->gained);

	if (err)
		return fail_with(search->failure, err, "%s", strerror(-err));
	for (size_t i = 0; !err && i < keys_range_count(new); i++) {
		keys_range_at(new, i, &range);
		if (is_wide(&range))
			err = check_blocks(search, &range, &next_gained);
	}
	keys_free(&search->gained);
	return err;
}

int guard_check(struct reader *reader, const struct reader_request *request,
		const struct reader_result *old,
		const struct reader_result *new, struct failure *failure)
{
	struct search search = { reader, request, .failure = failure };
	uint64_t before = old->report.entries, after = new->report.entries;

	if (before >= FEWEST_GUARDED_ENTRIES && 2 * after < before)
		return refuse(failure,
			      "the download falls from %" PRIu64 " to %" PRIu64
			      " entries",
			      before, after);
	if (!keys_range_count(&new->keys))
		return 0;
	return check_width(&search, &old->keys, &new->keys);
}
