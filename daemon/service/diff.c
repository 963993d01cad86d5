// SPDX-License-Identifier: GPL-2.0
#include "service/diff.h"

#include "keys/escape.h"

#define SAMPLES 10

static json_t *sample_of(const struct keys *keys)
{
	const struct bloomgate_name *name = NULL;
	json_t *sample = json_array();
	char text[ESCAPED_MAX];
	struct range range;

	for (size_t i = 0; i < keys_range_count(keys) && i < SAMPLES; i++) {
		keys_range_at(keys, i, &range);
		range_format(&range, text);
		json_array_append_new(sample, json_string(text));
	}
	for (size_t i = 0; i < SAMPLES && (name = keys_next_name(keys, name));
	     i++) {
		escape_text(text, sizeof(text), (const char *)name->text,
			    name_length(name));
		json_array_append_new(sample, json_string(text));
	}
	return sample;
}

static json_t *describe_excess(const struct keys *of, const struct keys *over)
{
	static const struct keys none;
	struct keys_count count;
	struct keys excess;
	json_t *result;

	if (keys_subtract(of ?: &none, over ?: &none, &excess))
		return NULL;
	keys_count(&excess, &count);
	result = json_pack("{sI so}", "count",
			   (json_int_t)keys_range_count(&excess) +
				   (json_int_t)count.names,
			   "sample", sample_of(&excess));
	keys_free(&excess);
	return result;
}

json_t *diff_describe(const struct keys *old, const struct keys *new)
{
	return json_pack("{so so}", "added", describe_excess(new, old),
			 "removed", describe_excess(old, new));
}
