// SPDX-License-Identifier: GPL-2.0
#include "keys/number.h"
#include "lib/local.h"
#include "measure.h"

void list_read(const char *path, struct keys *list)
{
	FILE *file = fopen(path, "re");
	struct range range;
	char line[4096];

	if (!file)
		die("%s: %m", path);
	*list = (struct keys){ 0 };
	while (fgets(line, sizeof(line), file))
		if (!range_parse(line, strcspn(line, " \t\r\n"), &range))
			must(keys_add_range(list, &range));
	fclose(file);
	must(keys_merge(list));
	if (!keys_range_count(list))
		die("%s holds no address", path);
}

enum family list_family(const struct keys *list)
{
	return list->v4.size ? FAMILY_IPV4 : FAMILY_IPV6;
}

bool list_is_hosts(const struct keys *list)
{
	struct keys_count count;

	keys_count(list, &count);
	return count.v4_addresses + count.v6_addresses <=
	       4.0 * keys_range_count(list);
}

static bool take_address(struct range *rest, struct range *address)
{
	const struct span span = span_of(rest);

	range_set(address, rest->family, span_around(span.first, 0));
	number_store(rest->first, number_next(span.first), rest->family);
	return !number_equal(span.first, span.last);
}

size_t list_each(const struct keys *list, bool hosts, range_fn *each,
		 void *context)
{
	struct range rest, entry;
	size_t count = 0;

	for (size_t i = 0; i < keys_range_count(list); i++) {
		keys_range_at(list, i, &rest);
		for (bool more = true; more; count++) {
			more = hosts ? take_address(&rest, &entry) :
				       range_take_prefix(&rest, &entry);
			if (each)
				each(&entry, context);
		}
	}
	return count;
}

void list_each_range(const struct keys *list, bool hosts, range_fn *each,
		     void *context)
{
	struct range range;

	if (hosts) {
		list_each(list, true, each, context);
		return;
	}
	for (size_t i = 0; i < keys_range_count(list); i++) {
		keys_range_at(list, i, &range);
		each(&range, context);
	}
}

void print_entry(const struct range *entry, void *before)
{
	char text[RANGE_TEXT_SIZE];

	range_format(entry, text);
	printf("%s%s\n", (char *)before, text);
}

const struct keys *local_ranges(void)
{
	static struct keys ranges;
	struct local_table table;
	struct range range;

	if (keys_range_count(&ranges))
		return &ranges;
	must(local_read(&table));
	for (size_t i = 0; i < table.count; i++) {
		range_from_key(&range, &table.prefixes[i]);
		must(keys_add_range(&ranges, &range));
	}
	local_free(&table);
	must(keys_merge(&ranges));
	return &ranges;
}

void keep_public(char **arguments)
{
	struct keys_count count;
	struct keys all, list;

	list_read(arguments[0], &all);
	must(keys_subtract(&all, local_ranges(), &list));
	keys_count(&list, &count);
	buffer_free(count.v4_ranges < count.v6_ranges ? &list.v4 : &list.v6);
	list_each(&list, list_is_hosts(&list), print_entry, "");
}
