/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bytes of a record that changes in place. Each sector of the disk carries
 * its own checksum, so a change is one write, which a power cut does not tear.
 * The checksum also covers the record's head and the sector's position.
 *
 * Functions return 0 or a negative errno, -EBADMSG for damage.
 */
#ifndef SERVICE_SECTORS_H
#define SERVICE_SECTORS_H

#include <stdint.h>
#include <stdio.h>

#define SECTOR_BYTES 512

struct sector {
	uint8_t data[SECTOR_BYTES - sizeof(uint32_t)];
	uint32_t checksum; /* little-endian */
};

struct sectors {
	FILE *file;
	off_t start;
	uint32_t head_checksum;
	uint32_t next; /* the sector that is read or written next */
	size_t used; /* of @buffer's data */
	struct sector buffer;
};

/* Both take a record at the end of its head. Opening checks that head. */
int sectors_create(struct sectors *sectors, FILE *draft);
int sectors_open(struct sectors *sectors, FILE *file);

/* In order. Errors show when the draft is finished. */
void sectors_write(struct sectors *sectors, const void *data, size_t size);
void sectors_pad(struct sectors *sectors);

int sectors_read(struct sectors *sectors, void *data, size_t size);

/*
 * In place; the caller syncs the file. The first returns whether the bit was
 * clear: bit n is 1 << n % 8 of byte n / 8. The second stays in one sector.
 */
int sectors_set_bit(const struct sectors *sectors, uint64_t bit);
int sectors_replace_start(const struct sectors *sectors, const void *data,
			  size_t size);

#endif
