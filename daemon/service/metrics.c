// SPDX-License-Identifier: GPL-2.0
#include "service/metrics.h"

#include <stdbool.h>
#include <string.h>

enum subject {
	DAEMON,
	SET,
	BLOOM,
	LIST
};

/* A name that ends in _total is a counter. */
static const struct metric {
	enum subject subject;
	const char *member;
	const char *name;
	const char *help;
} metrics[] = {
	{ DAEMON, "healthy", "healthy",
	  "1 if the module is loaded and no list or other part is failing." },
	{ DAEMON, "paused", "paused", "1 while enforcement is paused." },
	{ DAEMON, "started", "start_time_seconds", "When the daemon started." },
	{ SET, "entries", "set_entries",
	  "Ranges or names from the set's lists." },
	{ SET, "bans", "set_bans", "Bans in the set." },
	{ SET, "memory", "set_memory_bytes", "Kernel memory of the set." },
	{ SET, "incomplete", "set_incomplete",
	  "1 while a list of the set has never loaded." },
	{ SET, "lookups", "set_lookups_total",
	  "Packets and queries that the set was asked about." },
	{ SET, "searches", "set_searches_total",
	  "Lookups that the Bloom filter did not settle alone." },
	{ SET, "packets", "set_packets_total",
	  "Packets that the set acted on." },
	{ SET, "bytes", "set_bytes_total", "Bytes that the set acted on." },
	{ SET, "ban_packets", "set_ban_packets_total",
	  "Packets that the set acted on because of a ban." },
	{ SET, "ban_bytes", "set_ban_bytes_total",
	  "Bytes that the set acted on because of a ban." },
	{ BLOOM, "capacity", "bloom_capacity_keys",
	  "Keys that the bloom set is sized for." },
	{ BLOOM, "keys", "bloom_keys", "Keys in the bloom set." },
	{ BLOOM, "fill", "bloom_fill_ratio",
	  "Share of the bloom set's bits that are set." },
	{ BLOOM, "current_rate", "bloom_false_positive_ratio",
	  "False-positive rate that the fill implies." },
	{ LIST, "entries", "list_entries", "Entries in the list." },
	{ LIST, "rejected", "list_rejected_lines",
	  "Lines of the list that were rejected." },
	{ LIST, "error", "list_failing",
	  "1 if the last attempt to read or download the list failed." },
	{ LIST, "loaded", "list_loaded_timestamp_seconds",
	  "When the list was last read or found fresh, or 0." },
	{ LIST, "next_refresh", "list_next_refresh_timestamp_seconds",
	  "When the list is next refreshed, or 0." },
	{ LIST, "packets", "list_packets_total",
	  "Packets that were acted on because of the list." },
	{ LIST, "bytes", "list_bytes_total",
	  "Bytes that were acted on because of the list." },
};

static void write_label(FILE *out, const char *before, const json_t *named)
{
	const char *name = json_string_value(json_object_get(named, "name"));

	fprintf(out, "%s=\"", before);
	for (; name && *name; name++) {
		if (*name == '"' || *name == '\\')
			putc('\\', out);
		putc(*name, out);
	}
	putc('"', out);
}

static void write_sample(FILE *out, const struct metric *metric,
			 const json_t *set, const json_t *subject)
{
	const json_t *value = json_object_get(subject, metric->member);

	fprintf(out, "bloomgate_%s", metric->name);
	if (set) {
		write_label(out, "{set", set);
		if (metric->subject == LIST)
			write_label(out, ",list", subject);
		putc('}', out);
	}
	if (json_is_integer(value))
		fprintf(out, " %" JSON_INTEGER_FORMAT "\n",
			json_integer_value(value));
	else if (json_is_real(value))
		fprintf(out, " %g\n", json_real_value(value));
	else
		fprintf(out, " %d\n", value && !json_is_false(value));
}

static void write_set(FILE *out, const struct metric *metric, const json_t *set)
{
	const json_t *bloom = json_object_get(set, "bloom");
	json_t *list;
	size_t index;

	if (metric->subject == SET)
		write_sample(out, metric, set, set);
	else if (metric->subject == BLOOM && bloom)
		write_sample(out, metric, set, bloom);
	else if (metric->subject == LIST)
		json_array_foreach(json_object_get(set, "lists"), index, list)
			write_sample(out, metric, set, list);
}

void metrics_write(FILE *out, const json_t *status)
{
	for (size_t i = 0; i < sizeof(metrics) / sizeof(*metrics); i++) {
		const struct metric *metric = &metrics[i];
		json_t *set;
		size_t index;

		fprintf(out, "# HELP bloomgate_%s %s\n# TYPE bloomgate_%s %s\n",
			metric->name, metric->help, metric->name,
			strstr(metric->name, "_total") ? "counter" : "gauge");
		if (metric->subject == DAEMON)
			write_sample(out, metric, NULL, status);
		json_array_foreach(json_object_get(status, "sets"), index, set)
			write_set(out, metric, set);
	}
}
