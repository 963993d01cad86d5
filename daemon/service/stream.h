/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A bloom set's part in a load. Its bits stay in the kernel, come back from
 * their file, or start afresh (stream_origin.c); then its lists stream through,
 * piece by piece (stream_list.c). The bits are those lists' last good copy.
 */
#ifndef SERVICE_STREAM_H
#define SERVICE_STREAM_H

#include "service/blooms.h"
#include "service/load.h"

enum origin {
	FROM_NOTHING,
	FROM_KERNEL,
	FROM_FILE
};

struct stream {
	enum origin origin;
	bool replaces; /* bits that were there are thrown away */
	int lost; /* so were adds, for this error of the file; or 0 */
	struct bloomgate_bloom shape;
	struct bloom_history history;
	json_t *streamed; /* as the history's lists, for this transaction */
};

/* A load calls these in order. stream_send() gives -EAGAIN to start over. */
int stream_prepare(struct load *load);
int stream_send(struct load *load, size_t set);
/* Refuses to lose the keys that were added to @sets. */
int stream_check_adds(struct load *load, const struct kernel_sets *sets);
/* After the commit, with blooms_lock() held since that check. */
void stream_save(struct load *load);
void stream_release(struct load *load);

/* Goes on without a file that turned out to be damaged. */
void stream_give_up_file(struct load *load, size_t set);
/* Ends the suspicion that a damaged file has left on a set. */
void stream_forgive(const struct load *load, const char *set);
int stream_send_list(struct load *load, size_t list);

#endif
