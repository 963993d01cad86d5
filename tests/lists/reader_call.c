// SPDX-License-Identifier: GPL-2.0
/*
 * Makes one call of lists/reader.h, and prints the answer as NAME=VALUE lines.
 *
 *	reader-call [-n] [-a] [-u] [-o ONLY] [-f KEY] [-g GROWING] FILE...
 *	reader-call -d URL [-H HEADER] [-e ETAG] [-m DATE] [-t SECS] [-s BYTES] FILE
 *
 * With -u, the file GROWING gains a line whenever keys come.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lists/reader.h"

#define MAX_SOURCES 64

struct options {
	struct reader_request request;
	struct reader_download download;
	struct range sought;
	const char *header;
	const char *growing;
	const char *key;
	uint64_t streamed;
};

static int count_piece(const struct keys *piece, void *context)
{
	struct options *options = context;
	FILE *file = options->growing ? fopen(options->growing, "a") : NULL;
	struct keys_count count;

	if (file && (fputs("#\n", file) < 0 || fclose(file)))
		return -errno;
	keys_count(piece, &count);
	options->streamed += count.v4_ranges + count.v6_ranges + count.names;
	return 0;
}

static void print_result(const struct reader_result *result)
{
	const struct reader_report *report = &result->report;
	struct keys_count count;

	keys_count(&result->keys, &count);
	printf("format=%s\nentries=%" PRIu64 "\nrejected=%" PRIu64
	       "\nv4_ranges=%zu\nv4_addresses=%" PRIu64
	       "\nv6_ranges=%zu\nnames=%zu\nerror=%s\n",
	       report->format, report->entries, report->rejected,
	       count.v4_ranges, count.v4_addresses, count.v6_ranges,
	       count.names, report->error);
	for (size_t i = 0; i < result->hit_count; i++) {
		const struct reader_hit *hit = &result->hits[i];

		printf("%s=%" PRIu32 ":%" PRIu64 " %s (%s)\n",
		       hit->is_exception ? "exception" : "hit", hit->source,
		       hit->line, hit->entry, hit->comment);
	}
}

static int call_read(struct reader *reader, struct options *options,
		     char **paths)
{
	struct reader_source sources[MAX_SOURCES];
	struct reader_request request = options->request;
	struct reader_result result;
	int status;

	request.sources = sources;
	for (; *paths && request.source_count < MAX_SOURCES; paths++)
		sources[request.source_count++] =
			(struct reader_source){ .path = *paths };
	if (request.names)
		request.find_name = options->key;
	else if (options->key &&
		 !range_parse(options->key, strlen(options->key),
			      &options->sought))
		request.find_range = &options->sought;
	if (request.unsorted) {
		request.consume = count_piece;
		request.context = options;
	}
	status = reader_read(reader, &request, &result);
	print_result(&result);
	printf("streamed=%" PRIu64 "\n", options->streamed);
	reader_result_free(&result);
	return status;
}

static void print_progress(uint64_t done, uint64_t total, void *unused)
{
	(void)unused;
	printf("progress=%" PRIu64 "/%" PRIu64 "\n", done, total);
}

static int call_download(struct reader *reader, struct options *options,
			 const char *path)
{
	struct reader_download *download = &options->download;
	struct reader_response response;
	int status;

	download->headers = &options->header;
	download->header_count = options->header ? 1 : 0;
	download->progress = print_progress;
	download->body = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
	if (download->body < 0)
		err(EXIT_FAILURE, "%s", path);
	status = reader_download(reader, download, &response);
	close(download->body);
	printf("status=%" PRIu32 "\nunchanged=%" PRIu32 "\nbytes=%" PRIu64
	       "\nretry_after=%" PRIu64
	       "\netag=%s\nlast_modified=%s\nerror=%s\n",
	       response.status, response.unchanged, response.bytes,
	       response.retry_after_seconds, response.etag,
	       response.last_modified, response.error);
	return status;
}

static void take_option(struct options *options, int option)
{
	const char **const strings[] = {
		['o'] = &options->request.only,
		['f'] = &options->key,
		['g'] = &options->growing,
		['d'] = &options->download.url,
		['H'] = &options->header,
		['e'] = &options->download.etag,
		['m'] = &options->download.last_modified,
		['z'] = NULL,
	};

	if (option == '?')
		exit(EXIT_FAILURE);
	if (strings[option])
		*strings[option] = optarg;
	options->request.names |= option == 'n';
	options->request.allowing |= option == 'a';
	options->request.unsorted |= option == 'u';
	if (option == 't')
		options->download.timeout_seconds = strtoul(optarg, NULL, 10);
	if (option == 's')
		options->download.max_bytes = strtoull(optarg, NULL, 10);
}

int main(int argc, char **argv)
{
	struct options options = { 0 };
	struct reader *reader;
	int option, status;

	while ((option = getopt(argc, argv, "nauo:f:g:d:H:e:m:t:s:")) != -1)
		take_option(&options, option);
	reader = optind < argc ? reader_start() : NULL;
	if (!reader)
		err(EXIT_FAILURE, "no file, or no reader");
	status = options.download.url ?
			 call_download(reader, &options, argv[optind]) :
			 call_read(reader, &options, argv + optind);
	reader_stop(reader);
	return status ? 2 : 0;
}
