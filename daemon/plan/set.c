// SPDX-License-Identifier: GPL-2.0
/* One set's lists become its snapshot. */
#include <stdio.h>
#include <stdlib.h>

#include "plan/plan.h"

/*
 * Lists of one family would shut out all of the other, unnoticed. A host can
 * gain a family at any time, so that one is let in, and the other stays guarded.
 */
static int admit_missing_family(const struct config_set *set,
				const struct keys *const lists[],
				const struct host *host, struct plan_set *plan,
				struct keys *admitted)
{
	struct range all = { 0 };
	bool ipv4 = false, ipv6 = false;

	for (size_t i = 0; i < set->list_count; i++) {
		ipv4 |= lists[i]->v4.size > 0;
		ipv6 |= lists[i]->v6.size > 0;
	}
	if (ipv4 == ipv6 || !(ipv4 ? host->has_ipv6 : host->has_ipv4))
		return 0;
	snprintf(
		plan->refusal, sizeof(plan->refusal),
		"set '%s' lets in only what it holds, but holds no %s address, which this host also uses; add such addresses to one of its lists, or %s to let in all of them, or %s to let in none",
		set->name, ipv4 ? "IPv6" : "IPv4", ipv4 ? "::/0" : "0.0.0.0/0",
		ipv4 ? "::1" : "127.0.0.1");
	all.family = ipv4 ? FAMILY_IPV6 : FAMILY_IPV4;
	memset(all.last, 0xff, all.family * sizeof(*all.last));
	return keys_add_range(admitted, &all);
}

/* What an unlisted set lets in besides its lists. */
static int find_admitted(const struct config_set *set,
			 const struct keys *const lists[],
			 const struct host *host, struct plan_set *plan,
			 struct keys *admitted)
{
	const struct keys local = { .v4 = host->local.v4,
				    .v6 = host->local.v6 };
	int err = keys_append(admitted, &local);

	if (!err && !plan->incomplete)
		err = admit_missing_family(set, lists, host, plan, admitted);
	return err ?: keys_merge(admitted);
}

int plan_set(const struct config *config, const struct config_set *set,
	     const struct keys *const lists[], const struct host *host,
	     struct plan_set *plan)
{
	static const struct keys none;
	const struct keys *parts[BLOOMGATE_MAX_LISTS];
	struct keys admitted = { 0 };
	int err = 0;

	*plan = (struct plan_set){ .label_count = set->list_count };
	for (size_t i = 0; i < set->list_count; i++) {
		memcpy(plan->labels[i], config->lists[set->lists[i]].name,
		       BLOOMGATE_LIST_SIZE);
		parts[i] = lists[i] ?: &none;
		plan->incomplete |= !lists[i];
	}
	if (set->unlisted) {
		err = find_admitted(set, parts, host, plan, &admitted);
		memcpy(plan->labels[plan->label_count], PLAN_LOCAL_LABEL,
		       sizeof(PLAN_LOCAL_LABEL));
		parts[plan->label_count++] = &admitted;
	}
	err = err ?: union_label(parts, plan->label_count, &plan->snapshot);
	keys_free(&admitted);
	return err;
}

void plan_set_free(struct plan_set *plan)
{
	labelled_free(&plan->snapshot);
}

static int compare_words(const uint32_t *a, const uint32_t *b, size_t words)
{
	for (size_t i = 0; i < words; i++)
		if (a[i] != b[i])
			return a[i] < b[i] ? -1 : 1;
	return 0;
}

/* In either family, a record starts with its first and its last address. */
static int compare_to_record(const void *key, const void *record)
{
	const struct range *address = key;
	const size_t words = address->family;
	const uint32_t *first = record, *last = first + words;

	if (compare_words(address->first, first, words) < 0)
		return -1;
	return compare_words(address->first, last, words) > 0;
}

bool plan_set_holds(const struct plan_set *plan, const struct range *address)
{
	const struct labelled *all = &plan->snapshot;

	if (address->family == FAMILY_IPV4)
		return all->v4_count &&
		       bsearch(address, all->v4, all->v4_count,
			       sizeof(*all->v4), compare_to_record);
	return all->v6_count && bsearch(address, all->v6, all->v6_count,
					sizeof(*all->v6), compare_to_record);
}
