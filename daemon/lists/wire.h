/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the reader and its client say on the socket between them:
 *
 *	READ     ->
 *		 <- NEXT	until the client answers END
 *	SOURCE   ->		with the open file
 *		 <- IPV4, IPV6, NAMES, HIT	at any time
 *		 <- REPORT	after END, or as soon as the list fails
 *
 *	DOWNLOAD ->		with the file for the body
 *		 <- PROGRESS	any number of times
 *		 <- RESPONSE
 */
#ifndef LISTS_WIRE_H
#define LISTS_WIRE_H

#include "lists/reader.h"

/* Raised with any change, for a daemon that outlives an upgrade. */
#define WIRE_VERSION 1
#define WIRE_MAX_PAYLOAD (1U << 18)
#define WIRE_OPTION_SIZE 4096

enum wire_type {
	WIRE_READ, /* struct wire_read */
	WIRE_SOURCE, /* its name, escaped, and a NUL */
	WIRE_END,
	WIRE_DOWNLOAD, /* struct wire_download */
	WIRE_NEXT,
	WIRE_IPV4, /* as in struct keys */
	WIRE_IPV6,
	WIRE_NAMES,
	WIRE_HIT, /* struct reader_hit */
	WIRE_REPORT, /* struct reader_report */
	WIRE_PROGRESS, /* struct wire_progress */
	WIRE_RESPONSE, /* struct reader_response */
};

struct wire_header {
	uint16_t version;
	uint16_t type;
	uint32_t size;
};

/* As struct reader_request. Text that is not given is empty. */
struct wire_read {
	char only[WIRE_OPTION_SIZE];
	char column[WIRE_OPTION_SIZE];
	char find_name[BLOOMGATE_MAX_NAME + 1];
	struct range find_range;
	bool find;
	bool names;
	bool allowing;
	bool separate;
	bool unsorted;
};

struct wire_download {
	uint64_t max_bytes;
	uint64_t timeout_seconds;
	/* The URL, ETag and Last-Modified, then headers; each with a NUL. */
	char strings[];
};

struct wire_progress {
	uint64_t done;
	uint64_t total;
};

/* How the parts of the reader send to its client. */
typedef void send_fn(enum wire_type type, const void *payload, size_t size);

/*
 * These return 0 or a negative errno: -EPIPE when the other side has gone, and
 * -EPROTO for a header that makes no sense. @file is -1, or NULL, for none.
 */
int wire_send(int socket, enum wire_type type, const void *payload, size_t size,
	      int file);
int wire_receive_header(int socket, struct wire_header *header, int *file);
int wire_receive(int socket, void *payload, size_t size);

/* Receives a payload that must be of just @size bytes. */
int wire_receive_struct(int socket, const struct wire_header *header,
			void *payload, size_t size);

#endif
