// SPDX-License-Identifier: GPL-2.0
#include "service/denied.h"

#include <stdatomic.h>
#include <time.h>

#include "keys/keys.h"
#include "lib/denied.h"
#include "service/kernel.h"
#include "service/problems.h"
#include "service/record.h"
#include "service/state.h"
#include "service/task.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool touched;
static bool known_empty;

struct writing {
	struct denied_writer *writer;
	const struct kernel_set *set;
	const struct config *config;
	uint32_t lists[BLOOMGATE_MAX_LISTS];
	json_t *owners; /* each one's handle, by name */
};

static bool allows(const struct kernel_set *set)
{
	return set->policy.action == BLOOMGATE_ACTION_ALLOW;
}

/* plan_protect() cannot see the accounts that a directory does not enumerate. */
static uint32_t add_source(const struct writing *writing, const char *name,
			   bool spares_accounts)
{
	const enum denied_effect denial =
		spares_accounts ? DENIED_SPARES_ACCOUNTS : DENIED_DENIES;

	return denied_source(writing->writer, writing->set->name, name,
			     allows(writing->set) ? DENIED_ALLOWS : denial);
}

static bool concerns_pam(const struct kernel_set *set)
{
	return set->policy.type == BLOOMGATE_TYPE_NAME &&
	       (allows(set) || set->policy.action == BLOOMGATE_ACTION_DROP) &&
	       (set->stats.entries || set->stats.bans || set->stats.bits_set);
}

static int add_chunk(const struct netlink_chunk *chunk, void *context)
{
	const struct keys keys = { .names = { (void *)chunk->data,
					      chunk->size } };
	const struct writing *writing = context;
	const struct bloomgate_name *name = NULL;

	if (chunk->kind == BLOOMGATE_A_BITS) {
		denied_add_bits(writing->writer, chunk->data, chunk->size);
		return 0;
	}
	while ((name = keys_next_name(&keys, name)))
		denied_add(writing->writer, writing->lists[name->label],
			   (const char *)name->text, name_length(name), 0);
	return 0;
}

static int add_ban(const struct netlink_ban *ban, void *context)
{
	const struct writing *writing = context;
	json_t *handle = json_object_get(writing->owners, ban->owner);

	if (!handle) {
		handle = json_integer(
			add_source(writing, ban->owner,
				   !strcmp(ban->owner, CROWDSEC_OWNER) &&
					   !writing->config->crowdsec.local));
		if (json_object_set_new(writing->owners, ban->owner, handle))
			return -ENOMEM;
	}
	denied_add(writing->writer, json_integer_value(handle),
		   (const char *)(uintptr_t)ban->key.name, ban->key.length,
		   ban->msecs ? time(NULL) + ban->key.seconds : 0);
	return 0;
}

static int add_set(struct kernel *kernel, struct denied_writer *writer,
		   const struct config *config, const struct kernel_set *set)
{
	json_auto_t *owners = json_object();
	struct writing writing = { writer, set, config, .owners = owners };
	int err;

	if (set->policy.bloom)
		denied_add_bloom(writer, set->name, allows(set), &set->bloom);
	for (size_t i = 0; !set->policy.bloom && i < set->list_count; i++) {
		const char *name = set->lists[i].name;
		const struct config_list *list = config_find_list(config, name);

		writing.lists[i] = add_source(
			&writing, name, list && config_spares_accounts(list));
	}
	err = netlink_get_entries(kernel->link, set->name, add_chunk, &writing);
	if (err || set->policy.bloom)
		return err;
	return netlink_get_bans(kernel->link, set->name, NULL, add_ban,
				&writing);
}

static int write_file(struct kernel *kernel, const struct kernel_sets *sets,
		      void *context)
{
	const struct path *path = context;
	struct denied_writer *writer;
	struct state *state;
	bool empty = true;
	int err = 0;

	for (size_t i = 0; i < sets->count; i++)
		empty = empty && !concerns_pam(&sets->items[i]);
	if (empty && known_empty)
		return 0;
	state = state_current();
	writer = denied_begin(path->text);
	for (size_t i = 0; !err && i < sets->count; i++)
		if (concerns_pam(&sets->items[i]))
			err = add_set(kernel, writer, state->config,
				      &sets->items[i]);
	state_put(state);
	if (err)
		denied_abort(writer);
	else
		err = denied_commit(writer);
	known_empty = empty && !err;
	return err;
}

void denied_touch(void)
{
	touched = true;
}

int denied_sync(struct failure *failure)
{
	struct path path = files_path(DENIED_FILE);
	struct kernel kernel;
	int err = 0;
	LOCKED(&lock);

	if (!touched)
		return 0;
	/* A module that is missing, or still empty, is what the file is for. */
	if (!kernel_open_device(&kernel, failure) &&
	    kernel_is_attached(&kernel)) {
		touched = false;
		err = kernel_dump(&kernel, write_file, &path);
		if (err) {
			touched = true;
			record_fail(failure, err, "write", path.text);
		}
		problem_report(PROBLEM_DENIED, err, failure);
	}
	kernel_close(&kernel);
	return err;
}
