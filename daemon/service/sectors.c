// SPDX-License-Identifier: GPL-2.0
#include "service/sectors.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>

#define DATA_BYTES sizeof(((struct sector *)0)->data)

static uint32_t checksum(const struct sectors *sectors,
			 const struct sector *sector, uint32_t index)
{
	return htole32(crc32_z(sectors->head_checksum ^ index, sector->data,
			       DATA_BYTES));
}

/* The first sector starts at a multiple of its size, after the head. */
static int pass_head(struct sectors *sectors, FILE *file)
{
	const off_t length = ftello(file);
	uint8_t piece[SECTOR_BYTES];

	*sectors = (struct sectors){ .file = file };
	if (fseeko(file, 0, SEEK_SET))
		return -errno;
	for (; sectors->start < length; sectors->start += SECTOR_BYTES) {
		const size_t size = MIN(length - sectors->start, SECTOR_BYTES);

		if (fread(piece, size, 1, file) != 1)
			return -EIO;
		sectors->head_checksum =
			crc32_z(sectors->head_checksum, piece, size);
	}
	return fseeko(file, sectors->start, SEEK_SET) ? -errno : 0;
}

static int read_next(struct sectors *sectors)
{
	struct sector *sector = &sectors->buffer;

	sectors->used = 0;
	if (fread(sector, sizeof(*sector), 1, sectors->file) != 1)
		return ferror(sectors->file) ? -EIO : -EBADMSG;
	return sector->checksum == checksum(sectors, sector, sectors->next++) ?
		       0 :
		       -EBADMSG;
}

int sectors_create(struct sectors *sectors, FILE *draft)
{
	return pass_head(sectors, draft);
}

int sectors_open(struct sectors *sectors, FILE *file)
{
	return pass_head(sectors, file) ?: read_next(sectors);
}

void sectors_pad(struct sectors *sectors)
{
	struct sector *sector = &sectors->buffer;

	if (!sectors->used)
		return;
	memset(sector->data + sectors->used, 0, DATA_BYTES - sectors->used);
	sector->checksum = checksum(sectors, sector, sectors->next++);
	fwrite(sector, sizeof(*sector), 1, sectors->file);
	sectors->used = 0;
}

void sectors_write(struct sectors *sectors, const void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		part = MIN(size - done, DATA_BYTES - sectors->used);
		memcpy(sectors->buffer.data + sectors->used,
		       (const char *)data + done, part);
		sectors->used += part;
		if (sectors->used == DATA_BYTES)
			sectors_pad(sectors);
	}
}

int sectors_read(struct sectors *sectors, void *data, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		int err = sectors->used == DATA_BYTES ? read_next(sectors) : 0;

		if (err)
			return err;
		part = MIN(size - done, DATA_BYTES - sectors->used);
		memcpy((char *)data + done,
		       sectors->buffer.data + sectors->used, part);
		sectors->used += part;
	}
	return 0;
}

static off_t offset_of(const struct sectors *sectors, uint32_t index)
{
	return sectors->start + (off_t)index * SECTOR_BYTES;
}

/* It is checked, since a new checksum would make damage look sound. */
static int fetch(const struct sectors *sectors, struct sector *sector,
		 uint32_t index)
{
	if (pread(fileno(sectors->file), sector, SECTOR_BYTES,
		  offset_of(sectors, index)) != SECTOR_BYTES ||
	    sector->checksum != checksum(sectors, sector, index))
		return -EBADMSG;
	return 0;
}

static int put_back(const struct sectors *sectors, struct sector *sector,
		    uint32_t index)
{
	sector->checksum = checksum(sectors, sector, index);
	if (pwrite(fileno(sectors->file), sector, SECTOR_BYTES,
		   offset_of(sectors, index)) != SECTOR_BYTES)
		return -EIO;
	return 0;
}

int sectors_set_bit(const struct sectors *sectors, uint64_t bit)
{
	const uint32_t index = bit / 8 / DATA_BYTES;
	const uint8_t mask = 1U << bit % 8;
	struct sector sector;
	uint8_t *byte = &sector.data[bit / 8 % DATA_BYTES];
	int err = fetch(sectors, &sector, index);

	if (err || *byte & mask)
		return err;
	*byte |= mask;
	return put_back(sectors, &sector, index) ?: 1;
}

int sectors_replace_start(const struct sectors *sectors, const void *data,
			  size_t size)
{
	struct sector sector;
	int err = fetch(sectors, &sector, 0);

	if (err)
		return err;
	memcpy(sector.data, data, size);
	return put_back(sectors, &sector, 0);
}
