// SPDX-License-Identifier: LGPL-2.1-or-later
/* The public interface: text keys on top of the device. */
#include "lib/libbloomgate.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/device.h"
#include "lib/name.h"
#include "lib/prefix.h"

/* Enough to hide the system call, and few enough for a thread's stack. */
#define KEYS_PER_CALL 128
#define NAME_BYTES_PER_CALL 4096

static_assert((int)BLOOMGATE_IS_ABSENT == BLOOMGATE_ABSENT &&
		      (int)BLOOMGATE_IS_LISTED == BLOOMGATE_LISTED &&
		      (int)BLOOMGATE_IS_MAYBE == BLOOMGATE_MAYBE &&
		      (int)BLOOMGATE_IS_ALLOWED == BLOOMGATE_ALLOWED,
	      "verdicts are passed on as they are");

/* Constant once open, which is what lets threads share it. */
struct bloomgate {
	int device;
	enum bloomgate_kind kind;
	char set[BLOOMGATE_SET_SIZE];
};

struct operation {
	int (*submit)(int device, const struct device_batch *batch);
	const char *owner;
	uint32_t seconds;
};

/* The well-formed keys of one call, and where their results belong. */
struct call {
	size_t count;
	size_t name_bytes;
	struct bloomgate_key keys[KEYS_PER_CALL];
	int32_t results[KEYS_PER_CALL];
	int *destinations[KEYS_PER_CALL];
	char names[NAME_BYTES_PER_CALL + NAME_SIZE];
};

int bloomgate_open(struct bloomgate **gate, const char *set,
		   enum bloomgate_kind kind)
{
	struct bloomgate opened = { .kind = kind };

	*gate = NULL;
	if ((kind != BLOOMGATE_ADDRESSES && kind != BLOOMGATE_NAMES) ||
	    (set && !memccpy(opened.set, set, '\0', sizeof(opened.set))))
		return -EINVAL;
	opened.device = device_open(NULL);
	if (opened.device < 0)
		return opened.device;
	*gate = malloc(sizeof(**gate));
	if (!*gate) {
		close(opened.device);
		return -ENOMEM;
	}
	**gate = opened;
	return 0;
}

void bloomgate_close(struct bloomgate *gate)
{
	if (!gate)
		return;
	close(gate->device);
	free(gate);
}

static int encode(struct call *call, enum bloomgate_kind kind, const char *text)
{
	struct bloomgate_key *key = &call->keys[call->count];
	char *name = call->names + call->name_bytes;
	int length;

	if (!text)
		return -EINVAL;
	if (kind == BLOOMGATE_ADDRESSES)
		return prefix_parse(text, key);
	length = name_normalise(text, strlen(text), name);
	if (length < 0)
		return length;
	*key = device_name_key(name, length);
	call->name_bytes += length;
	return 0;
}

static int public_result(const struct operation *operation, int32_t result)
{
	if (result < 0 || operation->submit == device_query)
		return result;
	return result == BLOOMGATE_ADDED || result == BLOOMGATE_REMOVED;
}

static int send_call(const struct bloomgate *gate,
		     const struct operation *operation, struct call *call)
{
	const struct device_batch batch = {
		.set = gate->set,
		.owner = operation->owner,
		.count = call->count,
		.keys = call->keys,
		.results = call->results,
	};
	const int error = operation->submit(gate->device, &batch);

	for (size_t i = 0; !error && i < call->count; i++)
		*call->destinations[i] =
			public_result(operation, call->results[i]);
	call->count = 0;
	call->name_bytes = 0;
	return error;
}

static int run(const struct bloomgate *gate, const struct operation *operation,
	       const char *const *keys, size_t count, int *results)
{
	struct call call;
	int error = 0;

	call.count = 0;
	call.name_bytes = 0;
	for (size_t i = 0; !error && i < count; i++) {
		results[i] = encode(&call, gate->kind, keys[i]);
		if (results[i])
			continue;
		call.keys[call.count].seconds = operation->seconds;
		call.destinations[call.count++] = &results[i];
		if (call.count == KEYS_PER_CALL ||
		    call.name_bytes > NAME_BYTES_PER_CALL)
			error = send_call(gate, operation, &call);
	}
	return error ?: send_call(gate, operation, &call);
}

int bloomgate_query_batch(const struct bloomgate *gate, const char *const *keys,
			  size_t count, int *results)
{
	const struct operation query = { device_query, NULL, 0 };

	return run(gate, &query, keys, count, results);
}

int bloomgate_add_batch(const struct bloomgate *gate, const char *const *keys,
			size_t count, int *results, const char *owner,
			uint32_t seconds)
{
	const struct operation add = { device_add, owner, seconds };

	return run(gate, &add, keys, count, results);
}

int bloomgate_remove_batch(const struct bloomgate *gate,
			   const char *const *keys, size_t count, int *results,
			   const char *owner)
{
	const struct operation remove = { device_remove, owner, 0 };

	return run(gate, &remove, keys, count, results);
}

int bloomgate_query(const struct bloomgate *gate, const char *key)
{
	int result;

	return bloomgate_query_batch(gate, &key, 1, &result) ?: result;
}

int bloomgate_add(const struct bloomgate *gate, const char *key,
		  const char *owner, uint32_t seconds)
{
	int result;

	return bloomgate_add_batch(gate, &key, 1, &result, owner, seconds) ?:
		       result;
}

int bloomgate_remove(const struct bloomgate *gate, const char *key,
		     const char *owner)
{
	int result;

	return bloomgate_remove_batch(gate, &key, 1, &result, owner) ?: result;
}
