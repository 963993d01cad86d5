// SPDX-License-Identifier: GPL-2.0
/*
 * Contenders take turns at one stream. Each slice of it counts with its best
 * time, so that an interruption spoils a slow contender's pass no more often
 * than a fast one's.
 */
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "measure.h"

#define SLICES (STREAM_LENGTH / PROBE_SLICE)
#define TURNS 3
/* The first pass of a turn finds the caches full of somebody else's data. */
#define PASSES 2
/*
 * A peer that is this far behind another sits out its turn. If it never gets
 * one, its figure is from the heat, whose fewer keys are kinder to the caches.
 */
#define HOPELESS 1.5
#define HEAT_SLICES (SLICES / 10)
#define MOST_CONTENDERS 4

static void probe(unsigned long command, const struct probe_request *request)
{
	const int device = must(open(PROBE_DEVICE, O_RDWR | O_CLOEXEC));

	must(ioctl(device, command, request));
	close(device);
}

void probe_fill(int map, const struct bloomgate_bloom *shape, const void *keys,
		size_t size, size_t count)
{
	probe(PROBE_FILL, &(struct probe_request){ .map = map,
						   .allow_map = -1,
						   .key_size = size,
						   .count = count,
						   .keys = keys,
						   .shape = shape });
}

struct contender contender_new(const char *name, enum probe_path path)
{
	const bool ours = !strcmp(name, "bloomgate");
	struct contender new = { name, path, .map = -1, .allow_map = -1 };

	if (!ours)
		must(unshare(CLONE_NEWNET));
	new.net = must(open(ours ? "/proc/1/ns/net" : "/proc/self/ns/net",
			    O_RDONLY | O_CLOEXEC));
	contender_enter(&new);
	shell("ip link add near up type veth peer far && ip link set far up");
	return new;
}

void contender_enter(const struct contender *contender)
{
	must(setns(contender->net, CLONE_NEWNET));
}

static bool is_right(const struct contender *who, bool dropped, bool listed)
{
	if (who->baseline)
		return !dropped;
	return dropped == listed || (dropped && who->inexact);
}

/* Returns how many were dropped. */
static size_t pass(const struct contender *who, const struct stream *stream,
		   size_t count, __u64 nanoseconds[SLICES])
{
	static uint8_t dropped[STREAM_LENGTH];
	size_t drops = 0;

	contender_enter(who);
	probe(PROBE_RUN,
	      &(struct probe_request){
		      who->path, who->map, who->allow_map, 4 * stream->family,
		      count, stream->addresses, NULL, dropped, nanoseconds });
	for (size_t i = 0; i < count; i++) {
		if (!is_right(who, dropped[i], stream->listed[i]))
			die("%s is wrong about address %zu", who->name, i);
		drops += dropped[i];
	}
	return drops;
}

double verify(const struct contender *contender, const struct stream *stream)
{
	/* A rate needs the whole stream; a wrong verdict shows sooner. */
	const size_t count = STREAM_LENGTH / (contender->inexact ? 1 : 10);
	__u64 nanoseconds[SLICES];

	return (double)pass(contender, stream, count, nanoseconds) / count;
}

static void take_turn(struct contender *who, const struct stream *stream,
		      size_t slices, __u64 best[SLICES])
{
	const size_t count = slices * PROBE_SLICE;
	__u64 spent[SLICES];

	for (int i = 0; i < PASSES; i++) {
		pass(who, stream, count, spent);
		who->nanoseconds = 0;
		for (size_t slice = 0; slice < slices; slice++) {
			if (!best[slice] || spent[slice] < best[slice])
				best[slice] = spent[slice];
			who->nanoseconds += (double)best[slice] / count;
		}
	}
}

static bool is_hopeless(const struct contender *all, size_t count, size_t who)
{
	if (all[who].baseline)
		return false;
	for (size_t i = 1; who && i < count; i++)
		if (!all[i].baseline &&
		    all[who].nanoseconds > HOPELESS * all[i].nanoseconds)
			return true;
	return false;
}

void race(const char *row, struct contender *all, size_t count,
	  struct stream stream)
{
	struct contender empty = { "empty loop", PROBE_NOTHING,	  all->net, -1,
				   -1,		 .baseline = true };
	__u64 best[MOST_CONTENDERS + 1][SLICES] = { 0 };

	if (!stream.addresses)
		return;
	for (size_t i = 0; i < count; i++)
		take_turn(&all[i], &stream, HEAT_SLICES, (__u64[SLICES]){ 0 });
	for (int turn = 0; turn < TURNS; turn++) {
		take_turn(&empty, &stream, SLICES, best[count]);
		for (size_t i = 0; i < count; i++)
			if (!is_hopeless(all, count, i))
				take_turn(&all[i], &stream, SLICES, best[i]);
	}
	for (size_t i = 0; i < count; i++)
		record(row, all[i].name,
		       all[i].nanoseconds - empty.nanoseconds);
	record("empty loop", row, empty.nanoseconds);
	stream_free(&stream);
}
