// SPDX-License-Identifier: GPL-2.0
/*
 * Any bytes are refused or give merged keys, and are described in printable
 * text. Searching for one of those keys finds its line. The input's last byte
 * picks the options.
 */
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "keys/escape.h"
#include "lists/list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct keys received;

static void assert_printable(const char *text)
{
	assert(!strcmp(text, escaped(text)));
}

static void receive(enum wire_type type, const void *payload, size_t size)
{
	const struct reader_hit *hit = payload;

	assert(size <= WIRE_MAX_PAYLOAD);
	if (type == WIRE_HIT)
		assert_printable(hit->comment);
	else if (type == WIRE_NAMES)
		assert(!buffer_append(&received.names, payload, size));
	else
		assert(!buffer_append(type == WIRE_IPV4 ? &received.v4 :
							  &received.v6,
				      payload, size));
}

static const struct reader_report *read_list(const struct wire_read *request,
					     int file)
{
	static struct scan scan;

	lseek(file, 0, SEEK_SET);
	list_begin(&scan, request, receive);
	/* A small input can decompress to more than is worth waiting for. */
	scan.allowance = 1 << 20;
	if (!scan_failed(&scan))
		list_read(&scan, file, "input");
	list_end(&scan);
	assert_printable(scan.report.error);
	assert_printable(scan.report.rejects[0]);
	return &scan.report;
}

static void choose_options(struct wire_read *request, uint8_t bits)
{
	static const char *const onlys[] = { "", "", "a", "b=c,d; 2=e" };
	static const char *const columns[] = { "", "", "2", "a,1-3" };

	if (bits == '\n')
		bits = 0;
	*request = (struct wire_read){ .names = bits & 1,
				       .allowing = bits & 2,
				       .separate = bits & 4,
				       .unsorted = bits & 8 };
	snprintf(request->only, WIRE_OPTION_SIZE, "%s", onlys[bits >> 4 & 3]);
	snprintf(request->column, WIRE_OPTION_SIZE, "%s", columns[bits >> 6]);
}

static void search(struct wire_read *request, int file)
{
	const struct bloomgate_name *name = keys_next_name(&received, NULL);

	if (name)
		memcpy(request->find_name, name->text, name_length(name));
	else if (keys_range_count(&received))
		keys_range_at(&received, 0, &request->find_range);
	else
		return;
	request->find = true;
	assert(read_list(request, file)->hits);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const int file = memfd_create("input", 0);
	struct wire_read request;

	choose_options(&request, size ? data[--size] : 0);
	assert(write(file, data, size) == (ssize_t)size);
	if (!*read_list(&request, file)->error) {
		assert(request.unsorted ? keys_are_valid(&received) :
					  keys_are_merged(&received));
		search(&request, file);
	}
	keys_free(&received);
	close(file);
	return 0;
}
