// SPDX-License-Identifier: GPL-2.0
#include "service/ledger.h"

#include "keys/escape.h"
#include "service/protocol.h"
#include "service/record.h"
#include "service/sources.h"
#include "service/task.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static json_t *entries; /* by download id */

static struct path path_of(const struct config_list *list)
{
	return files_path(FILES_DOWNLOADS "/%s.ledger", sources_id(list).text);
}

static json_t *find_entry(const struct config_list *list)
{
	const struct download_id id = sources_id(list);
	json_t *entry;

	entries = entries ?: json_object();
	if (json_object_get(entries, id.text))
		return json_object_get(entries, id.text);
	if (record_load(path_of(list).text, &entry, NULL, 0)) {
		json_decref(entry);
		entry = json_object();
	}
	json_object_set_new(entries, id.text, entry);
	return json_object_get(entries, id.text);
}

void ledger_get(const struct config_list *list, struct ledger *ledger)
{
	LOCKED(&lock);
	const json_t *entry = find_entry(list);
	const char *error =
		json_string_value(json_object_get(entry, "error")) ?: "";

	*ledger = (struct ledger){
		.last.time = protocol_number(entry, "attempted"),
		.last.failures = protocol_number(entry, "failures"),
		.last.answered =
			json_is_true(json_object_get(entry, "answered")),
		.last.retry_after = protocol_number(entry, "retry_after"),
		.last.jitter = protocol_number(entry, "jitter") %
			       SCHEDULE_JITTER_STEPS,
		.succeeded = protocol_number(entry, "succeeded"),
		.failing_since = protocol_number(entry, "failing_since"),
		.serial = protocol_number(entry, "serial"),
	};
	escape_text(ledger->error, sizeof(ledger->error), error, strlen(error));
}

time_t ledger_next(const struct config_list *list, const struct ledger *ledger)
{
	if (!ledger->last.failures && !sources_are_downloaded(list))
		return time(NULL);
	return schedule_next(&ledger->last, list->refresh, time(NULL));
}

json_t *ledger_validators(const struct config_list *list)
{
	LOCKED(&lock);

	return json_incref(json_object_get(find_entry(list), "validators"));
}

static json_t *remember(const struct config_list *list,
			const struct ledger *ledger, json_t *validators)
{
	LOCKED(&lock);
	json_t *entry = json_pack(
		"{sI sI sb sI sI sI sI sI ss sO*}", "attempted",
		(json_int_t)ledger->last.time, "failures",
		(json_int_t)ledger->last.failures, "answered",
		ledger->last.answered, "retry_after",
		(json_int_t)ledger->last.retry_after, "jitter",
		(json_int_t)ledger->last.jitter, "succeeded",
		(json_int_t)ledger->succeeded, "failing_since",
		(json_int_t)ledger->failing_since, "serial",
		(json_int_t)ledger->serial, "error", ledger->error,
		"validators",
		validators ?: json_object_get(find_entry(list), "validators"));

	json_object_set_new(entries, sources_id(list).text, json_copy(entry));
	return entry;
}

int ledger_put(const struct config_list *list, const struct ledger *ledger,
	       json_t *validators)
{
	return record_save(path_of(list).text,
			   remember(list, ledger, validators), NULL, 0);
}
