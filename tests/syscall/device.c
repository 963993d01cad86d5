// SPDX-License-Identifier: GPL-2.0
#include "device.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/param.h>

int device = -1;

void device_open(void)
{
	device = open(BLOOMGATE_DEVICE, O_RDWR);
	require(device >= 0);
}

int device_call(unsigned long command, const void *argument)
{
	int result = ioctl(device, command, argument);

	return result < 0 ? -errno : result;
}

struct bloomgate_key key_of(const char *text)
{
	struct bloomgate_key key = { 0 };
	const char *slash = strchrnul(text, '/');
	char address[INET6_ADDRSTRLEN];

	snprintf(address, sizeof(address), "%.*s", (int)(slash - text), text);
	if (inet_pton(AF_INET, address, key.addr)) {
		key.type = BLOOMGATE_KEY_IPV4;
		key.length = 32;
	} else if (inet_pton(AF_INET6, address, key.addr)) {
		key.type = BLOOMGATE_KEY_IPV6;
		key.length = 128;
	} else {
		key.type = BLOOMGATE_KEY_NAME;
		key.length = strlen(text);
		key.name = (uintptr_t)text;
		return key;
	}
	if (*slash)
		key.length = strtoul(slash + 1, NULL, 10);
	return key;
}

struct bloomgate_key key_of_ipv4(uint32_t address)
{
	struct bloomgate_key key = { .type = BLOOMGATE_KEY_IPV4, .length = 32 };

	address = htonl(address);
	memcpy(key.addr, &address, sizeof(address));
	return key;
}

uint32_t ipv4_of(struct bloomgate_key key)
{
	uint32_t address;

	memcpy(&address, key.addr, sizeof(address));
	return ntohl(address);
}

/* Text that is too long is left without its NUL, for the kernel to refuse. */
static void fill(char *field, size_t size, const char *text)
{
	memcpy(field, text, strnlen(text, size));
}

struct bloomgate_request request_for(const char *set, const char *owner,
				     const struct bloomgate_key *keys,
				     int32_t *results, uint32_t count)
{
	struct bloomgate_request request = {
		.count = count,
		.keys = (uintptr_t)keys,
		.results = (uintptr_t)results,
	};

	fill(request.set, sizeof(request.set), set);
	fill(request.owner, sizeof(request.owner), owner);
	return request;
}

int submit(unsigned long command, const char *set, const char *owner,
	   struct bloomgate_key key)
{
	int32_t result = INT32_MIN;
	struct bloomgate_request request =
		request_for(set, owner, &key, &result, 1);
	int error = device_call(command, &request);

	return error ? CALL_FAILED(-error) : result;
}

int add(const char *set, const char *owner, const char *key, uint32_t seconds)
{
	struct bloomgate_key ban = key_of(key);

	ban.seconds = seconds;
	return submit(BLOOMGATE_IOC_ADD, set, owner, ban);
}

int lift(const char *set, const char *owner, const char *key)
{
	return submit(BLOOMGATE_IOC_REMOVE, set, owner, key_of(key));
}

int query(const char *set, const char *key)
{
	return submit(BLOOMGATE_IOC_QUERY, set, "", key_of(key));
}

int query_match(const char *set, const char *key, uint32_t flags,
		struct bloomgate_match *match)
{
	const struct bloomgate_key asked = key_of(key);
	int32_t result = INT32_MIN;
	struct bloomgate_request request =
		request_for(set, "", &asked, &result, 1);
	int error;

	memset(match, 0xff, sizeof(*match));
	request.flags = flags;
	request.matches = (uintptr_t)match;
	error = device_call(BLOOMGATE_IOC_QUERY, &request);
	return error ? CALL_FAILED(-error) : result;
}

uint32_t submit_many(unsigned long command, const char *set, const char *owner,
		     uint32_t first, uint32_t count, uint32_t seconds,
		     int32_t wanted)
{
	struct bloomgate_key keys[1024];
	int32_t results[ARRAY_SIZE(keys)];
	uint32_t matching = 0;

	while (count) {
		const struct bloomgate_request request =
			request_for(set, owner, keys, results,
				    MIN(count, ARRAY_SIZE(keys)));

		for (uint32_t i = 0; i < request.count; i++) {
			keys[i] = key_of_ipv4(first++);
			keys[i].seconds = seconds;
		}
		require(!device_call(command, &request));
		for (uint32_t i = 0; i < request.count; i++)
			matching += results[i] == wanted;
		count -= request.count;
	}
	return matching;
}

uint32_t add_many(const char *set, const char *owner, uint32_t first,
		  uint32_t count, uint32_t seconds)
{
	return submit_many(BLOOMGATE_IOC_ADD, set, owner, first, count, seconds,
			   BLOOMGATE_ADDED);
}

uint32_t query_many(const char *set, uint32_t first, uint32_t count,
		    enum bloomgate_verdict wanted)
{
	return submit_many(BLOOMGATE_IOC_QUERY, set, "", first, count, 0,
			   wanted);
}

int flush(const char *set, const char *owner)
{
	struct bloomgate_flush request = { 0 };

	fill(request.set, sizeof(request.set), set);
	fill(request.owner, sizeof(request.owner), owner);
	return device_call(BLOOMGATE_IOC_FLUSH, &request);
}

struct bloomgate_info device_info(void)
{
	struct bloomgate_info info = { 0 };

	require(!device_call(BLOOMGATE_IOC_INFO, &info));
	return info;
}
