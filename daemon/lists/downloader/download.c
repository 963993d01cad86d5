// SPDX-License-Identifier: GPL-2.0
/*
 * One download. Redirects are followed here, not by libcurl, which would take a
 * custom header along to any host. Messages never use libcurl's error buffer,
 * which can quote the URL. A compressed body stays so: libcurl would not notice
 * that its end is missing, and libarchive does.
 */
#include "lists/downloader/download.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "keys/text.h"

#define MAX_REDIRECTS 10
#define CONNECT_SECONDS 30L
#define STALL_SECONDS 60L
#define PROGRESS_MSECS 100

#define HTTP_OK 200
#define HTTP_NOT_MODIFIED 304

struct origin {
	char *scheme;
	char *host;
	char *port;
};

struct transfer {
	const struct wire_download *request;
	struct reader_response *response;
	send_fn *send;
	const char *etag;
	const char *last_modified;
	struct text headers; /* each with its NUL */
	CURL *curl;
	CURLU *url;
	struct origin home;
	bool secure; /* the last request used TLS */
	bool abroad; /* some request has left @home */
	bool binary;
	char last_byte;
	int64_t deadline;
	int64_t next_progress;
	int body;
};

static __attribute__((format(printf, 2, 3))) bool
fail(struct transfer *transfer, const char *format, ...)
{
	char *error = transfer->response->error;
	va_list arguments;

	va_start(arguments, format);
	if (!*error)
		vsnprintf(error, READER_TEXT_SIZE, format, arguments);
	va_end(arguments);
	return false;
}

static int64_t now_msecs(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static long status_of(const struct transfer *transfer)
{
	long status = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
	return status;
}

static bool fail_too_large(struct transfer *transfer)
{
	return fail(transfer, "larger than the limit of %" PRIu64 " bytes",
		    transfer->request->max_bytes);
}

/* Any other answer's body is of no use, however long: stop at its start. */
static size_t on_body(char *data, size_t one, size_t size, void *context)
{
	struct transfer *transfer = context;

	size *= one;
	if (status_of(transfer) != HTTP_OK)
		return 0;
	transfer->binary |= !!memchr(data, '\0', size);
	if (size)
		transfer->last_byte = data[size - 1];
	transfer->response->bytes += size;
	if (transfer->response->bytes > transfer->request->max_bytes)
		return fail_too_large(transfer);
	for (size_t done = 0; done < size;) {
		const ssize_t written =
			write(transfer->body, data + done, size - done);

		if (written < 0)
			return fail(transfer, "cannot store the download: %s",
				    strerror(errno));
		done += written;
	}
	return size;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done,
		       curl_off_t to_upload, curl_off_t uploaded)
{
	const struct wire_progress progress = { done, total };
	struct transfer *transfer = context;

	(void)to_upload;
	(void)uploaded;
	if (done && now_msecs() >= transfer->next_progress) {
		transfer->send(WIRE_PROGRESS, &progress, sizeof(progress));
		transfer->next_progress = now_msecs() + PROGRESS_MSECS;
	}
	return 0;
}

static bool configure(struct transfer *transfer)
{
	const char *authorities = getenv("SSL_CERT_FILE");
	CURL *curl = transfer->curl;

	if (authorities && curl_easy_setopt(curl, CURLOPT_CAINFO, authorities))
		return false;
	return !(
		curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https") ||
		curl_easy_setopt(curl, CURLOPT_USERAGENT,
				 "bloomgate/" BLOOMGATE_VERSION) ||
		curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip") ||
		curl_easy_setopt(curl, CURLOPT_HTTP_CONTENT_DECODING, 0L) ||
		curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L) ||
		curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT,
				 CONNECT_SECONDS) ||
		curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L) ||
		curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, STALL_SECONDS) ||
		curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE,
				 (curl_off_t)transfer->request->max_bytes) ||
		curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body) ||
		curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer) ||
		curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress) ||
		curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer) ||
		curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L));
}

static void origin_free(struct origin *origin)
{
	curl_free(origin->scheme);
	curl_free(origin->host);
	curl_free(origin->port);
}

static bool origin_of(CURLU *url, struct origin *origin)
{
	return !curl_url_get(url, CURLUPART_SCHEME, &origin->scheme, 0) &&
	       text_is_one_of(text_of(origin->scheme),
			      WORDS("http", "https")) &&
	       !curl_url_get(url, CURLUPART_HOST, &origin->host, 0) &&
	       !curl_url_get(url, CURLUPART_PORT, &origin->port,
			     CURLU_DEFAULT_PORT);
}

/* Another port is another server, except on the usual step up to HTTPS. */
static bool is_home(const struct origin *home, const struct origin *origin)
{
	return !strcasecmp(home->host, origin->host) &&
	       (!strcmp(home->port, origin->port) ||
		(!strcmp(home->port, "80") && !strcmp(origin->port, "443")));
}

static bool go_to(struct transfer *transfer, const char *url)
{
	const bool redirected = transfer->home.host;
	const bool was_secure = transfer->secure;
	struct origin origin = { 0 };

	if (curl_url_set(transfer->url, CURLUPART_URL, url, 0) ||
	    !origin_of(transfer->url, &origin)) {
		origin_free(&origin);
		return fail(transfer, "%s is not a valid HTTP or HTTPS URL",
			    redirected ? "the target of a redirect" :
					 "the address");
	}
	transfer->secure = !strcmp(origin.scheme, "https");
	if (redirected) {
		transfer->abroad |= !is_home(&transfer->home, &origin);
		origin_free(&origin);
	} else {
		transfer->home = origin;
	}
	if (was_secure && !transfer->secure)
		return fail(transfer, "refused a redirect from HTTPS to HTTP");
	return true;
}

static bool add_header(struct transfer *transfer, struct curl_slist **headers,
		       const char *name, const char *value)
{
	struct curl_slist *longer = NULL;
	char *line;

	if (!*value)
		return true;
	if (strpbrk(value, "\r\n"))
		return fail(transfer, "a header holds a line break");
	if (asprintf(&line, "%s%s", name, value) >= 0) {
		longer = curl_slist_append(*headers, line);
		free(line);
	}
	if (!longer)
		return fail(transfer, "out of memory");
	*headers = longer;
	return true;
}

static bool make_headers(struct transfer *transfer, struct curl_slist **headers)
{
	for (const char *header = transfer->headers.start;
	     !transfer->abroad && header < transfer->headers.end;
	     header += strlen(header) + 1)
		if (!add_header(transfer, headers, "", header))
			return false;
	return add_header(transfer, headers,
			  "If-None-Match: ", transfer->etag) &&
	       add_header(transfer, headers,
			  "If-Modified-Since: ", transfer->last_modified);
}

static bool explain(struct transfer *transfer, CURLcode code)
{
	long system_error = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_OS_ERRNO, &system_error);
	switch (code) {
	case CURLE_FILESIZE_EXCEEDED:
		return fail_too_large(transfer);
	case CURLE_PARTIAL_FILE:
		return fail(transfer, "the download was cut short");
	case CURLE_OPERATION_TIMEDOUT:
		return fail(transfer, "the download timed out");
	case CURLE_PEER_FAILED_VERIFICATION:
		return fail(
			transfer,
			"the server's TLS certificate is not trusted, has expired or is for another name");
	default:
		return fail(transfer, "%s%s%s", curl_easy_strerror(code),
			    system_error ? ": " : "",
			    system_error ? strerror((int)system_error) : "");
	}
}

static bool perform(struct transfer *transfer)
{
	const int64_t left = transfer->deadline - now_msecs();
	struct curl_slist *headers = NULL;
	CURL *curl = transfer->curl;
	CURLcode code = CURLE_OUT_OF_MEMORY;

	if (left <= 0)
		return explain(transfer, CURLE_OPERATION_TIMEDOUT);
	if (make_headers(transfer, &headers) &&
	    !curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers) &&
	    !curl_easy_setopt(curl, CURLOPT_CURLU, transfer->url) &&
	    !curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)left))
		code = curl_easy_perform(curl);
	curl_slist_free_all(headers);
	transfer->response->status = status_of(transfer);
	if (code == CURLE_WRITE_ERROR && status_of(transfer) != HTTP_OK)
		return true;
	return !code || explain(transfer, code);
}

static const char *header_of(const struct transfer *transfer, const char *name)
{
	struct curl_header *header;

	if (curl_easy_header(transfer->curl, name, 0, CURLH_HEADER, -1,
			     &header))
		return "";
	return header->value;
}

/* Half a validator would be worse than none. */
static void keep_header(const struct transfer *transfer, const char *name,
			char value[READER_TEXT_SIZE])
{
	if (snprintf(value, READER_TEXT_SIZE, "%s",
		     header_of(transfer, name)) >= READER_TEXT_SIZE)
		*value = '\0';
}

/* Where only hanging up ends a body, its last byte is all there is to go by. */
static bool seems_cut_short(const struct transfer *transfer)
{
	long version = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_HTTP_VERSION, &version);
	return version < CURL_HTTP_VERSION_2_0 && !transfer->binary &&
	       !*header_of(transfer, "Content-Length") &&
	       !*header_of(transfer, "Transfer-Encoding") &&
	       !(transfer->last_byte && strchr("\r\n]}>", transfer->last_byte));
}

static void conclude(struct transfer *transfer)
{
	struct reader_response *response = transfer->response;
	const bool conditional = *transfer->etag || *transfer->last_modified;
	curl_off_t seconds = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_RETRY_AFTER, &seconds);
	response->retry_after_seconds = seconds > 0 ? seconds : 0;
	response->unchanged = conditional &&
			      response->status == HTTP_NOT_MODIFIED;
	if (response->status != HTTP_OK && !response->unchanged) {
		fail(transfer, "the server answered with HTTP status %" PRIu32,
		     response->status);
		return;
	}
	if (!response->unchanged && seems_cut_short(transfer)) {
		explain(transfer, CURLE_PARTIAL_FILE);
		return;
	}
	keep_header(transfer, "ETag", response->etag);
	keep_header(transfer, "Last-Modified", response->last_modified);
}

static const char *redirect_of(const struct transfer *transfer)
{
	const long status = status_of(transfer);

	if (status / 100 != 3 || status == HTTP_NOT_MODIFIED)
		return "";
	return header_of(transfer, "Location");
}

static void follow(struct transfer *transfer, const char *url)
{
	for (unsigned int i = 0; i <= MAX_REDIRECTS; i++) {
		if (!go_to(transfer, url) || !perform(transfer))
			return;
		url = redirect_of(transfer);
		if (!*url) {
			conclude(transfer);
			return;
		}
	}
	fail(transfer, "more than %d redirects", MAX_REDIRECTS);
}

static const char *take_string(struct text *strings)
{
	struct text string = *strings;
	const char *end = text_find(string, '\0');

	if (!end)
		return "";
	strings->start = end + 1;
	return string.start;
}

void download(const struct wire_download *request, size_t size, int body,
	      send_fn *send, struct reader_response *response)
{
	struct transfer transfer = {
		.request = request,
		.response = response,
		.send = send,
		.headers = { request->strings, (const char *)request + size },
		.curl = curl_easy_init(),
		.url = curl_url(),
		.deadline =
			now_msecs() + 1000 * (int64_t)request->timeout_seconds,
		.body = body,
	};
	const char *url = take_string(&transfer.headers);

	*response = (struct reader_response){ 0 };
	transfer.etag = take_string(&transfer.headers);
	transfer.last_modified = take_string(&transfer.headers);
	if (!geteuid())
		fail(&transfer,
		     "will not download as root, and lacks CAP_SETUID and CAP_SETGID to become another user");
	else if (!transfer.curl || !transfer.url || !configure(&transfer))
		fail(&transfer, "cannot set up libcurl");
	else
		follow(&transfer, url);
	curl_easy_cleanup(transfer.curl);
	curl_url_cleanup(transfer.url);
	origin_free(&transfer.home);
}
