/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The client of bloomgate-reader and bloomgate-downloader, which parse and fetch
 * lists in processes of their own, without privileges or opening any file.
 *
 * Calls block. A reader serves one call at a time, and any number in turn:
 * starting one takes some milliseconds, so keep it for a whole reload. Readers
 * share no state, so threads can each run their own. Nothing that a reader
 * says is trusted: keys are checked, and all text below is already escaped.
 */
#ifndef LISTS_READER_H
#define LISTS_READER_H

#include <sys/types.h>

#include "keys/keys.h"

#define READER_PROGRAM "bloomgate-reader"
#define DOWNLOADER_PROGRAM "bloomgate-downloader"
#define READER_MAX_BYTES (1ULL << 30) /* a list, after decompression */
#define READER_MAX_REJECTS 10
#define READER_MAX_HITS 100
#define READER_TEXT_SIZE 512

struct reader;

struct reader_source {
	const char *path; /* opened by the caller's process; "-" is stdin */
	const char *name; /* for messages, if not @path; must hold no secret */
	bool regular; /* refuse a FIFO or a device, which might never end */
};

struct reader_request {
	const struct reader_source *sources;
	size_t source_count;
	const char *only; /* "FIELD=VALUE,VALUE", or just values */
	const char *column; /* a name, or a number from 1 */
	bool names; /* the keys are names, which come back normalised */
	bool allowing; /* for a set that allows: deny rules are refused */
	bool separate; /* each source is a list: its own exceptions and limit */

	/*
	 * If set, takes the keys piece by piece, and none are kept. A negative
	 * errno stops the reading. The list can still fail after some pieces.
	 * Pieces follow each other in merged order, unless @unsorted: then keys
	 * come as they are read, repeats too, in constant memory, and
	 * READER_MAX_BYTES holds for each source, and not for a plain file.
	 */
	int (*consume)(const struct keys *piece, void *context);
	void *context;
	bool unsorted;

	/* If either is set, gives the entries that hold it instead of keys. */
	const struct range *find_range;
	const char *find_name; /* normalised */
};

struct reader_hit {
	uint64_t line;
	uint32_t source; /* an index into the request's sources */
	uint32_t is_exception; /* this line takes the key out of the list */
	char entry[READER_TEXT_SIZE]; /* "192.0.2.0/24" */
	char comment[READER_TEXT_SIZE]; /* or label, or other fields; or "" */
};

struct reader_report {
	uint64_t entries; /* as listed, repeats included */
	uint64_t exceptions;
	uint64_t rejected; /* lines */
	uint64_t hits; /* all of them; READER_MAX_HITS are kept */
	char format[64]; /* "plain", "csv", "json, nft", ... */
	/* "FILE:LINE: cause: 'text'", for the first rejected lines. */
	char rejects[READER_MAX_REJECTS][READER_TEXT_SIZE];
	char error[READER_TEXT_SIZE]; /* "FILE: cause", if the list failed */
};

struct reader_result {
	struct keys keys; /* merged */
	struct reader_report report;
	struct reader_hit *hits;
	size_t hit_count;
};

struct reader_download {
	const char *url;
	const char *const *headers; /* "Name: value" */
	size_t header_count;
	const char *etag; /* validators of the last good copy, or NULL */
	const char *last_modified;
	unsigned int timeout_seconds; /* for all of it; 0 is ten minutes */
	uint64_t max_bytes; /* 0 is READER_MAX_BYTES */
	int body; /* an empty file, open for writing */

	/* If set, called now and then; @total is 0 while it is not known. */
	void (*progress)(uint64_t done, uint64_t total, void *context);
	void *context;
};

struct reader_response {
	uint64_t bytes;
	uint64_t retry_after_seconds; /* 0 if the server did not say */
	uint32_t status; /* of HTTP, or 0 if there was no answer */
	uint32_t unchanged; /* the validators still hold: no body was written */
	char etag[READER_TEXT_SIZE]; /* to store as they are; "" if none */
	char last_modified[READER_TEXT_SIZE];
	char error[READER_TEXT_SIZE]; /* never holds the URL or a header */
};

/*
 * NULL if out of memory. The first call starts its program, which lies beside
 * this executable; reader_stop(), which takes NULL, ends and reaps it.
 */
struct reader *reader_start(void);
void reader_stop(struct reader *reader);

/* Whom readers run as: "bloomgate" or else "nobody" for root, or the caller. */
uid_t reader_uid(void);

/*
 * Reads one list. Returns 0, or a negative errno with the report's error set
 * and no keys. Rejected lines are no failure. Free @result in either case. A
 * reader that has died is replaced by the next call.
 */
int reader_read(struct reader *reader, const struct reader_request *request,
		struct reader_result *result);
void reader_result_free(struct reader_result *result);

/*
 * Fetches a URL into a file, which is then a source like any other: it is
 * reader_read() that decompresses it, and that refuses an error page sent with
 * status 200. Returns 0, or a negative errno with the response's error set.
 * Proxies, and SSL_CERT_FILE for a private authority, come from the environment.
 */
int reader_download(struct reader *reader,
		    const struct reader_download *download,
		    struct reader_response *response);

#endif
