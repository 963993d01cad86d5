// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * This runs inside sshd and login, so it trusts no offset in the file. It reads
 * the few records that it needs: mapping them would cost a page fault each.
 */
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
	int file;
	uint64_t size;
	const char *name;
	size_t length;
	int64_t now;
	int verdict;
	struct bloomgate_match *match;
};

static bool read_at(const struct search *search, uint64_t offset, void *record,
		    size_t size)
{
	return pread(search->file, record, size, (off_t)offset) ==
	       (ssize_t)size;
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
	struct bloomgate_match *match = search->match;
	struct denied_source source;

	if (!read_at(search, offset, &source, sizeof(source)))
		return false;
	if (source.effect == DENIED_ALLOWS)
		verdict = BLOOMGATE_ALLOWED;
	else if (source.effect == DENIED_SPARES_ACCOUNTS)
		verdict = DENIED_UNLESS_ACCOUNT;
	if (weight_of(verdict) <= weight_of(search->verdict))
		return true;
	search->verdict = verdict;
	memcpy(match->set, source.set, sizeof(match->set) - 1);
	memcpy(match->source, source.list_or_owner, sizeof(match->source) - 1);
	return true;
}

static bool compare_name(struct search *search, uint32_t offset)
{
	char text[BLOOMGATE_MAX_NAME];
	struct denied_name name;

	if (!read_at(search, offset, &name, sizeof(name)))
		return false;
	if (name.last + 1U != search->length ||
	    (name.ends && name.ends <= search->now))
		return true;
	if (!read_at(search, (uint64_t)offset + sizeof(name), text,
		     search->length))
		return false;
	return memcmp(text, search->name, search->length) != 0 ||
	       found_in(search, name.source, BLOOMGATE_LISTED);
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
	struct bg_hasher hasher;
	uint32_t slot = denied_first_slot(
		hash_name(search, &hasher, header->seed[0], header->seed[1]),
		header->slots);

	for (uint32_t left = header->slots; left; left--) {
		uint32_t offset;

		if (!read_at(search,
			     header->index + (uint64_t)slot * sizeof(offset),
			     &offset, sizeof(offset)))
			return false;
		if (!offset)
			return true;
		if (!compare_name(search, offset))
			return false;
		slot = denied_next_slot(slot, header->slots);
	}
	return false;
}

/* @bits is their offset in the file. */
static bool search_bloom(struct search *search,
			 const struct denied_bloom *record, uint64_t bits)
{
	struct bg_bloom bloom = { .shape = record->shape };
	const struct bloomgate_bloom *shape = &bloom.shape;
	const uint64_t end =
		bits + (uint64_t)shape->blocks * BLOOMGATE_BLOCK_BYTES;
	char *map;
	bool maybe;

	if (end > search->size || !shape->blocks || !shape->probes ||
	    shape->probes > BLOOMGATE_MAX_PROBES)
		return false;
	map = mmap(NULL, end, PROT_READ, MAP_SHARED, search->file, 0);
	if (map == MAP_FAILED)
		return false;
	bloom.bits = (__le64 *)(map + bits);
	maybe = bg_bloom_test(&bloom,
			      hash_name(search, &bloom.hasher, shape->seed[0],
					shape->seed[1]));
	munmap(map, end);
	return !maybe || found_in(search, record->source, BLOOMGATE_MAYBE);
}

static bool search_blooms(struct search *search, uint32_t offset)
{
	struct denied_bloom bloom;

	for (; offset; offset = bloom.previous)
		if (offset % _Alignof(struct denied_bloom) ||
		    !read_at(search, offset, &bloom, sizeof(bloom)) ||
		    bloom.previous >= offset ||
		    !search_bloom(search, &bloom,
				  (uint64_t)offset + sizeof(bloom)))
			return false;
	return true;
}

static bool search_file(struct search *search)
{
	struct denied_header header;
	struct stat status;

	if (fstat(search->file, &status) ||
	    !read_at(search, 0, &header, sizeof(header)))
		return false;
	search->size = status.st_size;
	return !memcmp(header.magic, DENIED_MAGIC, sizeof(header.magic)) &&
	       header.version == DENIED_VERSION &&
	       header.index + (uint64_t)header.slots * sizeof(uint32_t) ==
		       search->size &&
	       search_names(search, &header) &&
	       search_blooms(search, header.last_bloom);
}

int denied_search(const char *path, const char *name, size_t length,
		  int64_t now, struct bloomgate_match *match)
{
	struct search search = {
		.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
		.name = name,
		.length = length,
		.now = now,
		.match = match,
	};
	bool sound;

	memset(match, 0, sizeof(*match));
	if (search.file < 0)
		return -errno;
	sound = search_file(&search);
	close(search.file);
	return sound ? search.verdict : -EBADMSG;
}
