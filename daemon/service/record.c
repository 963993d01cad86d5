// SPDX-License-Identifier: GPL-2.0
#include "service/record.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#include "service/protocol.h"

static int read_head(FILE *file, enum record_format wanted, json_t **head)
{
	struct protocol_message line;
	json_int_t format;
	int err = protocol_receive(file, &line);

	if (err)
		return ferror(file) || err == -ENOMEM ? err : -EBADMSG;
	format = protocol_number(line.head, "format");
	json_object_del(line.head, "format");
	if (format == wanted)
		*head = json_incref(line.head);
	else
		err = format > 0 ? -EPROTO : -EBADMSG;
	protocol_release(&line);
	return err;
}

int record_open(const char *path, enum record_format format, const char *mode,
		FILE **file, json_t **head)
{
	int err;

	*head = NULL;
	*file = fopen(path, mode);
	if (!*file)
		return errno ? -errno : -EIO;
	err = read_head(*file, format, head);
	if (err) {
		fclose(*file);
		*file = NULL;
	}
	return err;
}

static bool is_foreign(const char *path, enum record_format format)
{
	json_auto_t *head = NULL;
	FILE *file;
	int err = record_open(path, format, "re", &file, &head);

	if (!err)
		fclose(file);
	return err == -EPROTO;
}

int record_begin(const char *path, enum record_format format, json_t *head,
		 FILE **draft)
{
	json_auto_t *owned = head;
	int err = is_foreign(path, format) ? -EPROTO :
					     files_make_parent(path, 0700);

	if (err)
		return err;
	if (json_object_set_new(owned, "format", json_integer(format)))
		return -ENOMEM;
	*draft = files_begin(path, 0600);
	if (!*draft)
		return errno ? -errno : -EIO;
	json_dumpf(owned, *draft, JSON_COMPACT);
	putc('\n', *draft);
	return 0;
}

int record_set_aside(const char *path)
{
	struct path aside;

	snprintf(aside.text, sizeof(aside.text), "%s~unusable", path);
	return files_rename(path, aside.text);
}

static json_int_t checksum(const struct buffer *parts, size_t count)
{
	uLong sum = 0;

	for (size_t i = 0; i < count; i++)
		if (parts[i].size)
			sum = crc32_z(sum, parts[i].data, parts[i].size);
	return (json_int_t)sum;
}

static int read_parts(FILE *file, const json_t *head, struct buffer *parts,
		      size_t count)
{
	const json_t *sizes = json_object_get(head, "sizes");
	struct stat status;

	if (fstat(fileno(file), &status))
		return -errno;
	for (size_t i = 0; i < count; i++) {
		json_int_t size = json_integer_value(json_array_get(sizes, i));

		if (size < 0 || size > status.st_size)
			return -EBADMSG;
		if (size && buffer_reserve(&parts[i], size))
			return -ENOMEM;
		if (size && fread(parts[i].data, size, 1, file) != 1)
			return -EBADMSG;
		parts[i].size = size;
	}
	if (protocol_number(head, "checksum") != checksum(parts, count))
		return -EBADMSG;
	return 0;
}

int record_load(const char *path, json_t **head, struct buffer *parts,
		size_t count)
{
	FILE *file;
	int err = record_open(path, RECORD_PARTS, "re", &file, head);

	if (err)
		return err;
	err = read_parts(file, *head, parts, count);
	fclose(file);
	for (size_t i = 0; err && i < count; i++)
		buffer_free(&parts[i]);
	return err;
}

static bool file_continues_with(FILE *file, const struct buffer *part)
{
	char piece[1 << 16];

	for (size_t done = 0; done < part->size; done += sizeof(piece)) {
		size_t left = part->size - done;
		size_t size = left < sizeof(piece) ? left : sizeof(piece);

		if (fread(piece, size, 1, file) != 1 ||
		    memcmp(piece, (const char *)part->data + done, size))
			return false;
	}
	return true;
}

/* 0 if @path is this very record, -EBADMSG if it is damaged. */
static int compare(const char *path, json_t *head, const struct buffer *parts,
		   size_t count)
{
	json_auto_t *found = NULL;
	FILE *file;
	int err = record_open(path, RECORD_PARTS, "re", &file, &found);

	if (err)
		return err;
	if (!json_equal(found, head))
		err = -ESTALE;
	for (size_t i = 0; !err && i < count; i++)
		if (!file_continues_with(file, &parts[i]))
			err = -EBADMSG;
	fclose(file);
	return err;
}

int record_save(const char *path, json_t *head, const struct buffer *parts,
		size_t count)
{
	json_auto_t *owned = head;
	json_t *sizes = json_array();
	FILE *draft;
	int err;

	for (size_t i = 0; i < count; i++)
		json_array_append_new(sizes, json_integer(parts[i].size));
	if (json_object_set_new(owned, "sizes", sizes) ||
	    json_object_set_new(owned, "checksum",
				json_integer(checksum(parts, count))))
		return -ENOMEM;
	err = compare(path, owned, parts, count);
	if (!err) {
		utimensat(AT_FDCWD, path, NULL, 0);
		return 0;
	}
	if (err == -EBADMSG && !record_set_aside(path))
		log_say(LOG_WARNING, "%s was damaged, and is set aside", path);
	err = record_begin(path, RECORD_PARTS, json_incref(owned), &draft);
	if (err)
		return err;
	for (size_t i = 0; i < count; i++)
		if (parts[i].size)
			fwrite(parts[i].data, parts[i].size, 1, draft);
	return files_finish(draft, path, 0);
}

const char *record_strerror(int err)
{
	if (err == -EBADMSG)
		return "it is damaged";
	if (err == -EPROTO)
		return "it is from another version of bloomgate, and stays until it is moved away";
	return strerror(-err);
}

int record_fail(struct failure *failure, int err, const char *verb,
		const char *path)
{
	return err ? fail_with(failure, err, "cannot %s %s: %s", verb, path,
			       record_strerror(err)) :
		     0;
}
