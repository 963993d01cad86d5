// SPDX-License-Identifier: LGPL-2.1-or-later
#include "lib/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

static int call(int device, unsigned long command, void *argument)
{
	const int result = ioctl(device, command, argument);

	return result < 0 ? -errno : result;
}

/* A label that was cut short could be somebody else's. */
static bool copy_label(char *field, size_t size, const char *label)
{
	return !label || memccpy(field, label, '\0', size);
}

int device_info(int device, struct bloomgate_info *info)
{
	return call(device, BLOOMGATE_IOC_INFO, info);
}

int device_open(struct bloomgate_info *info)
{
	const int device = open(BLOOMGATE_DEVICE, O_RDWR | O_CLOEXEC);
	struct bloomgate_info found = { 0 };

	if (device < 0)
		return errno == ENOENT || errno == ENXIO ? -ENODEV : -errno;
	if (device_info(device, &found) || found.abi < BLOOMGATE_ABI) {
		close(device);
		return -EPROTO;
	}
	if (info)
		*info = found;
	return device;
}

static int submit(int device, unsigned long command,
		  const struct device_batch *batch)
{
	struct bloomgate_request request = { .flags = batch->flags };
	size_t done = 0;
	int error;

	if (!copy_label(request.set, sizeof(request.set), batch->set) ||
	    !copy_label(request.owner, sizeof(request.owner), batch->owner))
		return -EINVAL;
	for (error = 0; !error && done < batch->count; done += request.count) {
		request.count = MIN(batch->count - done, BLOOMGATE_MAX_BATCH);
		request.keys = (uintptr_t)(batch->keys + done);
		request.results = (uintptr_t)(batch->results + done);
		if (batch->matches)
			request.matches = (uintptr_t)(batch->matches + done);
		error = call(device, command, &request);
	}
	return error;
}

int device_add(int device, const struct device_batch *batch)
{
	return submit(device, BLOOMGATE_IOC_ADD, batch);
}

int device_remove(int device, const struct device_batch *batch)
{
	return submit(device, BLOOMGATE_IOC_REMOVE, batch);
}

int device_query(int device, const struct device_batch *batch)
{
	return submit(device, BLOOMGATE_IOC_QUERY, batch);
}

int device_query_one(int device, const char *set, uint32_t flags,
		     const struct bloomgate_key *key,
		     struct bloomgate_match *match)
{
	int32_t verdict = BLOOMGATE_ABSENT;
	const struct device_batch batch = { .set = set,
					    .flags = flags,
					    .count = 1,
					    .keys = key,
					    .results = &verdict,
					    .matches = match };

	return device_query(device, &batch) ?: verdict;
}

int device_flush(int device, const char *set, const char *owner)
{
	struct bloomgate_flush flush = { 0 };

	if (!copy_label(flush.set, sizeof(flush.set), set) ||
	    !copy_label(flush.owner, sizeof(flush.owner), owner))
		return -EINVAL;
	return call(device, BLOOMGATE_IOC_FLUSH, &flush);
}

int device_pause(int device, uint32_t seconds)
{
	struct bloomgate_pause pause = { .seconds = seconds };

	return call(device, BLOOMGATE_IOC_PAUSE, &pause);
}

int device_resume(int device)
{
	struct bloomgate_pause pause = { 0 };

	return call(device, BLOOMGATE_IOC_RESUME, &pause);
}

int device_spare(int device, uint32_t uid, uint32_t seconds)
{
	struct bloomgate_spare spare = { .uid = uid, .seconds = seconds };

	return call(device, BLOOMGATE_IOC_SPARE, &spare);
}
