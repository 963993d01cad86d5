// SPDX-License-Identifier: GPL-2.0
/*
 * Seeded calls, valid and malformed, from several threads. Each thread checks
 * a set of its own against a model, while every reload replaces the table that
 * holds all of them. Damaged calls go to the shared set "scratch".
 *
 * SEED and CALLS in the environment choose the run.
 */
#include <stdatomic.h>

#include "model.h"
#include "sets.h"

#define THREADS 4
#define MAX_BATCH 8

struct player {
	uint64_t random;
	const char *set;
	bool names;
	struct client *client;
	struct model model;
};

/* The odd ones hold names. */
static const char *const sets[THREADS] = { "block", "users", "mine", "yours" };
static atomic_long calls;

static uint32_t pick(struct player *player, uint32_t limit)
{
	return random_below(&player->random, limit);
}

static struct model_key pick_key(struct player *player, bool prefix)
{
	struct model_key key = { BLOOMGATE_KEY_NAME, pick(player, MODEL_KEYS),
				 0 };

	if (player->names)
		return key;
	key.type = BLOOMGATE_KEY_IPV4 + pick(player, 2);
	if (prefix && !pick(player, 4))
		key.width = pick(player, MODEL_BITS + 1);
	key.index = key.index >> key.width << key.width;
	return key;
}

struct batch {
	struct model_key picked[MAX_BATCH];
	struct bloomgate_key keys[MAX_BATCH];
	struct bloomgate_match matches[MAX_BATCH];
	int32_t results[MAX_BATCH];
	struct bloomgate_request request;
};

static void pick_batch(struct player *player, struct batch *batch,
		       unsigned int owner, bool prefixes)
{
	batch->request = request_for(player->set, model_owners[owner],
				     batch->keys, batch->results,
				     1 + pick(player, MAX_BATCH));
	for (uint32_t i = 0; i < batch->request.count; i++) {
		batch->picked[i] = pick_key(player, prefixes);
		batch->keys[i] = model_real_key(batch->picked[i]);
	}
}

static void play_add(struct player *player)
{
	const unsigned int owner = pick(player, MODEL_OWNERS);
	struct batch batch;

	pick_batch(player, &batch, owner, true);
	batch.keys[0].seconds = pick(player, 2) * 1000000;
	require(!device_call(BLOOMGATE_IOC_ADD, &batch.request));
	for (uint32_t i = 0; i < batch.request.count; i++)
		require(batch.results[i] ==
			model_add(&player->model, batch.picked[i], owner));
}

static void play_remove(struct player *player)
{
	const unsigned int owner = pick(player, MODEL_OWNERS + 1);
	struct batch batch;

	pick_batch(player, &batch, owner, true);
	require(!device_call(BLOOMGATE_IOC_REMOVE, &batch.request));
	for (uint32_t i = 0; i < batch.request.count; i++)
		require(batch.results[i] ==
			model_remove(&player->model, batch.picked[i], owner));
}

static void play_query(struct player *player)
{
	struct batch batch;

	pick_batch(player, &batch, MODEL_ANY_OWNER, false);
	batch.request.matches = (uintptr_t)batch.matches;
	require(!device_call(BLOOMGATE_IOC_QUERY, &batch.request));
	for (uint32_t i = 0; i < batch.request.count; i++)
		require(model_accepts(&player->model, batch.picked[i],
				      batch.results[i], &batch.matches[i]));
}

static void play_flush(struct player *player)
{
	const unsigned int owner = pick(player, MODEL_OWNERS + 1);

	require(flush(player->set, model_owners[owner]) ==
		model_flush(&player->model, owner));
}

static void play_dump(struct player *player)
{
	struct reply reply;
	struct ban ban;
	int count = 0;

	require(!dump(player->client, GET_BANS, SET(player->set)));
	while (next_reply(player->client, &reply))
		while (next_ban(&GOT(reply, BANS), &ban))
			count++;
	require(player->client->interrupted ||
		count == model_count_bans(&player->model));
}

struct contents {
	int8_t labels[BLOOMGATE_KEY_NAME + 1][MODEL_KEYS];
	struct bloomgate_range4 ipv4[MODEL_KEYS];
	struct bloomgate_range6 ipv6[MODEL_KEYS];
	uint8_t names[MODEL_KEYS * (2 + BLOOMGATE_MAX_NAME)];
	uint32_t counts[BLOOMGATE_KEY_NAME + 1], name_bytes;
};

static void list_keys(struct contents *contents, struct model_key key,
		      uint32_t last, uint8_t label)
{
	const uint32_t n = contents->counts[key.type]++;
	const struct bloomgate_key real = model_real_key(key);
	uint8_t *record = contents->names + contents->name_bytes;

	memset(&contents->labels[key.type][key.index], label,
	       last - key.index + 1);
	if (key.type == BLOOMGATE_KEY_IPV4) {
		contents->ipv4[n] =
			(struct bloomgate_range4){ IP(192, 0, 2, key.index),
						   IP(192, 0, 2, last), label };
	} else if (key.type == BLOOMGATE_KEY_IPV6) {
		contents->ipv6[n] = (struct bloomgate_range6){
			{ 0x20010db8, 0, 0, key.index },
			{ 0x20010db8, 0, 0, last },
			label,
		};
	} else {
		record[0] = label;
		record[1] = real.length - 1;
		memcpy(record + 2, (const void *)(uintptr_t)real.name,
		       real.length);
		contents->name_bytes += 2 + real.length;
	}
}

static void pick_contents(struct player *player, struct contents *contents,
			  enum bloomgate_key_type type)
{
	const uint32_t longest = type == BLOOMGATE_KEY_NAME ? 1 : 5;
	struct model_key key = { type, pick(player, 8), 0 };

	while (key.index + longest <= MODEL_KEYS) {
		const uint32_t last = key.index + pick(player, longest);

		list_keys(contents, key, last, pick(player, 2));
		key.index = last + 1 + pick(player, 8);
	}
}

static int counted(int result)
{
	calls++;
	return result;
}

/* Damages a few bytes or words, keeping sizes either small or absurd. */
static void damage(struct player *player, void *data, size_t size)
{
	static const uint32_t words[] = {
		0, 1, 255, 256, 1U << 31, UINT32_MAX
	};

	for (uint32_t n = 1 + pick(player, 2); n; n--) {
		uint8_t *word = data + pick(player, size / 4) * 4;

		if (pick(player, 2))
			word[pick(player, 2)] ^= 1 << pick(player, 8);
		else
			memcpy(word, &words[pick(player, ARRAY_SIZE(words))],
			       4);
	}
}

static int send_step(struct player *player, bool damaged, uint8_t command,
		     const struct attr *attrs)
{
	struct client *client = player->client;
	const size_t headers = NLMSG_LENGTH(GENL_HDRLEN);
	int result;

	client_compose(client, command, 0, attrs);
	if (damaged && pick(player, 2))
		damage(player, client->request.bytes + headers,
		       client->request.header.nlmsg_len - headers);
	client_append(client, TRANSACTION_OF(client));
	result = counted(client_exchange(client));
	require(!result || client->error[0]);
	return result;
}

static int send_names(struct player *player, const char *set,
		      struct contents *contents, bool damaged)
{
	const uint32_t *count = &contents->counts[BLOOMGATE_KEY_NAME];
	int error;

	pick_contents(player, contents, BLOOMGATE_KEY_NAME);
	error = send_step(player, damaged, BLOOMGATE_CMD_DEFINE,
			  ATTRS(NAMES(set, DROP), TWO_LISTS,
				U32(NAME_COUNT, *count),
				U32(NAME_BYTES, contents->name_bytes)));
	if (error)
		return error;
	return send_step(player, damaged, BLOOMGATE_CMD_CHUNK,
			 ATTRS(SET(set), BYTES(NAMES, contents->names,
					       contents->name_bytes)));
}

static int send_ranges(struct player *player, const char *set,
		       struct contents *contents, bool damaged)
{
	const uint32_t *four = &contents->counts[BLOOMGATE_KEY_IPV4];
	const uint32_t *six = &contents->counts[BLOOMGATE_KEY_IPV6];
	int error;

	pick_contents(player, contents, BLOOMGATE_KEY_IPV4);
	pick_contents(player, contents, BLOOMGATE_KEY_IPV6);
	error = send_step(player, damaged, BLOOMGATE_CMD_DEFINE,
			  ATTRS(ADDRESSES(set, DROP), TWO_LISTS,
				U32(IPV4_COUNT, *four), U32(IPV6_COUNT, *six)));
	if (!error)
		error = send_step(
			player, damaged, BLOOMGATE_CMD_CHUNK,
			ATTRS(SET(set),
			      BYTES(IPV4, contents->ipv4,
				    *four * sizeof(*contents->ipv4))));
	if (!error)
		error = send_step(player, damaged, BLOOMGATE_CMD_CHUNK,
				  ATTRS(SET(set),
					BYTES(IPV6, contents->ipv6,
					      *six * sizeof(*contents->ipv6))));
	return error;
}

/* Often of the shape that it had, so that it keeps its bits. */
static int send_damaged_bloom(struct player *player, struct contents *contents)
{
	const uint8_t bits[2 * BLOOMGATE_BLOCK_BYTES] = { 1, 2, 3 };
	int error;

	pick_contents(player, contents, BLOOMGATE_KEY_NAME);
	error = send_step(player, true, BLOOMGATE_CMD_DEFINE,
			  ATTRS(NAMES("scratch", DROP), SHAPE(200)));
	if (!error)
		error = send_step(player, true, BLOOMGATE_CMD_CHUNK,
				  ATTRS(SET("scratch"),
					BYTES(NAMES, contents->names,
					      contents->name_bytes)));
	if (!error)
		error = send_step(player, true, BLOOMGATE_CMD_CHUNK,
				  ATTRS(SET("scratch"), OBJECT(BITS, bits),
					U32(OFFSET, pick(player, 4))));
	return error;
}

static int send_contents(struct player *player, const char *set,
			 struct contents *contents, bool damaged)
{
	memset(contents->labels, MODEL_UNLISTED, sizeof(contents->labels));
	return (player->names ? send_names : send_ranges)(player, set, contents,
							  damaged);
}

/* Every modelled set but @except keeps its snapshot. */
static int keep_sets(struct client *client, const char *except)
{
	int error = 0;

	for (size_t i = 0; i < THREADS && !error; i++)
		if (sets[i] != except)
			error = counted(step(client, DEFINE, SET(sets[i]),
					     U8(TYPE, i % 2), U8(ACTION, 0)));
	return error;
}

static bool try_to_begin(struct player *player)
{
	const int error = counted(begin(player->client));

	require(!error || error == -EBUSY);
	return !error;
}

/* This also deletes "scratch", with whatever bans it has. */
static void play_reload(struct player *player)
{
	struct contents contents = { 0 };

	if (!try_to_begin(player))
		return;
	require(!send_contents(player, player->set, &contents, false));
	require(!keep_sets(player->client, player->set));
	if (!pick(player, 4)) {
		require(!step(player->client, ABORT));
		return;
	}
	require(!step(player->client, COMMIT, FLAG(FORCE)));
	memcpy(player->model.labels, contents.labels, sizeof(contents.labels));
}

/* No few bits turn "scratch" into the name of a modelled set. */
static void play_damaged_reload(struct player *player)
{
	struct client *client = player->client;
	struct contents contents = { 0 };

	if (!try_to_begin(player))
		return;
	require(!keep_sets(client, NULL));
	if (pick(player, 3) ?
		    send_contents(player, "scratch", &contents, true) :
		    send_damaged_bloom(player, &contents))
		step(client, ABORT);
	else if (!step(client, COMMIT, FLAG(FORCE)))
		counted(dump(client, GET_ENTRIES, SET("scratch")));
}

static void play_damaged_ioctl(struct player *player)
{
	static const unsigned long commands[] = { BLOOMGATE_IOC_ADD,
						  BLOOMGATE_IOC_REMOVE,
						  BLOOMGATE_IOC_QUERY };
	const unsigned long command = commands[pick(player, 3)];
	struct batch batch = { 0 };
	struct bloomgate_request *request = &batch.request;

	pick_batch(player, &batch,
		   command == BLOOMGATE_IOC_QUERY ? MODEL_ANY_OWNER : 0, true);
	strcpy(request->set, "scratch");
	batch.keys[0].seconds = command == BLOOMGATE_IOC_ADD;
	damage(player, batch.keys, request->count * sizeof(*batch.keys));
	/* Not the count or the results: the kernel would write over our stack. */
	switch (pick(player, 8)) {
	case 0:
		damage(player, &request->flags, sizeof(request->flags));
		break;
	case 1:
		damage(player, &request->keys, sizeof(request->keys));
		break;
	case 2:
		damage(player, request->owner, sizeof(request->owner));
		break;
	}
	require(device_call(command, request) <= 0);
}

/* No query here asks what is enforced, so a pause changes no answer. */
static void play_damaged_control(struct player *player)
{
	struct bloomgate_flush flush = { .set = "scratch", .owner = "nobody" };
	struct bloomgate_spare spare = { .seconds = 1 };
	struct bloomgate_pause pause = { 0 };
	int result;

	damage(player, &spare, sizeof(spare));
	damage(player, &pause, sizeof(pause));
	damage(player, flush.owner, sizeof(flush.owner));
	switch (pick(player, 4)) {
	case 0:
		result = device_call(BLOOMGATE_IOC_FLUSH, &flush);
		break;
	case 1:
		result = device_call(BLOOMGATE_IOC_SPARE, &spare);
		break;
	case 2:
		result = device_call(BLOOMGATE_IOC_PAUSE, &pause);
		break;
	default:
		result = device_call(BLOOMGATE_IOC_RESUME, &pause);
	}
	require(result >= 0 || result == -EINVAL || result == -ERANGE ||
		result == -ENOENT || result == -EOPNOTSUPP);
}

/* These change nothing, whichever set the damage makes them name. */
static void play_damaged_read(struct player *player)
{
	static const uint8_t commands[] = { BLOOMGATE_CMD_GET_ENTRIES,
					    BLOOMGATE_CMD_GET_BANS,
					    BLOOMGATE_CMD_GET_BITS };
	const uint8_t command = commands[pick(player, 3)];
	const uint8_t key[17] = { 1 + pick(player, 3), 192, 0, 2 };
	const size_t headers = NLMSG_LENGTH(GENL_HDRLEN);
	struct client *client = player->client;
	int result;

	client_compose(client, command,
		       command == BLOOMGATE_CMD_GET_BITS ? 0 : NLM_F_DUMP,
		       ATTRS(SET(player->set)));
	if (command != BLOOMGATE_CMD_GET_ENTRIES)
		client_append(client, BYTES(KEY, key, 1 + 4 * pick(player, 5)));
	damage(player, client->request.bytes + headers,
	       client->request.header.nlmsg_len - headers);
	result = client_exchange(client);
	require(!result || result == -EINVAL || result == -ERANGE ||
		result == -ENOENT);
}

static const struct move {
	void (*play)(struct player *player);
	unsigned int percent;
} moves[] = {
	{ play_query, 29 },	    { play_add, 18 },
	{ play_remove, 24 },	    { play_flush, 4 },
	{ play_dump, 2 },	    { play_reload, 2 },
	{ play_damaged_reload, 4 }, { play_damaged_ioctl, 12 },
	{ play_damaged_read, 3 },   { play_damaged_control, 2 },
};

static void play(unsigned int thread)
{
	struct player player = {
		.random = env_number("SEED", 1) * THREADS + thread,
		.set = sets[thread],
		.names = thread % 2,
		.client = client_open(),
	};
	const long wanted = env_number("CALLS", 20000);

	model_init(&player.model);
	while (calls++ < wanted) {
		const struct move *move = moves;

		for (uint32_t n = pick(&player, 100); n >= move->percent;
		     move++)
			n -= move->percent;
		move->play(&player);
	}
	play_dump(&player);
}

static void the_module_agrees_with_the_model(void **state)
{
	printf("SEED=%ld\n", env_number("SEED", 1));
	assert_ok(begin(*state));
	assert_ok(keep_sets(*state, NULL));
	assert_ok(step(*state, COMMIT));
	in_threads(THREADS, play);
	printf("%ld calls, %u reloads\n", calls, device_info().generation);
	assert_true(device_info().generation > 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(the_module_agrees_with_the_model),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
