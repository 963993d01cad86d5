/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a command line, on their way to the daemon in rounds. */
#ifndef BLOOMGATE_CLI_BATCH_H
#define BLOOMGATE_CLI_BATCH_H

#include "cli/client.h"
#include "cli/local.h"

struct batch {
	/* The caller fills in these. */
	const struct invocation *call;
	void (*submit)(struct batch *batch); /* deals with one round */
	void *context;
	uint32_t seconds;
	bool single_addresses; /* prefixes and ranges are refused */
	size_t round_size; /* keys; 0 for all in one, unless the set is bloom */

	bool names;
	bool bloom;
	size_t skipped; /* local addresses */
	unsigned int ipv6_prefix;
	struct local_table local;
	struct buffer keys; /* struct bloomgate_key[]; @name is an offset ... */
	struct buffer text; /* ... into this */
};

/* Reads the arguments and each --file, and submits what they hold. */
void batch_run(struct batch *batch);

size_t batch_count(const struct batch *batch);
/* A name points into @batch. */
struct bloomgate_key batch_key(const struct batch *batch, size_t index);

/* Sends the round with @request, and sees that each key has its bytes back. */
struct protocol_message batch_exchange(const struct batch *batch,
				       json_t *request, size_t answer_size);

/* For query and remove, the answer has all results, then all matches. */
#define BATCH_MATCH_SIZE (sizeof(int32_t) + sizeof(struct bloomgate_match))

static inline struct bloomgate_match *
batch_matches(const struct batch *batch, const struct protocol_message *answer)
{
	return (void *)((int32_t *)answer->payload + batch_count(batch));
}

#endif
