/* SPDX-License-Identifier: GPL-2.0 */
/* The reader's process, as its client's calls see it. */
#ifndef LISTS_CLIENT_PROCESS_H
#define LISTS_CLIENT_PROCESS_H

#include "lists/wire.h"

/* The socket of @program, started if need be; or a negative errno. */
int process_socket(struct reader *reader, const char *program);

/*
 * Ends a reader in the middle of a call that failed with @err. Unless @error
 * already gives the cause, it is written there. Returns @err.
 */
int process_abandon(struct reader *reader, int err,
		    char error[READER_TEXT_SIZE]);

/* Terminates and escapes text that came from the reader. */
void distrust_text(char *text, size_t size);

#endif
