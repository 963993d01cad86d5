// SPDX-License-Identifier: GPL-2.0
/* bloomgate-reader: answers reader_read(). */
#include "lists/list.h"
#include "lists/server.h"

static bool read_next_source(struct scan *scan)
{
	char name[READER_TEXT_SIZE] = "";
	struct wire_header header;
	int file;

	send_message(WIRE_NEXT, NULL, 0);
	must(wire_receive_header(CLIENT, &header, &file));
	if (header.type == WIRE_END)
		return false;
	must(header.type != WIRE_SOURCE || header.size > sizeof(name));
	must(wire_receive(CLIENT, name, header.size));
	list_read(scan, file, name);
	close(file);
	return true;
}

static void answer_read(const struct wire_header *header, int file)
{
	struct wire_read request;
	struct scan scan;

	must(header->type != WIRE_READ || file >= 0);
	must(wire_receive_struct(CLIENT, header, &request, sizeof(request)));
	list_begin(&scan, &request, send_message);
	while (!scan_failed(&scan) && read_next_source(&scan))
		;
	list_end(&scan);
	send_message(WIRE_REPORT, &scan.report, sizeof(scan.report));
}

int main(void)
{
	return serve(answer_read);
}
