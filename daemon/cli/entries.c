// SPDX-License-Identifier: GPL-2.0
#include "cli/entries.h"

#include "cli/client.h"
#include "cli/output.h"
#include "keys/names.h"
#include "keys/number.h"

struct visit {
	const struct entry_visitor *visitor;
	void *context;
	json_t *set;
	struct range held; /* not yet passed on, unless its family is 0 */
	uint32_t held_label;
};

static void release_range(struct visit *visit)
{
	if (visit->held.family)
		visit->visitor->range(&visit->held, visit->held_label,
				      visit->context);
	visit->held.family = 0;
}

/* The kernel cuts wide ranges to fit its index; the pieces are joined again. */
static void take_range(struct visit *visit, const struct range *range,
		       uint32_t label)
{
	if (visit->held.family == range->family && visit->held_label == label &&
	    !number_gap(span_of(&visit->held).last, span_of(range).first)) {
		memcpy(visit->held.last, range->last, sizeof(range->last));
		return;
	}
	release_range(visit);
	visit->held = *range;
	visit->held_label = label;
}

/* In either family, a record is a first address, a last one and a label. */
static void visit_ranges(struct visit *visit,
			 const struct protocol_message *message,
			 enum family family)
{
	const size_t words = message->size / sizeof(uint32_t),
		     stride = 2 * family + 1;
	const uint32_t *records = message->payload;
	struct range range = { .family = family };

	for (size_t i = 0; visit->visitor->range && i + stride <= words;
	     i += stride) {
		for (size_t word = 0; word < family; word++) {
			range.first[word] = records[i + word];
			range.last[word] = records[i + family + word];
		}
		take_range(visit, &range, records[i + stride - 1]);
	}
}

static void visit_names(const struct visit *visit,
			const struct protocol_message *message)
{
	const struct buffer names = { .data = message->payload,
				      .size = message->size };
	size_t offset = 0;

	while (visit->visitor->name &&
	       offset + sizeof(struct bloomgate_name) < names.size) {
		const struct bloomgate_name *name = names_at(&names, offset);

		offset += name_size(name);
		if (offset <= names.size)
			visit->visitor->name(name, visit->context);
	}
}

static void visit_bans(struct visit *visit,
		       const struct protocol_message *message)
{
	struct protocol_ban ban;
	size_t offset = 0;

	release_range(visit);
	while (visit->visitor->ban && protocol_next_ban(message, &offset, &ban))
		visit->visitor->ban(&ban, visit->context);
}

static void turn_to(struct visit *visit, json_t *set)
{
	release_range(visit);
	if (visit->set && visit->visitor->end_set)
		visit->visitor->end_set(visit->set, visit->context);
	json_decref(visit->set);
	visit->set = json_incref(set);
	if (set && visit->visitor->start_set)
		visit->visitor->start_set(set, visit->context);
}

void visit_entries(FILE *answers, const struct entry_visitor *visitor,
		   void *context)
{
	struct visit visit = { .visitor = visitor, .context = context };
	struct protocol_message message;

	for (; client_next(answers, &message); protocol_release(&message)) {
		if (word_is(message.head, "kind", "set"))
			turn_to(&visit, message.head);
		else if (word_is(message.head, "kind", "ipv4"))
			visit_ranges(&visit, &message, FAMILY_IPV4);
		else if (word_is(message.head, "kind", "ipv6"))
			visit_ranges(&visit, &message, FAMILY_IPV6);
		else if (word_is(message.head, "kind", "names"))
			visit_names(&visit, &message);
		else if (word_is(message.head, "kind", "bans"))
			visit_bans(&visit, &message);
	}
	turn_to(&visit, NULL);
	protocol_release(&message);
	fclose(answers);
}
