// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lib/denied.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "kmod/filter/hash.h"
#include "lib/denied_format.h"

struct entry {
	uint32_t hash;
	uint32_t offset;
};

struct denied_writer {
	FILE *file;
	int error;
	uint32_t size;
	uint64_t bits_owed; /* bytes that the last bloom set still lacks */
	struct denied_header header;
	struct bg_hasher hasher;
	struct entry *entries;
	size_t count;
	size_t capacity;
	char path[PATH_MAX];
	char draft[PATH_MAX];
	char buffer[1 << 16];
};

static void fail(struct denied_writer *writer, int error)
{
	if (!writer->error)
		writer->error = -error;
}

/* Returns the offset at which @data went. */
static uint32_t put(struct denied_writer *writer, const void *data, size_t size)
{
	const uint32_t offset = writer->size;

	if (writer->bits_owed)
		fail(writer, ENODATA);
	if (size > UINT32_MAX - offset)
		fail(writer, EFBIG);
	if (!writer->error &&
	    fwrite_unlocked(data, 1, size, writer->file) != size)
		fail(writer, errno);
	writer->size += size;
	return offset;
}

static void align(struct denied_writer *writer)
{
	const uint64_t zeros = 0;

	put(writer, &zeros, -writer->size % sizeof(zeros));
}

static void open_draft(struct denied_writer *writer)
{
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	int draft;

	unlink(writer->draft);
	/* Like a dump of the kernel's sets, it is for administrators alone. */
	draft = open(writer->draft, flags, 0600);
	if (draft < 0) {
		fail(writer, errno);
		return;
	}
	writer->file = fdopen(draft, "w");
	if (!writer->file) {
		fail(writer, errno);
		close(draft);
		return;
	}
	(void)setvbuf(writer->file, writer->buffer, _IOFBF,
		      sizeof(writer->buffer));
}

struct denied_writer *denied_begin(const char *path)
{
	struct denied_writer *writer = calloc(1, sizeof(*writer));
	struct denied_header *header;

	if (!writer)
		return NULL;
	if (snprintf(writer->draft, PATH_MAX, "%s.new", path) >= PATH_MAX) {
		writer->draft[0] = '\0';
		fail(writer, ENAMETOOLONG);
		return writer;
	}
	memcpy(writer->path, path, strlen(path));
	header = &writer->header;
	memcpy(header->magic, DENIED_MAGIC, sizeof(header->magic));
	header->version = DENIED_VERSION;
	if (getentropy(header->seed, sizeof(header->seed)))
		fail(writer, errno);
	bg_hasher_init(&writer->hasher, header->seed[0], header->seed[1]);
	open_draft(writer);
	put(writer, header, sizeof(*header));
	return writer;
}

uint32_t denied_source(struct denied_writer *writer, const char *set,
		       const char *list_or_owner, enum denied_effect effect)
{
	struct denied_source source = { .effect = effect };

	if (!writer)
		return 0;
	memccpy(source.set, set, '\0', sizeof(source.set) - 1);
	memccpy(source.list_or_owner, list_or_owner, '\0',
		sizeof(source.list_or_owner) - 1);
	return put(writer, &source, sizeof(source));
}

static void grow(struct denied_writer *writer)
{
	const size_t capacity = 2 * writer->capacity + 1024;
	struct entry *entries =
		reallocarray(writer->entries, capacity, sizeof(*entries));

	if (!entries) {
		fail(writer, ENOMEM);
		return;
	}
	writer->entries = entries;
	writer->capacity = capacity;
}

void denied_add(struct denied_writer *writer, uint32_t source, const char *name,
		size_t length, int64_t ends)
{
	const struct denied_name record = { ends, source, length - 1 };

	if (!writer)
		return;
	if (!length || length > BLOOMGATE_MAX_NAME)
		fail(writer, EINVAL);
	if (!writer->error && writer->count == writer->capacity)
		grow(writer);
	if (writer->error)
		return;
	writer->entries[writer->count++] = (struct entry){
		.hash = bg_hash_name(&writer->hasher, (const u8 *)name, length),
		.offset = put(writer, &record, sizeof(record)),
	};
	put(writer, name, length);
}

void denied_add_bloom(struct denied_writer *writer, const char *set,
		      bool allows, const struct bloomgate_bloom *shape)
{
	struct denied_bloom bloom = { .shape = *shape };

	if (!writer)
		return;
	bloom.source = denied_source(writer, set, "",
				     allows ? DENIED_ALLOWS : DENIED_DENIES);
	bloom.previous = writer->header.last_bloom;
	align(writer);
	writer->header.last_bloom = put(writer, &bloom, sizeof(bloom));
	writer->bits_owed = (uint64_t)shape->blocks * BLOOMGATE_BLOCK_BYTES;
}

void denied_add_bits(struct denied_writer *writer, const void *bits,
		     size_t size)
{
	uint64_t owed;

	if (!writer)
		return;
	owed = writer->bits_owed;
	if (size > owed)
		fail(writer, EOVERFLOW);
	writer->bits_owed = 0;
	put(writer, bits, size);
	writer->bits_owed = owed - size;
}

static void put_index(struct denied_writer *writer)
{
	const uint32_t slots = 2 * writer->count + 1;
	uint32_t *index = calloc(slots, sizeof(*index));

	if (!index) {
		fail(writer, ENOMEM);
		return;
	}
	for (size_t i = 0; i < writer->count; i++) {
		const struct entry *entry = &writer->entries[i];
		uint32_t slot = denied_first_slot(entry->hash, slots);

		while (index[slot])
			slot = denied_next_slot(slot, slots);
		index[slot] = entry->offset;
	}
	align(writer);
	writer->header.slots = slots;
	writer->header.index = put(writer, index, slots * sizeof(*index));
	free(index);
}

static void publish(struct denied_writer *writer)
{
	FILE *file = writer->file;
	int directory;

	if (fseek(file, 0, SEEK_SET) ||
	    fwrite(&writer->header, sizeof(writer->header), 1, file) != 1 ||
	    fflush(file) || fsync(fileno(file)) ||
	    rename(writer->draft, writer->path)) {
		fail(writer, errno);
		return;
	}
	directory = open(dirname(writer->path), O_RDONLY | O_CLOEXEC);
	if (directory < 0 || fsync(directory))
		fail(writer, errno);
	if (directory >= 0)
		close(directory);
}

int denied_commit(struct denied_writer *writer)
{
	int error;

	if (!writer)
		return -ENOMEM;
	put_index(writer);
	if (!writer->error)
		publish(writer);
	error = writer->error;
	denied_abort(writer);
	return error;
}

void denied_abort(struct denied_writer *writer)
{
	if (!writer)
		return;
	if (writer->file)
		(void)fclose(writer->file);
	unlink(writer->draft);
	free(writer->entries);
	free(writer);
}
