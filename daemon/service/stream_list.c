// SPDX-License-Identifier: GPL-2.0
/* One list, from its reader into a bloom set, without its keys being held. */
#include <sys/stat.h>
#include <zlib.h>

#include "service/send.h"
#include "service/sources.h"
#include "service/stream.h"

/* Less than this is read again sooner than a file's times are trusted. */
#define FEWEST_STAMPED_BYTES (1 << 20)

/* One list on its way into the kernel. */
struct flow {
	struct load *load;
	const struct config_set *set;
	const struct config_list *list;
	struct keys scratch;
	struct plan_findings findings;
	uint64_t wide; /* entries that are not single addresses */
	int refusal; /* of the kernel */
};

static int send_chunk(struct flow *flow, enum bloomgate_attr kind,
		      const struct buffer *records)
{
	const struct netlink_chunk chunk = { kind, records->data, records->size,
					     0 };

	if (!flow->load->dry_run)
		flow->refusal = netlink_send(flow->load->kernel.link,
					     flow->set->name, &chunk);
	return flow->refusal;
}

static void note_address(struct flow *flow, const struct range *address)
{
	const struct sessions *sessions = &flow->load->sessions;

	for (size_t i = 0; i < sessions->count; i++)
		if (range_overlaps(address, &sessions->items[i].peer))
			flow->load->holds[i][flow->list->set] = true;
}

static int add_address(const struct range *address, struct keys *labelled)
{
	const struct bloomgate_range4 v4 = { address->first[0],
					     address->first[0], 0 };
	struct bloomgate_range6 v6 = {};

	if (address->family == FAMILY_IPV4)
		return buffer_append(&labelled->v4, &v4, sizeof(v4));
	memcpy(v6.first, address->first, sizeof(v6.first));
	memcpy(v6.last, address->first, sizeof(v6.last));
	return buffer_append(&labelled->v6, &v6, sizeof(v6));
}

static int send_piece(const struct keys *piece, void *context)
{
	struct flow *flow = context;
	const struct keys *keys = plan_protect_piece(flow->set, flow->list,
						     &flow->load->next->host,
						     piece, &flow->scratch,
						     &flow->findings);
	struct keys labelled = {};
	struct range range;
	int err = 0;

	if (!keys)
		return -ENOMEM;
	for (size_t i = 0; !err && i < keys_range_count(keys); i++) {
		keys_range_at(keys, i, &range);
		if (!range_is_address(&range)) {
			flow->wide++;
			continue;
		}
		note_address(flow, &range);
		err = add_address(&range, &labelled);
	}
	err = err ?: send_chunk(flow, BLOOMGATE_A_IPV4, &labelled.v4);
	err = err ?: send_chunk(flow, BLOOMGATE_A_IPV6, &labelled.v6);
	keys_free(&labelled);
	return err ?: send_chunk(flow, BLOOMGATE_A_NAMES, &keys->names);
}

/* Changes whenever the request would give other keys; 0 if that is unknown. */
static json_int_t stamp_of(const struct reader_request *request)
{
	char text[2 * READER_TEXT_SIZE];
	uLong sum = 0;
	off_t bytes = 0;

	for (size_t i = 0; i < request->source_count; i++) {
		struct stat file;

		if (stat(request->sources[i].path, &file))
			return 0;
		bytes += file.st_size;
		snprintf(text, sizeof(text), "%ju %jd %jd.%ld %s/%s",
			 (uintmax_t)file.st_ino, (intmax_t)file.st_size,
			 (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec,
			 request->only ?: "", request->column ?: "");
		sum = crc32_z(sum, (const Bytef *)text, strlen(text));
	}
	return bytes < FEWEST_STAMPED_BYTES ? 0 : (json_int_t)bytes << 32 ^ sum;
}

static void reject_wide(const struct flow *flow, struct reader_report *report)
{
	if (flow->wide && report->rejected < READER_MAX_REJECTS)
		snprintf(
			report->rejects[report->rejected], READER_TEXT_SIZE,
			"a bloom set takes single addresses only, so %ju prefixes or ranges are not in it",
			(uintmax_t)flow->wide);
	report->rejected += flow->wide;
}

/* Returns -EAGAIN if it is the list that failed, rather than the load. */
static int pour(struct flow *flow, struct reader_request *request,
		struct list_state *state)
{
	struct reader *reader = NULL;
	struct reader_result result;
	int err;

	request->consume = send_piece;
	request->context = flow;
	request->unsorted = true;
	err = sources_read(&reader, request, &result);
	reader_stop(reader);
	if (!err) {
		reject_wide(flow, &result.report);
		state_list_read(state, &result.report);
		if (!plan_describe(&flow->findings, state->finding))
			state->finding[0] = '\0';
	} else if (flow->refusal && flow->refusal != -ENOSPC) {
		err = send_failed(flow->load, flow->set, flow->refusal);
	} else {
		state_list_failed(
			state,
			flow->refusal ?
				"it has more keys than its set's capacity" :
				result.report.error);
		err = -EAGAIN;
	}
	reader_result_free(&result);
	keys_free(&flow->scratch);
	plan_findings_free(&flow->findings);
	return err;
}

static int read_list(struct flow *flow, struct sources *sources,
		     struct list_state *state)
{
	struct stream *stream = flow->load->streams[flow->list->set];
	json_t *known =
		json_object_get(stream->history.lists, flow->list->name);
	/* In a set that drops, the protections have a say too. */
	json_int_t stamp = flow->set->action == BLOOMGATE_ACTION_DROP ?
				   0 :
				   stamp_of(&sources->plan.reader);
	int err;

	if (stamp &&
	    stamp == json_integer_value(json_object_get(known, "stamp"))) {
		state_list_fresh(state);
		return 0;
	}
	err = pour(flow, &sources->plan.reader, state);
	if (!err) {
		json_object_set_new(state->reading, "stamp",
				    json_integer(stamp));
		json_object_set(stream->streamed, flow->list->name,
				state->reading);
	}
	return err;
}

int stream_send_list(struct load *load, size_t index)
{
	const struct config *config = load->next->config;
	const struct config_list *list = &config->lists[index];
	struct flow flow = { load, &config->sets[list->set], .list = list };
	struct list_state *state = &load->next->lists[index];
	struct sources sources;
	int err = -EAGAIN;

	client_progress(load->client, "load", list->name, 0, 0);
	if (sources_open(config, list, &sources))
		state_list_failed(state, sources.plan.error);
	else
		err = read_list(&flow, &sources, state);
	sources_close(&sources);
	if (err != -EAGAIN)
		return err;
	if (load->streams[list->set]->replaces && !load->force)
		return refuse(
			load->failure,
			"the bloom set %s would be rebuilt without the list %s: %s",
			flow.set->name, list->name, state->error);
	load->inputs[index].broken = true;
	return -EAGAIN;
}
