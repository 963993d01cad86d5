// SPDX-License-Identifier: GPL-2.0
#include "lists/unpack.h"

#include <archive_entry.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "keys/text.h"

#define TOO_LARGE "larger than the limit of 1 GiB a list, after decompression"

/* Past this size and ratio, find the full size before parsing any more. */
#define SUSPECT_BYTES (16 << 20)
#define SUSPECT_RATIO 20

static struct archive *new_archive(void)
{
	struct archive *archive = archive_read_new();

	if (!archive)
		return NULL;
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_zip(archive);
	archive_read_support_format_tar(archive);
	archive_read_support_format_empty(archive);
	archive_read_support_format_raw(archive);
	return archive;
}

static void fail(struct unpack *unpack)
{
	const char *cause = archive_error_string(unpack->archive);

	snprintf(unpack->message, sizeof(unpack->message),
		 "damaged, cut short or unreadable: %s",
		 cause ? cause : "cannot decompress it");
	unpack->error = unpack->message;
}

static int open_archive(struct unpack *unpack)
{
	if (!feed_is_needed(unpack->file))
		return archive_read_open_fd(unpack->archive, unpack->file,
					    FEED_BLOCK_SIZE);
	unpack->feed = feed_new(unpack->file);
	if (!unpack->feed)
		return ARCHIVE_FATAL;
	return archive_read_open(unpack->archive, unpack->feed, NULL, feed_read,
				 NULL);
}

void unpack_open(struct unpack *unpack, int file, uint64_t allowance,
		 bool plain_is_unlimited)
{
	*unpack = (struct unpack){ .archive = new_archive(),
				   .allowance = allowance,
				   .file = file,
				   .plain_is_unlimited = plain_is_unlimited };
	if (!unpack->archive)
		unpack->error = "out of memory";
	else if (open_archive(unpack))
		fail(unpack);
}

void unpack_close(struct unpack *unpack)
{
	archive_read_free(unpack->archive);
	feed_free(unpack->feed);
}

/* 0 for a pipe. */
static uint64_t file_size(int file)
{
	struct stat status;

	return fstat(file, &status) ? 0 : status.st_size;
}

/* Publishers pack these beside their lists, and macOS adds its own. */
static bool is_packaging(const char *path)
{
	const char *slash = strrchr(path, '/');
	const struct text name = text_of(slash ? slash + 1 : path);

	return text_starts(name, "README") || text_starts(name, "LICENSE") ||
	       text_starts(name, "LICENCE") || text_starts(name, "COPYRIGHT") ||
	       text_starts(name, "._") || text_is(name, ".DS_Store");
}

static void check_size(struct unpack *unpack)
{
	const uint64_t size = file_size(unpack->file);

	if (size && unpack->plain_is_unlimited && !unpack->member &&
	    !(unpack->feed && feed_is_gzip(unpack->feed)) &&
	    archive_filter_code(unpack->archive, 0) == ARCHIVE_FILTER_NONE)
		unpack->allowance = UINT64_MAX;
	if (size > unpack->allowance)
		unpack->error = TOO_LARGE;
}

static bool enter(struct unpack *unpack, struct archive_entry *entry)
{
	if (archive_format(unpack->archive) != ARCHIVE_FORMAT_RAW) {
		unpack->member = archive_entry_pathname(entry) ?: "?";
		if (archive_entry_filetype(entry) != AE_IFREG ||
		    is_packaging(unpack->member))
			return false;
	}
	if (!unpack->members++)
		check_size(unpack);
	return !unpack->error;
}

/* A tar archive ends before the checksum of the gzip around it. */
static void read_to_end(struct unpack *unpack)
{
	const void *block;
	la_ssize_t size;

	if (unpack->error || !unpack->feed || !feed_is_gzip(unpack->feed))
		return;
	while ((size = feed_read(unpack->archive, unpack->feed, &block)) > 0 &&
	       (uint64_t)size <= unpack->allowance)
		unpack->allowance -= size;
	if (size < 0)
		fail(unpack);
	else if (size)
		unpack->error = TOO_LARGE;
}

bool unpack_next(struct unpack *unpack)
{
	while (!unpack->error) {
		struct archive_entry *entry;
		const int status =
			archive_read_next_header(unpack->archive, &entry);

		unpack->member = NULL;
		if (status == ARCHIVE_EOF)
			break;
		if (status < ARCHIVE_WARN)
			fail(unpack);
		else if (enter(unpack, entry))
			return true;
	}
	read_to_end(unpack);
	if (!unpack->error && !unpack->members &&
	    archive_format(unpack->archive) != ARCHIVE_FORMAT_EMPTY)
		unpack->error =
			"not a list: it looks like binary data or an empty archive";
	return false;
}

static bool expands_past(const void *packed, size_t size, uint64_t limit)
{
	struct archive *archive = new_archive();
	struct archive_entry *entry;
	uint64_t total = 0;
	const void *block;
	la_int64_t offset;
	size_t length;

	if (archive && !archive_read_open_memory(archive, packed, size))
		while (total <= limit &&
		       !archive_read_next_header(archive, &entry))
			while (total <= limit &&
			       !archive_read_data_block(archive, &block,
							&length, &offset))
				total += length;
	archive_read_free(archive);
	return total > limit;
}

static uint64_t packed_bytes(const struct unpack *unpack)
{
	if (unpack->feed)
		return feed_position(unpack->feed);
	return archive_filter_bytes(unpack->archive, -1);
}

static bool pipe_expands_past(struct feed *feed, uint64_t limit)
{
	const struct buffer *head = feed ? feed_look_ahead(feed) : NULL;

	return head && expands_past(head->data, head->size, limit);
}

/* Decompressing alone finds a bomb many times sooner than parsing it would. */
static bool is_bomb(struct unpack *unpack)
{
	const uint64_t limit = unpack->produced + unpack->allowance;
	uint64_t size;
	void *packed;
	bool bomb;

	if (unpack->measured || unpack->produced < SUSPECT_BYTES ||
	    unpack->produced / SUSPECT_RATIO < packed_bytes(unpack))
		return false;
	unpack->measured = true;
	size = file_size(unpack->file);
	packed = mmap(NULL, size, PROT_READ, MAP_PRIVATE, unpack->file, 0);
	if (packed == MAP_FAILED)
		return pipe_expands_past(unpack->feed, limit);
	bomb = expands_past(packed, size, limit);
	munmap(packed, size);
	return bomb;
}

size_t unpack_read(struct unpack *unpack, void *to, size_t room)
{
	const la_ssize_t size =
		unpack->error ? 0 :
				archive_read_data(unpack->archive, to, room);

	if (size < 0) {
		fail(unpack);
		return 0;
	}
	if ((uint64_t)size > unpack->allowance || is_bomb(unpack)) {
		unpack->error = TOO_LARGE;
		return 0;
	}
	unpack->allowance -= size;
	unpack->produced += size;
	return size;
}
