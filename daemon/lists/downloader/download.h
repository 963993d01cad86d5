/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LISTS_DOWNLOADER_DOWNLOAD_H
#define LISTS_DOWNLOADER_DOWNLOAD_H

#include "lists/wire.h"

/* Fetches into the file @body, and sends progress. @size is the request's. */
void download(const struct wire_download *request, size_t size, int body,
	      send_fn *send, struct reader_response *response);

#endif
