// SPDX-License-Identifier: GPL-2.0
#include "service/download.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "keys/escape.h"
#include "service/diff.h"
#include "service/guard.h"
#include "service/kernel.h"
#include "service/ledger.h"
#include "service/record.h"
#include "service/sources.h"
#include "service/task.h"

#define TIMEOUT_SECONDS 600

struct download {
	const struct config *config;
	const struct config_list *list;
	bool force;
	struct reader *reader;
	struct sources
		sources; /* drafts, in place of the bodies that changed */
	bool changed;
	json_t *old_validators;
	json_t *validators;
	struct attempt attempt;
	json_t *diff;
	struct failure failure;
};

/* Lists are kept from cutting off the readers for as long as one downloads. */
static void spare_readers(int change)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static int downloads;
	struct failure ignored;
	struct kernel kernel;
	LOCKED(&lock);

	downloads += change;
	if (!kernel_open_device(&kernel, &ignored))
		device_spare(kernel.device, reader_uid(),
			     downloads ? TIMEOUT_SECONDS : 0);
	kernel_close(&kernel);
}

int download_spared(struct reader *reader,
		    const struct reader_download *request,
		    struct reader_response *response)
{
	int err;

	spare_readers(+1);
	err = reader_download(reader, request, response);
	spare_readers(-1);
	return err;
}

static const char *validator(const json_t *pair, size_t which)
{
	return json_string_length(json_array_get(pair, which)) ?
		       json_string_value(json_array_get(pair, which)) :
		       NULL;
}

static int fetch_into(struct download *download, size_t url, int body,
		      struct reader_response *response)
{
	const struct config_list *list = download->list;
	json_t *known = access(download->sources.paths[url].text, F_OK) ?
				NULL :
				json_array_get(download->old_validators, url);
	const struct reader_download request = {
		.url = list->from.items[url],
		.headers = (const char *const *)list->headers.items,
		.header_count = list->headers.count,
		.etag = validator(known, 0),
		.last_modified = validator(known, 1),
		.timeout_seconds = TIMEOUT_SECONDS,
		.body = body,
	};
	int err;

	err = download_spared(download->reader, &request, response);
	download->attempt.answered |= response->status != 0;
	download->attempt.retry_after = response->retry_after_seconds;
	if (err)
		return fail_with(&download->failure, err, "%s",
				 response->error);
	json_array_append_new(download->validators,
			      response->unchanged && known ?
				      json_incref(known) :
				      json_pack("[ss]", response->etag,
						response->last_modified));
	return 0;
}

static int fetch(struct download *download, size_t url)
{
	struct path *path = &download->sources.paths[url];
	struct reader_response response = {};
	int err = files_make_parent(path->text, 0700);
	FILE *draft = err ? NULL : files_begin(path->text, 0600);

	if (!draft)
		return record_fail(&download->failure, err ?: -errno, "write",
				   path->text);
	err = fetch_into(download, url, fileno(draft), &response);
	if (!err && fsync(fileno(draft)))
		err = record_fail(&download->failure, -errno, "write",
				  path->text);
	fclose(draft);
	if (!err && !response.unchanged) {
		*path = files_draft(path->text);
		download->changed = true;
	}
	return err;
}

static int discard_piece(const struct keys *piece, void *context)
{
	(void)piece;
	(void)context;
	return 0;
}

/* A bloom set's list can be too large to hold, and is only counted. */
static int read_list(struct download *download, struct sources *sources,
		     struct reader_result *result)
{
	if (download->config->sets[download->list->set].bloom) {
		sources->plan.reader.consume = discard_piece;
		sources->plan.reader.unsorted = true;
	}
	return reader_read(download->reader, &sources->plan.reader, result);
}

/* Without a last good download, @old stays empty. */
static bool read_old(struct download *download, struct reader_result *old)
{
	struct sources sources;
	bool found =
		!sources_open(download->config, download->list, &sources) &&
		!read_list(download, &sources, old);

	sources_close(&sources);
	return found;
}

static int judge(struct download *download)
{
	struct reader_result old = {}, new = {};
	struct failure suspicion;
	int err = read_list(download, &download->sources, &new);

	if (err) {
		failure_set(&download->failure, "%s", new.report.error);
	} else if (read_old(download, &old) && download->list->guard &&
		   !download->force) {
		err = guard_check(download->reader,
				  &download->sources.plan.reader, &old, &new,
				  &suspicion);
		if (err)
			failure_set(
				&download->failure,
				"held back: %s; `bloomgate update %s --force` accepts it",
				suspicion.message, download->list->name);
	}
	if (!err && !download->config->sets[download->list->set].bloom)
		download->diff = diff_describe(&old.keys, &new.keys);
	reader_result_free(&old);
	reader_result_free(&new);
	return err;
}

static int accept_body(struct download *download, size_t url)
{
	const struct path body = sources_body(download->list, url);
	int err = files_rename(download->sources.paths[url].text, body.text);

	return record_fail(&download->failure, err, "write", body.text);
}

static int attempt(struct download *download)
{
	const size_t urls = download->list->from.count;
	int err = sources_name(download->config, download->list,
			       &download->sources);

	if (err)
		return fail_with(&download->failure, err, "%s",
				 download->sources.plan.error);
	download->reader = reader_start();
	if (!download->reader)
		return fail_memory(&download->failure);
	for (size_t url = 0; !err && url < urls; url++)
		err = fetch(download, url);
	if (!err && !download->changed)
		download->diff = diff_describe(NULL, NULL);
	else if (!err)
		err = judge(download);
	for (size_t url = 0; !err && url < urls; url++)
		err = accept_body(download, url);
	return err;
}

static void note(struct download *download, int err)
{
	const char *error = err ? download->failure.message : "";
	const struct config_list *list = download->list;
	const time_t now = time(NULL);
	struct ledger ledger;

	ledger_get(list, &ledger);
	download->attempt.time = now;
	download->attempt.failures = err ? ledger.last.failures + 1 : 0;
	download->attempt.jitter = arc4random_uniform(SCHEDULE_JITTER_STEPS);
	ledger.last = download->attempt;
	ledger.succeeded = err ? ledger.succeeded : now;
	ledger.failing_since = err ? ledger.failing_since ?: now : 0;
	ledger.serial += !err && download->changed;
	escape_text(ledger.error, sizeof(ledger.error), error, strlen(error));
	if (err)
		log_say(LOG_WARNING, "list %s: %s", list->name, error);
	err = ledger_put(list, &ledger, err ? NULL : download->validators);
	if (err)
		log_say(LOG_WARNING, "list %s: cannot note the download: %s",
			list->name, strerror(-err));
}

json_t *download_list(const struct config *config,
		      const struct config_list *list, bool force)
{
	/* A 304 cannot mend a body that was damaged on this disk. */
	json_auto_t *old_validators = force ? NULL : ledger_validators(list);
	json_auto_t *validators = json_array();
	struct download download = {
		.config = config,
		.list = list,
		.force = force,
		.old_validators = old_validators,
		.validators = validators,
	};

	note(&download, attempt(&download));
	for (size_t url = 0; url < list->from.count; url++)
		unlink(files_draft(sources_body(list, url).text).text);
	reader_stop(download.reader);
	sources_close(&download.sources);
	return download.diff;
}

uint64_t download_bytes(const struct config_list *list)
{
	uint64_t bytes = 0;
	struct stat status;

	for (size_t url = 0; url < list->from.count; url++)
		if (!stat(files_draft(sources_body(list, url).text).text,
			  &status))
			bytes += status.st_size;
	return bytes;
}
