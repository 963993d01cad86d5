// SPDX-License-Identifier: GPL-2.0
#include "service/stream.h"

#include <stdlib.h>

#include "service/problems.h"
#include "service/send.h"

static void assess(struct load *load, size_t index)
{
	const struct config *config = load->next->config;
	const struct config_set *set = &config->sets[index];
	const struct stream *stream = load->streams[index];
	struct set_state *state = &load->next->sets[index];

	state->incomplete = stream->lost;
	for (size_t i = 0; i < set->list_count; i++) {
		const size_t list = set->lists[i];
		json_t *known = json_object_get(stream->history.lists,
						config->lists[list].name);

		json_decref(load->next->lists[list].reading);
		load->next->lists[list].reading = json_incref(known);
		state->incomplete |= !known && load->inputs[list].broken;
	}
	if (stream->lost)
		snprintf(
			state->problem, sizeof(state->problem),
			"the saved bits of the bloom set %s cannot be used (%s), so it cannot say that a key is absent; `bloomgate flush --all --set %s` accepts the loss of what was added",
			set->name,
			stream->lost == -ESTALE ?
				"they can be read again, and return when the module is next loaded" :
				record_strerror(stream->lost),
			set->name);
}

static int define(struct load *load, size_t index)
{
	const struct config *config = load->next->config;
	const struct config_set *set = &config->sets[index];
	struct stream *stream = load->streams[index];
	struct netlink_policy policy =
		send_policy(set, load->next->sets[index].incomplete);
	char names[BLOOMGATE_MAX_LISTS][BLOOMGATE_LIST_SIZE];
	const struct netlink_contents contents = {
		.lists = names,
		.list_count = set->list_count,
		.bloom = &stream->shape,
	};
	int err;

	for (size_t i = 0; i < set->list_count; i++)
		memcpy(names[i], config->lists[set->lists[i]].name,
		       sizeof(names[i]));
	if (stream->origin == FROM_NOTHING)
		policy.flags |= BLOOMGATE_SET_RESET;
	err = netlink_define(load->kernel.link, &policy, &contents);
	if (!err && stream->origin == FROM_FILE)
		err = blooms_restore(load->kernel.link, set->name);
	if (err != -EBADMSG)
		return send_failed(load, set, err);
	stream_give_up_file(load, index);
	return -EAGAIN;
}

int stream_send(struct load *load, size_t index)
{
	const struct config_set *set = &load->next->config->sets[index];
	struct stream *stream = load->streams[index];
	int err;

	json_decref(stream->streamed);
	stream->streamed = json_object();
	assess(load, index);
	send_note_kept(load, index, stream->origin == FROM_KERNEL);
	err = load->dry_run ? 0 : define(load, index);
	for (size_t i = 0; !err && i < set->list_count; i++) {
		const struct list_state *state =
			&load->next->lists[set->lists[i]];
		const struct input *input = &load->inputs[set->lists[i]];

		if (!input->broken && (input->reread || !state->reading))
			err = stream_send_list(load, set->lists[i]);
	}
	return err;
}

static int save_each(struct kernel *kernel, const struct kernel_sets *sets,
		     void *context)
{
	struct load *load = context;
	const struct config *config = load->next->config;
	struct failure failure;
	int err = 0;

	for (size_t i = 0; i < config->set_count; i++) {
		const struct kernel_set *live =
			kernel_find_set(sets, config->sets[i].name);
		struct stream *stream = load->streams[i];

		if (!stream || !live)
			continue;
		load->next->sets[i].entries = live->bloom.keys;
		if (stream->lost && blooms_stand_in_for(live))
			continue;
		stream->history.added |= live->stats.adds > 0;
		json_object_update(stream->history.lists, stream->streamed);
		err = blooms_save(kernel, live, &stream->history, &failure) ?:
									      err;
		stream_forgive(load, live->name);
	}
	return problem_report(PROBLEM_BLOOMS, err, &failure);
}

void stream_save(struct load *load)
{
	kernel_dump(&load->kernel, save_each, load);
}

void stream_release(struct load *load)
{
	for (size_t i = 0; i < BLOOMGATE_MAX_SETS; i++) {
		if (!load->streams[i])
			continue;
		json_decref(load->streams[i]->history.lists);
		json_decref(load->streams[i]->streamed);
		free(load->streams[i]);
	}
}
