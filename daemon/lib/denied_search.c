// SPDX-License-Identifier: LGPL-2.1-or-later
/* This runs inside sshd and login, so it trusts no offset in the file. */
#include "lib/denied.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kmod/filter/bloom.h"
#include "lib/denied_format.h"

struct search {
	const char *file;
	size_t size;
	const char *name;
	size_t length;
	int64_t now;
	int verdict;
	struct bloomgate_match *match;
};

static const void *record_at(const struct search *search, uint64_t offset,
			     uint64_t size)
{
	return offset + size <= search->size ? search->file + offset : NULL;
}

static int weight_of(int verdict)
{
	if (verdict == BLOOMGATE_ALLOWED)
		return 3;
	if (verdict == DENIED_UNLESS_ACCOUNT)
		return 1;
	return verdict == BLOOMGATE_ABSENT ? 0 : 2;
}

/* The first of the weightiest sources wins. */
static bool found_in(struct search *search, uint32_t offset, int verdict)
{
	const struct denied_source *source =
		record_at(search, offset, sizeof(*source));
	struct bloomgate_match *match = search->match;

	if (!source)
		return false;
	if (source->effect == DENIED_ALLOWS)
		verdict = BLOOMGATE_ALLOWED;
	else if (source->effect == DENIED_SPARES_ACCOUNTS)
		verdict = DENIED_UNLESS_ACCOUNT;
	if (weight_of(verdict) <= weight_of(search->verdict))
		return true;
	search->verdict = verdict;
	memcpy(match->set, source->set, sizeof(match->set) - 1);
	memcpy(match->source, source->list_or_owner, sizeof(match->source) - 1);
	return true;
}

static bool compare_name(struct search *search, uint32_t offset)
{
	const struct denied_name *name =
		record_at(search, offset, sizeof(*name));

	if (!name || !record_at(search, offset, sizeof(*name) + name->last + 1))
		return false;
	if (name->last + 1U != search->length ||
	    memcmp(name->text, search->name, search->length) != 0 ||
	    (name->ends && name->ends <= search->now))
		return true;
	return found_in(search, name->source, BLOOMGATE_LISTED);
}

static uint64_t hash_name(const struct search *search, struct bg_hasher *hasher,
			  uint64_t seed0, uint64_t seed1)
{
	bg_hasher_init(hasher, seed0, seed1);
	return bg_hash_name(hasher, (const u8 *)search->name, search->length);
}

static bool search_names(struct search *search,
			 const struct denied_header *header)
{
	const uint32_t *index =
		(const uint32_t *)(search->file + header->index);
	struct bg_hasher hasher;
	uint32_t slot = denied_first_slot(
		hash_name(search, &hasher, header->seed[0], header->seed[1]),
		header->slots);

	for (uint32_t left = header->slots; left; left--) {
		if (!index[slot])
			return true;
		if (!compare_name(search, index[slot]))
			return false;
		slot = denied_next_slot(slot, header->slots);
	}
	return false;
}

static bool search_bloom(struct search *search,
			 const struct denied_bloom *record)
{
	struct bg_bloom bloom = { .shape = record->shape };
	const struct bloomgate_bloom *shape = &bloom.shape;

	bloom.bits = (__le64 *)record_at(
		search, (const char *)(record + 1) - search->file,
		(uint64_t)shape->blocks * BLOOMGATE_BLOCK_BYTES);
	if (!bloom.bits || !shape->blocks || !shape->probes ||
	    shape->probes > BLOOMGATE_MAX_PROBES)
		return false;
	return !bg_bloom_test(&bloom,
			      hash_name(search, &bloom.hasher, shape->seed[0],
					shape->seed[1])) ||
	       found_in(search, record->source, BLOOMGATE_MAYBE);
}

static bool search_blooms(struct search *search, uint32_t offset)
{
	while (offset) {
		const struct denied_bloom *bloom;

		if (offset % _Alignof(struct denied_bloom))
			return false;
		bloom = record_at(search, offset, sizeof(*bloom));
		if (!bloom || bloom->previous >= offset ||
		    !search_bloom(search, bloom))
			return false;
		offset = bloom->previous;
	}
	return true;
}

static bool search_file(struct search *search)
{
	const struct denied_header *header = (const void *)search->file;

	return !memcmp(header->magic, DENIED_MAGIC, sizeof(header->magic)) &&
	       header->version == DENIED_VERSION &&
	       header->index % sizeof(uint32_t) == 0 &&
	       header->index + (uint64_t)header->slots * sizeof(uint32_t) ==
		       search->size &&
	       search_names(search, header) &&
	       search_blooms(search, header->last_bloom);
}

static int map_and_search(struct search *search, int file)
{
	struct stat status;
	bool sound;
	void *map;

	if (fstat(file, &status))
		return -errno;
	search->size = status.st_size;
	if (!S_ISREG(status.st_mode) ||
	    search->size < sizeof(struct denied_header))
		return -EBADMSG;
	map = mmap(NULL, search->size, PROT_READ, MAP_SHARED, file, 0);
	if (map == MAP_FAILED)
		return -errno;
	search->file = map;
	sound = search_file(search);
	munmap(map, search->size);
	return sound ? search->verdict : -EBADMSG;
}

int denied_search(const char *path, const char *name, size_t length,
		  int64_t now, struct bloomgate_match *match)
{
	struct search search = {
		.name = name, .length = length, .now = now, .match = match
	};
	const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int result;

	memset(match, 0, sizeof(*match));
	if (file < 0)
		return -errno;
	result = map_and_search(&search, file);
	close(file);
	return result;
}
