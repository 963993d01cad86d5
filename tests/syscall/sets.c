// SPDX-License-Identifier: GPL-2.0
#include "sets.h"

#include <arpa/inet.h>
#include <sys/param.h>

const char two_lists[2][BLOOMGATE_LIST_SIZE] = { "first", "second" };

int begin(struct client *client)
{
	const int error = call(client, BEGIN);
	struct reply reply;

	if (error)
		return error;
	require(next_reply(client, &reply));
	client->transaction = attr_number(GOT(reply, TRANSACTION));
	return 0;
}

int reload_set(struct client *client, const struct attr *definition,
	       struct attr chunk)
{
	int error = begin(client);

	if (error)
		return error;
	client_compose(client, BLOOMGATE_CMD_DEFINE, 0, definition);
	client_append(client, TRANSACTION_OF(client));
	error = client_exchange(client);
	if (!error && chunk.data)
		error = step(client, CHUNK, definition[0], chunk);
	return error ? error : step(client, COMMIT);
}

int send_spaced(struct client *client, const char *set, uint32_t first,
		uint32_t stride, uint32_t count)
{
	struct bloomgate_range4 ranges[5000];
	int error = 0;

	while (count && !error) {
		const uint32_t part = MIN(count, ARRAY_SIZE(ranges));

		for (uint32_t i = 0; i < part; i++, first += stride)
			ranges[i] = (struct bloomgate_range4){ first, first,
							       i % 2 };
		error = step(client, CHUNK, SET(set),
			     BYTES(IPV4, ranges, part * sizeof(*ranges)));
		count -= part;
	}
	return error;
}

int load_spaced(struct client *client, uint32_t first, uint32_t stride,
		uint32_t count)
{
	int error = begin(client);

	if (!error)
		error = step(client, DEFINE, ADDRESSES("block", DROP),
			     TWO_LISTS, U32(IPV4_COUNT, count));
	if (!error)
		error = send_spaced(client, "block", first, stride, count);
	return error ? error : step(client, COMMIT);
}

bool find_set(struct client *client, const char *name, struct reply *reply)
{
	do
		require(!dump(client, GET_SETS));
	while (client->interrupted);
	while (next_reply(client, reply))
		if (!strcmp(GOT(*reply, SET).data, name))
			return true;
	return false;
}

struct bloomgate_stats stats_of(struct client *client, const char *set)
{
	struct bloomgate_stats stats;
	struct reply reply;

	require(find_set(client, set, &reply));
	copy_attr(&stats, sizeof(stats), GOT(reply, STATS));
	return stats;
}

struct bloomgate_bloom shape_of(struct client *client, const char *set)
{
	struct bloomgate_bloom shape;
	struct reply reply;

	require(find_set(client, set, &reply));
	copy_attr(&shape, sizeof(shape), GOT(reply, BLOOM));
	return shape;
}

struct bloomgate_traffic traffic_of(struct client *client, const char *set,
				    const char *list)
{
	struct bloomgate_list_stats stats;
	struct reply reply;
	size_t offset = 0;

	require(find_set(client, set, &reply));
	do {
		require(offset + sizeof(stats) <= GOT(reply, LIST_STATS).size);
		memcpy(&stats, GOT(reply, LIST_STATS).data + offset,
		       sizeof(stats));
		require(is_padded(stats.name, sizeof(stats.name)));
		offset += sizeof(stats);
	} while (strcmp(stats.name, list));
	return stats.traffic;
}

/* Returns the size of the key. */
static size_t read_key(struct ban *ban, const char *key)
{
	const bool ipv4 = ban->key.type == BLOOMGATE_KEY_IPV4;

	if (ban->key.type == BLOOMGATE_KEY_NAME) {
		require(ban->key.length <= BLOOMGATE_MAX_NAME);
		memcpy(ban->text, key, ban->key.length);
		return ban->key.length;
	}
	require(ipv4 || ban->key.type == BLOOMGATE_KEY_IPV6);
	memcpy(ban->key.addr, key, ipv4 ? 4 : 16);
	inet_ntop(ipv4 ? AF_INET : AF_INET6, key, ban->text, sizeof(ban->text));
	sprintf(ban->text + strlen(ban->text), "/%u", ban->key.length);
	return ipv4 ? 4 : 16;
}

bool next_ban(struct attr *bans, struct ban *ban)
{
	struct bloomgate_ban record;
	const char *owner;
	size_t used;

	if (!bans->size)
		return false;
	require(bans->size >= sizeof(record));
	memcpy(&record, bans->data, sizeof(record));
	require(record.size <= bans->size && record.size % 8 == 0);
	require(!record.reserved && record.owner_length < sizeof(ban->owner));
	*ban = (struct ban){
		.key = { .type = record.type, .length = record.length },
		.msecs = record.msecs,
		.change = record.change,
	};
	owner = bans->data + sizeof(record);
	require(strlen(owner) == record.owner_length);
	memcpy(ban->owner, owner, record.owner_length);
	used = sizeof(record) + record.owner_length + 1;
	used += read_key(ban, bans->data + used);
	require(used <= record.size);
	require(all_zero(bans->data + used, record.size - used));
	bans->data += record.size;
	bans->size -= record.size;
	return true;
}

const char *collected_bans(struct client *client)
{
	static char lines[16][BLOOMGATE_OWNER_SIZE + BLOOMGATE_MAX_NAME + 1];
	static char joined[sizeof(lines)];
	char *end = joined;
	struct reply reply;
	size_t count = 0;
	struct ban ban;

	while (next_reply(client, &reply))
		while (next_ban(&GOT(reply, BANS), &ban)) {
			require(count < ARRAY_SIZE(lines));
			sprintf(lines[count++], "%s %s", ban.owner, ban.text);
		}
	qsort(lines, count, sizeof(*lines), (__compar_fn_t)strcmp);
	*end = '\0';
	for (size_t i = 0; i < count; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""), lines[i]);
	return joined;
}

bool is_padded(const char *field, size_t size)
{
	const size_t length = strnlen(field, size);

	return length < size && all_zero(field + length, size - length);
}
