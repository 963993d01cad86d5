// SPDX-License-Identifier: GPL-2.0
#include "service/blooms.h"

#include <endian.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "service/denied.h"
#include "service/problems.h"
#include "service/sectors.h"

#define RESTORE_BLOCKS 1000U
/* More keys than this are saved sooner by writing all the bits. */
#define MOST_IN_PLACE 256

/*
 * This stands before the bits, little-endian, and changes in place with them.
 * @bits_set is never more than the file has, so the file is up to date if the
 * kernel counts the same.
 */
struct tally {
	uint64_t keys;
	uint64_t bits_set;
};

pthread_mutex_t *blooms_lock(void)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	return &lock;
}

struct path blooms_path(const char *set)
{
	return files_path(FILES_BLOOMS "/%s.bits", set);
}

#define HEAD_FORMAT "{si s[II] sI sI sI sf sb sO}"

static json_t *pack_head(const struct kernel_set *live,
			 const struct bloom_history *history)
{
	const struct bloomgate_bloom *shape = &live->bloom;

	return json_pack(HEAD_FORMAT, "type", live->policy.type, "seed",
			 (json_int_t)shape->seed[0], (json_int_t)shape->seed[1],
			 "capacity", (json_int_t)shape->capacity, "blocks",
			 (json_int_t)shape->blocks, "probes",
			 (json_int_t)shape->probes, "rate", history->rate,
			 "added", history->added, "lists", history->lists);
}

static int unpack_head(json_t *head, const struct tally *tally,
		       struct bloom_file *file)
{
	json_int_t seed[2], capacity, blocks, probes;
	int type, added;
	json_t *lists = NULL;
	double rate;

	if (json_unpack(head, HEAD_FORMAT, "type", &type, "seed", &seed[0],
			&seed[1], "capacity", &capacity, "blocks", &blocks,
			"probes", &probes, "rate", &rate, "added", &added,
			"lists", &lists))
		return -EBADMSG;
	*file = (struct bloom_file){
		.type = type,
		.shape = { { seed[0], seed[1] },
			   capacity,
			   le64toh(tally->keys),
			   blocks,
			   probes },
		.bits_set = le64toh(tally->bits_set),
		.history = { rate, added, lists },
	};
	return 0;
}

static int open_file(const char *set, const char *mode, struct sectors *bits,
		     struct bloom_file *file)
{
	json_auto_t *head = NULL;
	struct tally tally;
	FILE *stream;
	int err = record_open(blooms_path(set).text, RECORD_SECTORS, mode,
			      &stream, &head);

	*file = (struct bloom_file){};
	if (err)
		return err;
	err = sectors_open(bits, stream);
	err = err ?: sectors_read(bits, &tally, sizeof(tally));
	err = err ?: unpack_head(head, &tally, file);
	if (err)
		fclose(stream);
	return err;
}

static void close_file(struct sectors *bits, struct bloom_file *file)
{
	json_decref(file->history.lists);
	fclose(bits->file);
}

int blooms_read(const char *set, struct bloom_file *file)
{
	struct sectors bits;
	int err = open_file(set, "re", &bits, file);

	if (!err)
		fclose(bits.file);
	return err;
}

static int send_bits(struct netlink *link, const char *set,
		     struct sectors *bits, uint32_t blocks)
{
	uint32_t words[RESTORE_BLOCKS]
		      [BLOOMGATE_BLOCK_BYTES / sizeof(uint32_t)];
	struct netlink_chunk chunk = { BLOOMGATE_A_BITS, words, 0, 0 };
	int err = 0;

	for (; !err && chunk.offset < blocks; chunk.offset += RESTORE_BLOCKS) {
		chunk.size = MIN(blocks - chunk.offset, RESTORE_BLOCKS) *
			     sizeof(*words);
		/* A sector that the disk cannot read is as lost as a bad one. */
		if (sectors_read(bits, words, chunk.size))
			return -EBADMSG;
		err = netlink_send(link, set, &chunk);
	}
	return err;
}

int blooms_restore(struct netlink *link, const char *set)
{
	struct bloom_file file;
	struct sectors bits;
	int err = open_file(set, "re", &bits, &file);

	if (err)
		return err;
	err = send_bits(link, set, &bits, file.shape.blocks);
	close_file(&bits, &file);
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

	if (blooms_read(live->name, &file) || !is_file_of(&file, live)) {
		json_decref(file.history.lists);
		file.history = (struct bloom_history){
			.added = live->bloom.keys,
			.lists = json_object(),
		};
	}
	file.history.added |= live->stats.adds > 0;
	return file.history;
}

int blooms_stand_in_for(const struct kernel_set *live)
{
	struct bloom_file file;
	int err;

	if (!live || !live->policy.bloom || !live->incomplete)
		return 0;
	err = blooms_read(live->name, &file);
	json_decref(file.history.lists);
	if (err)
		return err == -ENOENT || err == -ENOTDIR ? 0 : err;
	return is_file_of(&file, live) ? 0 : -ESTALE;
}

static bool is_saved(const struct kernel_set *live,
		     const struct bloom_history *history)
{
	struct bloom_file file;
	bool saved = !blooms_read(live->name, &file) &&
		     !memcmp(&file.shape, &live->bloom, sizeof(file.shape)) &&
		     file.bits_set == live->stats.bits_set &&
		     file.history.rate == history->rate &&
		     file.history.added == history->added &&
		     json_equal(file.history.lists, history->lists);

	json_decref(file.history.lists);
	return saved;
}

static int write_chunk(const struct netlink_chunk *chunk, void *bits)
{
	sectors_write(bits, chunk->data, chunk->size);
	return 0;
}

static int write_file(struct kernel *kernel, const struct kernel_set *live,
		      json_t *head)
{
	const struct path path = blooms_path(live->name);
	const struct tally tally = { htole64(live->bloom.keys),
				     htole64(live->stats.bits_set) };
	struct sectors bits;
	FILE *draft;
	int err = record_begin(path.text, RECORD_SECTORS, head, &draft);

	if (err)
		return err;
	err = sectors_create(&bits, draft);
	sectors_write(&bits, &tally, sizeof(tally));
	if (!err)
		err = netlink_get_entries(kernel->link, live->name, write_chunk,
					  &bits);
	sectors_pad(&bits);
	return files_finish(draft, path.text, err);
}

int blooms_save(struct kernel *kernel, const struct kernel_set *live,
		const struct bloom_history *history, struct failure *failure)
{
	if (is_saved(live, history))
		return 0;
	if (live->policy.action != BLOOMGATE_ACTION_NONE)
		denied_touch();
	return record_fail(failure,
			   write_file(kernel, live, pack_head(live, history)),
			   "write", blooms_path(live->name).text);
}

/* Returns how many of the key's bits the file lacked. */
static int set_bits(struct netlink *link, const char *set,
		    const struct bloomgate_key *key, const struct sectors *bits)
{
	struct bloomgate_position positions[BLOOMGATE_MAX_PROBES];
	const int count = netlink_get_bits(link, set, key, positions);
	int fresh = 0;

	for (int i = 0; i < count; i++) {
		const int result = sectors_set_bit(
			bits, 8 * sizeof(struct tally) + positions[i].bit);

		if (result < 0)
			return result;
		fresh += result;
	}
	return count < 0 ? count : fresh;
}

static int add_in_place(struct netlink *link, const struct device_batch *batch,
			const struct sectors *bits, struct bloom_file *file)
{
	struct tally tally;

	for (size_t i = 0; i < batch->count; i++) {
		const int fresh = batch->results[i] < 0 ?
					  0 :
					  set_bits(link, batch->set,
						   &batch->keys[i], bits);

		if (fresh < 0)
			return fresh;
		file->shape.keys += batch->results[i] == BLOOMGATE_ADDED;
		file->bits_set += fresh;
	}
	/* The bits first: a tally that a power cut leaves behind does no harm. */
	if (fdatasync(fileno(bits->file)))
		return -errno;
	tally = (struct tally){ htole64(file->shape.keys),
				htole64(file->bits_set) };
	return sectors_replace_start(bits, &tally, sizeof(tally));
}

static bool saved_in_place(struct netlink *link, const struct kernel_set *live,
			   const struct device_batch *batch)
{
	struct bloom_file file;
	struct sectors bits;
	bool saved;

	if (batch->count > MOST_IN_PLACE ||
	    open_file(live->name, "r+e", &bits, &file))
		return false;
	saved = is_file_of(&file, live) && file.history.added &&
		!add_in_place(link, batch, &bits, &file);
	close_file(&bits, &file);
	return saved;
}

static int save_live(struct kernel *kernel, const struct kernel_set *live,
		     struct failure *failure)
{
	struct bloom_history history;
	int err;

	if (blooms_stand_in_for(live))
		return fail_with(failure, -EEXIST,
				 "%s could not be loaded, and is left as it is",
				 blooms_path(live->name).text);
	history = blooms_history(live);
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

	err = device_add(kernel->device, batch);
	err = err ?: kernel_read_sets(kernel, &sets);
	if (err)
		kernel_device_failed(err, failure);
	else
		live = kernel_find_set(sets, batch->set);
	if (live && live->policy.action != BLOOMGATE_ACTION_NONE)
		denied_touch();
	if (live && !saved_in_place(kernel->link, live, batch)) {
		err = save_live(kernel, live, &cause);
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
			err = save_live(kernel, &sets->items[i], &failure) ?:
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
