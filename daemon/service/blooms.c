// SPDX-License-Identifier: GPL-2.0
#include "service/blooms.h"

#include <stdlib.h>
#include <unistd.h>

#include "service/denied.h"
#include "service/problems.h"

#define RESTORE_BLOCKS 1000
/* More keys than this are saved sooner by writing all the bits. */
#define MOST_IN_PLACE 256

pthread_mutex_t *blooms_lock(void)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	return &lock;
}

struct path blooms_path(const char *set)
{
	return files_path(FILES_BLOOMS "/%s.bits", set);
}

#define HEAD_FORMAT "{si s[II] sI sI sI sI sI sf sI sb sO}"

static json_t *pack_head(const struct kernel_set *live,
			 const struct bloom_history *history)
{
	const struct bloomgate_bloom *shape = &live->bloom;

	return json_pack(HEAD_FORMAT, "type", live->policy.type, "seed",
			 (json_int_t)shape->seed[0], (json_int_t)shape->seed[1],
			 "capacity", (json_int_t)shape->capacity, "keys",
			 (json_int_t)shape->keys, "blocks",
			 (json_int_t)shape->blocks, "probes",
			 (json_int_t)shape->probes, "bits_set",
			 (json_int_t)live->stats.bits_set, "rate",
			 history->rate, "listed", (json_int_t)history->listed,
			 "added", history->added, "lists", history->lists);
}

static int unpack_head(json_t *head, struct bloom_file *file)
{
	json_int_t seed[2], capacity, keys, blocks, probes, bits_set, listed;
	int type, added;
	json_t *lists = NULL;
	double rate;

	if (json_unpack(head, HEAD_FORMAT, "type", &type, "seed", &seed[0],
			&seed[1], "capacity", &capacity, "keys", &keys,
			"blocks", &blocks, "probes", &probes, "bits_set",
			&bits_set, "rate", &rate, "listed", &listed, "added",
			&added, "lists", &lists))
		return -EBADMSG;
	*file = (struct bloom_file){
		.type = type,
		.shape = { { seed[0], seed[1] },
			   capacity,
			   keys,
			   blocks,
			   probes },
		.bits_set = bits_set,
		.history = { rate, listed, added, lists },
	};
	return 0;
}

static int open_file(const char *set, const char *mode, FILE **bits,
		     struct bloom_file *file)
{
	json_auto_t *head = NULL;
	int err = record_open(blooms_path(set).text, mode, bits, &head);

	*file = (struct bloom_file){};
	if (err)
		return err;
	err = unpack_head(head, file);
	if (err)
		fclose(*bits);
	return err;
}

static void close_file(FILE *bits, struct bloom_file *file)
{
	json_decref(file->history.lists);
	fclose(bits);
}

int blooms_read(const char *set, struct bloom_file *file)
{
	FILE *bits;
	int err = open_file(set, "re", &bits, file);

	if (!err)
		fclose(bits);
	return err;
}

static int send_bits(struct netlink *link, const char *set, FILE *bits,
		     const struct bloom_file *file)
{
	uint64_t words[RESTORE_BLOCKS * BLOOMGATE_BLOCK_BYTES /
		       sizeof(uint64_t)];
	struct netlink_chunk chunk = { BLOOMGATE_A_BITS, words, 0, 0 };
	uint64_t bits_set = 0;
	size_t blocks;
	int err = 0;

	while (!err && (blocks = fread(words, BLOOMGATE_BLOCK_BYTES,
				       RESTORE_BLOCKS, bits))) {
		if (blocks > file->shape.blocks - chunk.offset)
			return -EBADMSG;
		chunk.size = blocks * BLOOMGATE_BLOCK_BYTES;
		for (size_t i = 0; i < chunk.size / sizeof(*words); i++)
			bits_set += __builtin_popcountll(words[i]);
		err = netlink_send(link, set, &chunk);
		chunk.offset += blocks;
	}
	if (!err &&
	    (chunk.offset != file->shape.blocks || bits_set < file->bits_set))
		return -EBADMSG;
	return err;
}

int blooms_restore(struct netlink *link, const char *set)
{
	struct bloom_file file;
	FILE *bits;
	int err = open_file(set, "re", &bits, &file);

	if (err)
		return err;
	err = send_bits(link, set, bits, &file);
	close_file(bits, &file);
	return err;
}

static bool is_file_of(const struct bloom_file *file,
		       const struct kernel_set *live)
{
	return !memcmp(file->shape.seed, live->bloom.seed,
		       sizeof(file->shape.seed));
}

struct bloom_history blooms_history(const struct kernel_set *live)
{
	struct bloom_file file;

	if (!blooms_read(live->name, &file) && is_file_of(&file, live))
		return file.history;
	json_decref(file.history.lists);
	return (struct bloom_history){ .lists = json_object() };
}

bool blooms_is_stand_in(const struct kernel_set *live)
{
	struct bloom_file file;
	int err;

	if (!live || !live->policy.bloom || !live->incomplete)
		return false;
	err = blooms_read(live->name, &file);
	json_decref(file.history.lists);
	return err ? err != -ENOENT && err != -ENOTDIR :
		     !is_file_of(&file, live);
}

static bool is_saved(const char *path, json_t *head)
{
	json_auto_t *found = NULL;
	FILE *file;

	if (record_open(path, "re", &file, &found))
		return false;
	fclose(file);
	json_object_del(found, "format");
	return json_equal(found, head);
}

static int write_chunk(const struct netlink_chunk *chunk, void *context)
{
	fwrite(chunk->data, chunk->size, 1, context);
	return 0;
}

int blooms_save(struct kernel *kernel, const struct kernel_set *live,
		const struct bloom_history *history, struct failure *failure)
{
	const struct path path = blooms_path(live->name);
	json_auto_t *head = pack_head(live, history);
	FILE *draft;
	int err;

	if (is_saved(path.text, head))
		return 0;
	if (live->policy.action != BLOOMGATE_ACTION_NONE)
		denied_touch();
	err = record_begin(path.text, json_incref(head), &draft);
	if (!err)
		err = files_finish(draft, path.text,
				   netlink_get_entries(kernel->link, live->name,
						       write_chunk, draft));
	return err ? record_fail(failure, err, "write", path.text) : 0;
}

static int set_bit(int fd, off_t start, uint64_t bit)
{
	const off_t offset = start + (off_t)(bit / 8);
	uint8_t byte;

	if (pread(fd, &byte, 1, offset) != 1)
		return -EBADMSG;
	byte |= 1U << bit % 8;
	return pwrite(fd, &byte, 1, offset) == 1 ? 0 : -EIO;
}

static int set_bits(struct netlink *link, const struct device_batch *batch,
		    FILE *bits)
{
	struct bloomgate_position positions[BLOOMGATE_MAX_PROBES];
	const off_t start = ftello(bits);
	int err = 0;

	for (size_t i = 0; !err && i < batch->count; i++) {
		int count = batch->results[i] < 0 ?
				    0 :
				    netlink_get_bits(link, batch->set,
						     &batch->keys[i],
						     positions);

		if (count < 0)
			return count;
		while (!err && count--)
			err = set_bit(fileno(bits), start,
				      positions[count].bit);
	}
	return err ?: fdatasync(fileno(bits)) ? -errno : 0;
}

static bool saved_in_place(struct netlink *link, const struct kernel_set *live,
			   const struct device_batch *batch)
{
	struct bloom_file file;
	FILE *bits;
	bool saved;

	if (batch->count > MOST_IN_PLACE ||
	    open_file(live->name, "r+e", &bits, &file))
		return false;
	saved = is_file_of(&file, live) && file.history.added &&
		!set_bits(link, batch, bits);
	close_file(bits, &file);
	return saved;
}

static int save_live(struct kernel *kernel, const struct kernel_set *live,
		     bool added, struct failure *failure)
{
	struct bloom_history history;
	int err;

	if (blooms_is_stand_in(live))
		return fail_with(failure, -EEXIST,
				 "%s could not be loaded, and is left as it is",
				 blooms_path(live->name).text);
	history = blooms_history(live);
	history.added |= added;
	err = blooms_save(kernel, live, &history, failure);
	json_decref(history.lists);
	return err;
}

int blooms_add(struct kernel *kernel, const struct device_batch *batch,
	       struct failure *failure)
{
	const struct kernel_set *live = NULL;
	struct kernel_sets *sets = NULL;
	struct failure cause;
	int err;
	LOCKED(blooms_lock());

	err = device_add(kernel->device, batch) ?:
						  kernel_read_sets(kernel, &sets);
	if (err)
		kernel_device_failed(err, failure);
	else
		live = kernel_find_set(sets, batch->set);
	if (live && live->policy.action != BLOOMGATE_ACTION_NONE)
		denied_touch();
	if (live && !saved_in_place(kernel->link, live, batch)) {
		err = save_live(kernel, live, true, &cause);
		if (err) {
			problem_report(PROBLEM_BLOOMS, err, &cause);
			failure_set(failure,
				    "added, but only until a reboot: %s",
				    cause.message);
		}
	}
	free(sets);
	return err;
}

static int save_each(struct kernel *kernel, const struct kernel_sets *sets,
		     void *context)
{
	struct failure failure;
	int err = 0;

	(void)context;
	for (size_t i = 0; i < sets->count; i++)
		if (sets->items[i].policy.bloom)
			err = save_live(kernel, &sets->items[i], false, &failure) ?:
				      err;
	return problem_report(PROBLEM_BLOOMS, err, &failure);
}

void blooms_save_all(void)
{
	struct failure ignored;
	struct kernel kernel;
	LOCKED(blooms_lock());

	if (!kernel_open_device(&kernel, &ignored) &&
	    kernel_is_attached(&kernel))
		kernel_dump(&kernel, save_each, NULL);
	kernel_close(&kernel);
}

static bool is_wanted(const char *name, time_t changed, const void *context)
{
	const struct config *config = context;

	(void)changed;
	for (size_t i = 0; i < config->set_count; i++)
		if (config->sets[i].bloom &&
		    files_belongs(name, config->sets[i].name, ".bits"))
			return true;
	return false;
}

void blooms_prune(const struct config *config)
{
	files_prune(FILES_BLOOMS, is_wanted, config);
}
