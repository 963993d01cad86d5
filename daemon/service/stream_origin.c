// SPDX-License-Identifier: GPL-2.0
/* Where a bloom set's bits come from, and whether a load would lose any. */
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/sizing.h"
#include "service/stream.h"

static struct path lost_path(const char *set)
{
	return files_path(FILES_BLOOMS "/%s.bits~unusable", set);
}

/* The bits that the set has: in the kernel, or else on disk. */
static int find_bits(const struct kernel_sets *sets, const char *name,
		     struct bloom_file *found, enum origin *origin)
{
	const struct kernel_set *live = kernel_find_set(sets, name);

	*origin = live && live->policy.bloom ? FROM_KERNEL : FROM_FILE;
	if (*origin == FROM_FILE)
		return blooms_read(name, found);
	*found = (struct bloom_file){ live->policy.type, live->bloom, 0,
				      blooms_history(live) };
	return 0;
}

static bool fits(const struct bloom_file *found, const struct config_set *set)
{
	struct bloomgate_bloom wanted;

	if (!set || !set->bloom || found->type != set->type)
		return false;
	if (found->shape.capacity == set->capacity &&
	    found->history.rate == set->rate)
		return true;
	return !sizing_choose(set->capacity, set->rate, &wanted) &&
	       wanted.blocks == found->shape.blocks &&
	       wanted.probes == found->shape.probes;
}

static bool is_rebuilt(const struct load *load, const char *set)
{
	return load->rebuild && !strcmp(load->rebuild, set);
}

/* Whoever asks for a rebuild accepts what it loses. */
static bool is_flushed(const struct load *load, const char *set)
{
	return load->client && is_rebuilt(load, set);
}

static int start_afresh(const struct config_set *set, struct stream *stream)
{
	json_decref(stream->history.lists);
	stream->origin = FROM_NOTHING;
	stream->history =
		(struct bloom_history){ set->rate, .lists = json_object() };
	return sizing_choose(set->capacity, set->rate, &stream->shape);
}

/* Evidence stays, and marks the set as one that cannot say "absent". */
static void set_file_aside(struct load *load, const char *set, bool had_adds)
{
	const struct path path = blooms_path(set);

	if (load->dry_run)
		return;
	log_say(LOG_ERR, "%s is damaged", path.text);
	if (had_adds)
		record_set_aside(path.text);
}

void stream_give_up_file(struct load *load, size_t index)
{
	const struct config_set *set = &load->next->config->sets[index];
	struct stream *stream = load->streams[index];

	set_file_aside(load, set->name, stream->history.added);
	if (stream->history.added)
		stream->lost = -EBADMSG;
	start_afresh(set, stream);
}

void stream_forgive(const struct load *load, const char *set)
{
	if (is_flushed(load, set))
		files_remove(lost_path(set).text);
}

/* @err is that of finding the set's bits. */
static int find_loss(const struct load *load, const char *set, int err)
{
	if (is_flushed(load, set))
		return 0;
	if (err && err != -ENOENT && err != -ENOTDIR)
		return err;
	if (!access(lost_path(set).text, F_OK))
		return -EBADMSG;
	return blooms_stand_in_for(kernel_find_set(load->live, set));
}

static int prepare(struct load *load, const struct config_set *set,
		   struct stream *stream)
{
	struct bloom_file found;
	int err = find_bits(load->live, set->name, &found, &stream->origin);

	if (err == -EBADMSG)
		set_file_aside(load, set->name, true);
	stream->history = found.history;
	stream->lost = find_loss(load, set->name, err);
	if (!err && fits(&found, set) && !is_rebuilt(load, set->name)) {
		stream->shape = found.shape;
		stream->shape.capacity = set->capacity;
		stream->history.rate = set->rate;
		return 0;
	}
	stream->replaces = !err;
	if (start_afresh(set, stream))
		return fail_with(
			load->failure, -E2BIG,
			"set %s: no filter of up to 1 GiB has that capacity and rate; see `bloomgate size`",
			set->name);
	return 0;
}

int stream_prepare(struct load *load)
{
	const struct config *config = load->next->config;
	int err = 0;

	for (size_t i = 0; !err && i < config->set_count; i++) {
		if (!config->sets[i].bloom)
			continue;
		load->streams[i] = calloc(1, sizeof(*load->streams[i]));
		err = load->streams[i] ? prepare(load, &config->sets[i],
						 load->streams[i]) :
					 fail_memory(load->failure);
	}
	return err;
}

static int check_loss(struct load *load, const struct kernel_sets *sets,
		      const char *name)
{
	const struct config_set *set =
		config_find_set(load->next->config, name);
	struct bloom_file found;
	enum origin origin;
	bool loses;

	loses = !find_bits(sets, name, &found, &origin) &&
		found.history.added &&
		(!fits(&found, set) || strcmp(set->name, name) ||
		 is_rebuilt(load, name));
	json_decref(found.history.lists);
	if (!loses || is_flushed(load, name))
		return 0;
	return refuse(
		load->failure,
		"the bloom set %s would be %s, and lose the keys that were added to it",
		name, set ? "rebuilt from its lists" : "deleted");
}

/* After a reboot, a set that the config has dropped is only on disk. */
static int check_files(struct load *load, const struct kernel_sets *sets)
{
	DIR *folder = opendir(files_path(FILES_BLOOMS).text);
	struct dirent *entry;
	int err = 0;

	while (folder && !err && (entry = readdir(folder))) {
		char *suffix = strrchr(entry->d_name, '.');

		if (suffix && !strcmp(suffix, ".bits")) {
			*suffix = '\0';
			err = check_loss(load, sets, entry->d_name);
		}
	}
	if (folder)
		closedir(folder);
	return err;
}

int stream_check_adds(struct load *load, const struct kernel_sets *sets)
{
	int err = 0;

	if (load->force)
		return 0;
	for (size_t i = 0; !err && i < sets->count; i++)
		if (sets->items[i].policy.bloom)
			err = check_loss(load, sets, sets->items[i].name);
	if (!err && load->strict && !kernel_is_attached(&load->kernel))
		err = check_files(load, sets);
	return err;
}
