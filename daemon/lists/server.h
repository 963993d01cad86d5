/* SPDX-License-Identifier: GPL-2.0 */
/* What the reader and the downloader share: a client on standard input. */
#ifndef LISTS_SERVER_H
#define LISTS_SERVER_H

#include <unistd.h>

#include "lists/wire.h"

#define CLIENT STDIN_FILENO

/* Answers the call that @header opens; @file came with it, or is -1. */
typedef void answer_fn(const struct wire_header *header, int file);

/* Drops privileges and answers calls until the client goes; for main(). */
int serve(answer_fn *answer);

/* Nothing can be done, or said, without the client: these exit on failure. */
void must(int err);
send_fn send_message;

#endif
