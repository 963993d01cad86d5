// SPDX-License-Identifier: GPL-2.0
#include "service/lapi.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "keys/unreadable.h"
#include "keys/text.h"
#include "service/download.h"

#define TIMEOUT_SECONDS 600
/* About 700,000 decisions, which take ten times this to parse. */
#define MAX_ANSWER_BYTES (128U << 20)
#define MAX_KEY 256
#define HEADER_SIZE (MAX_KEY + 32)
#define HTTP_FORBIDDEN 403

static void put_filter(FILE *url, const char *name, const char *words)
{
	if (!words)
		return;
	fprintf(url, "&%s=", name);
	for (const unsigned char *c = (const unsigned char *)words; *c; c++)
		if (isalnum(*c) || strchr(",-._", *c))
			fputc(*c, url);
		else
			fprintf(url, "%%%02X", *c);
}

char *lapi_url(const struct config_crowdsec *config, bool full)
{
	struct text base = text_of(config->url);
	char *text = NULL;
	size_t size;
	FILE *url = open_memstream(&text, &size);

	if (!url)
		return NULL;
	while (!text_is_empty(base) && base.end[-1] == '/')
		base.end--;
	/* Left to itself, the API hides a shorter ban behind a longer one. */
	fprintf(url,
		"%.*s/v1/decisions/stream?dedup=false&scopes=ip,range,username%s",
		TEXT_ARGS(base), full ? "&startup=true" : "");
	put_filter(url, "origins", config->origins);
	put_filter(url, "scenarios_containing", config->scenarios_containing);
	put_filter(url, "scenarios_not_containing",
		   config->scenarios_not_containing);
	fclose(url);
	return text;
}

/* Read at each pull, so that a new key needs no reload. */
static int read_key(const char *path, char header[HEADER_SIZE],
		    struct failure *failure)
{
	const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char bytes[MAX_KEY];
	const ssize_t size = file < 0 ? -1 : read(file, bytes, sizeof(bytes));
	struct text key = { bytes, bytes + MAX(size, 0) };
	bool whole = size < MAX_KEY;

	if (size < 0)
		failure_set(failure, "cannot read the key file %s: %s", path,
			    unreadable(errno).text);
	if (file >= 0)
		close(file);
	if (size < 0)
		return -EIO;
	text_take(&key, "\xef\xbb\xbf");
	key = text_trim(key);
	for (const char *c = key.start; c < key.end; c++)
		whole &= *c >= ' ' && *c <= '~';
	if (!whole || text_is_empty(key))
		return fail_with(
			failure, -EINVAL,
			"%s should hold the bouncer's key and nothing else",
			path);
	snprintf(header, HEADER_SIZE, "X-Api-Key: %.*s", TEXT_ARGS(key));
	return 0;
}

static int fetch(const struct config_crowdsec *config, bool full, int body,
		 struct failure *failure)
{
	char header[HEADER_SIZE], *url = lapi_url(config, full);
	const struct reader_download request = {
		.url = url,
		/* The downloader leaves unpacking to the reader of lists. */
		.headers = (const char *const[]){ header,
						  "Accept-Encoding: identity" },
		.header_count = 2,
		.timeout_seconds = TIMEOUT_SECONDS,
		.max_bytes = MAX_ANSWER_BYTES,
		.body = body,
	};
	struct reader *reader = url ? reader_start() : NULL;
	struct reader_response response = {};
	int err = reader ? read_key(config->key_file, header, failure) :
			   fail_memory(failure);

	if (!err && download_spared(reader, &request, &response))
		err = response.status == HTTP_FORBIDDEN ?
			      fail_with(
				      failure, -EACCES,
				      "the API refuses the key in %s; `cscli bouncers add NAME` makes one",
				      config->key_file) :
			      fail_with(failure, -EIO, "%s", response.error);
	reader_stop(reader);
	free(url);
	return err;
}

static json_t *parse(int body, struct failure *failure)
{
	const off_t size = lseek(body, 0, SEEK_END);
	void *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, body, 0);
	json_t *answer = NULL;

	if (text != MAP_FAILED) {
		/* One odd username must not make the whole answer unreadable. */
		answer = json_loadb(text, size, JSON_ALLOW_NUL, NULL);
		munmap(text, size);
	}
	if (!answer)
		failure_set(failure,
			    "the answer is not JSON; is 'url' the Local API?");
	return answer;
}

json_t *lapi_pull(const struct config_crowdsec *config, bool full,
		  struct failure *failure)
{
	const int body = memfd_create("decisions", MFD_CLOEXEC);
	json_t *answer;

	if (body < 0) {
		failure_set(failure, "cannot hold the answer: %m");
		return NULL;
	}
	answer = fetch(config, full, body, failure) ? NULL :
						      parse(body, failure);
	close(body);
	return answer;
}
