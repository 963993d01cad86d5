// SPDX-License-Identifier: GPL-2.0
#include "service/copy.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "service/record.h"
#include "service/task.h"

#define PARTS 3

struct copy {
	atomic_uint references;
	char name[BLOOMGATE_LIST_SIZE];
	const char *kind;
	json_t *reading;
	pthread_mutex_t lock; /* for the rest */
	struct keys keys;
	unsigned int users;
	bool saved;
};

static const char *kind_of(const struct config *config,
			   const struct config_list *list)
{
	const struct config_set *set = &config->sets[list->set];
	bool allows = set->unlisted || set->action == BLOOMGATE_ACTION_ALLOW;

	if (set->type == BLOOMGATE_TYPE_NAME)
		return allows ? "allowed names" : "names";
	return allows ? "allowed addresses" : "addresses";
}

static struct path path_of(const char *list)
{
	return files_path(FILES_LISTS "/%s.keys", list);
}

struct copy *copy_new(const struct config *config,
		      const struct config_list *list, struct keys *keys,
		      json_t *reading)
{
	struct copy *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;
	*copy = (struct copy){
		.references = 1,
		.kind = kind_of(config, list),
		.reading = json_incref(reading),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.keys = *keys,
	};
	memcpy(copy->name, list->name, sizeof(copy->name));
	*keys = (struct keys){};
	return copy;
}

static bool is_of_kind(const json_t *head, const char *kind)
{
	const char *found = json_string_value(json_object_get(head, "kind"));

	return found && !strcmp(found, kind);
}

struct copy *copy_find(const struct config *config,
		       const struct config_list *list, json_t **reading,
		       time_t *loaded)
{
	json_auto_t *head = NULL;
	struct copy *copy = NULL;
	struct keys none = {};
	struct stat status;
	FILE *file;

	if (record_open(path_of(list->name).text, RECORD_PARTS, "re", &file,
			&head))
		return NULL;
	if (is_of_kind(head, kind_of(config, list)) &&
	    !fstat(fileno(file), &status))
		copy = copy_new(config, list, &none,
				json_object_get(head, "reading"));
	fclose(file);
	if (!copy)
		return NULL;
	copy->saved = true;
	*reading = json_incref(copy->reading);
	*loaded = status.st_mtime;
	return copy;
}

bool copy_suits(const struct copy *copy, const struct config *config,
		const struct config_list *list)
{
	return !strcmp(copy->kind, kind_of(config, list)) &&
	       !strcmp(copy->name, list->name);
}

struct copy *copy_get(struct copy *copy)
{
	if (copy)
		copy->references++;
	return copy;
}

void copy_put(struct copy *copy)
{
	if (!copy || --copy->references)
		return;
	keys_free(&copy->keys);
	json_decref(copy->reading);
	free(copy);
}

static int read_back(struct copy *copy)
{
	const struct path path = path_of(copy->name);
	struct buffer parts[PARTS] = {};
	json_auto_t *head = NULL;
	struct failure failure;
	int err = record_load(path.text, &head, parts, PARTS);

	copy->keys = (struct keys){ parts[0], parts[1], parts[2] };
	if (!err &&
	    !(is_of_kind(head, copy->kind) && keys_are_valid(&copy->keys) &&
	      keys_are_merged(&copy->keys)))
		err = -EBADMSG;
	if (err) {
		keys_free(&copy->keys);
		record_fail(&failure, err, "read", path.text);
		log_say(LOG_WARNING, "%s", failure.message);
	}
	return err;
}

const struct keys *copy_use(struct copy *copy)
{
	LOCKED(&copy->lock);

	if (copy->saved && !copy->users && read_back(copy))
		return NULL;
	copy->users++;
	return &copy->keys;
}

void copy_done(struct copy *copy)
{
	LOCKED(&copy->lock);

	if (!--copy->users && copy->saved)
		keys_free(&copy->keys);
}

int copy_save(struct copy *copy, size_t most, struct failure *failure)
{
	LOCKED(&copy->lock);
	const struct buffer parts[PARTS] = { copy->keys.v4, copy->keys.v6,
					     copy->keys.names };
	const struct path path = path_of(copy->name);
	int err;

	if (copy->saved || parts[0].size + parts[1].size + parts[2].size > most)
		return 0;
	err = record_save(path.text,
			  json_pack("{ss sO}", "kind", copy->kind, "reading",
				    copy->reading),
			  parts, PARTS);
	if (err)
		return record_fail(failure, err, "write", path.text);
	copy->saved = true;
	if (!copy->users)
		keys_free(&copy->keys);
	return 0;
}

static bool is_wanted(const char *name, time_t changed, const void *context)
{
	const struct config *config = context;

	(void)changed;
	for (size_t i = 0; i < config->list_count; i++)
		if (files_belongs(name, config->lists[i].name, ".keys"))
			return true;
	return false;
}

void copy_prune(const struct config *config)
{
	files_prune(FILES_LISTS, is_wanted, config);
}
