/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Feeds libarchive what it cannot be left to read alone: gzip, whose checksum
 * it ignores, and pipes, whose start has to be kept to measure a bomb.
 */
#ifndef LISTS_FEED_H
#define LISTS_FEED_H

#include <archive.h>
#include <stdbool.h>
#include <stdint.h>

#include "keys/buffer.h"

#define FEED_BLOCK_SIZE (1 << 16)

struct feed;

bool feed_is_needed(int file);

/* NULL if out of memory. */
struct feed *feed_new(int file);
void feed_free(struct feed *feed);

/* An archive_read_callback. */
la_ssize_t feed_read(struct archive *archive, void *feed, const void **block);

/* How much of the file has been passed on, before any decompression. */
uint64_t feed_position(const struct feed *feed);
bool feed_is_gzip(const struct feed *feed);

/* Reads well ahead, and returns the file from its start; or NULL if too late. */
const struct buffer *feed_look_ahead(struct feed *feed);

#endif
