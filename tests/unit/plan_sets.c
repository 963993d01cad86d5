// SPDX-License-Identifier: GPL-2.0
#include "plan/plan.h"
#include "tests/unit/config_text.h"

#define OWN CONFIG_BUILT_IN_SETS /* the first set that a file defines */

static struct host host = { .has_ipv4 = true };

static struct range range_of(const char *text)
{
	struct range range;

	assert_null(range_parse(text, strlen(text), &range));
	return range;
}

/* Words between blanks; what is no address is a name. */
static struct keys keys_of(const char *words)
{
	struct keys keys = { 0 };

	while (*(words += strspn(words, " "))) {
		const size_t length = strcspn(words, " ");
		struct range range;

		assert_false(range_parse(words, length, &range) ?
				     keys_add_name(&keys, words, length) :
				     keys_add_range(&keys, &range));
		words += length;
	}
	assert_false(keys_merge(&keys));
	return keys;
}

static void assert_keys(const struct keys *keys, const char *words)
{
	struct host got = { 0 }, expected = { .local = keys_of(words) };

	assert_false(keys_append(&got.local, keys) || keys_merge(&got.local));
	if (!host_equal(&got, &expected))
		fail_msg("expected: %s", words);
	host_free(&got);
	host_free(&expected);
}

/* Whole and as a piece, the first list of @file keeps @kept of @listed. */
static void assert_protects(const char *file, const char *listed,
			    const char *kept, const char *said)
{
	struct config *config = good_config(file);
	const struct config_set *set = &config->sets[config->lists->set];
	struct keys keys = keys_of(listed), scratch = { 0 };

	for (int piecewise = 0; piecewise <= !strchr(listed, '/');
	     piecewise++) {
		struct plan_findings findings = { 0 };
		char sentence[PLAN_TEXT_SIZE] = "";

		assert_keys((piecewise ? plan_protect_piece : plan_protect)(
				    set, config->lists, &host, &keys, &scratch,
				    &findings),
			    kept);
		assert_int_equal(plan_describe(&findings, sentence), !!*said);
		assert_string_equal(sentence, said);
		plan_findings_free(&findings);
	}
	assert_keys(&keys, listed);
	keys_free(&keys);
	keys_free(&scratch);
	config_free(config);
}

static void a_dropping_list_loses_local_addresses(void **state)
{
	(void)state;
	assert_protects(
		"[list a]\nfrom = x", "8.0.0.0/6 203.0.113.8/30 fe80::1",
		"8.0.0.0/7 11.0.0.0/8 203.0.113.8 203.0.113.10/31",
		"left out local addresses: 10.0.0.0/8, 203.0.113.9, fe80::1 ('local = yes' keeps them in)");
	assert_protects(
		"[list a]\nfrom = x", "10.1.1.1 11.1.1.1", "11.1.1.1",
		"left out local addresses: 10.1.1.1 ('local = yes' keeps them in)");
	assert_protects("[list a]\nfrom = x", "11.1.1.1", "11.1.1.1", "");
}

static void other_lists_keep_local_addresses(void **state)
{
	static const char *const files[] = {
		"[list a]\nfrom = x\nlocal = yes",
		"[list a]\nfrom = x\nset = allow",
		"[list a]\nfrom = x\nset = s\n[set s]\naction = mark 1",
		"[list a]\nfrom = x\nset = s\n[set s]\nmatch = unlisted\nports = 22",
	};

	(void)state;
	for (size_t i = 0; i < COUNT(files); i++)
		assert_protects(files[i], "10.1.1.1", "10.1.1.1", "");
}

static void only_a_download_loses_accounts(void **state)
{
	(void)state;
	assert_protects(
		"[list a]\nfrom = http://x\nset = users", "root oracle",
		"oracle",
		"left out local accounts: root ('local = yes' keeps them in)");
	assert_protects("[list a]\nfrom = x\nset = users", "root oracle alice",
			"root oracle alice",
			"denies local accounts: alice, root");
	assert_protects("[list a]\nfrom = http://x\nset = users\nlocal = yes",
			"root", "root", "denies local accounts: root");
	assert_protects(
		"[list a]\nfrom = http://x\nset = s\n[set s]\ntype = name\naction = none",
		"root", "root", "");
}

static void many_findings_are_counted(void **state)
{
	struct plan_findings findings = { 0 };
	struct range range = range_of("10.0.0.0");
	char sentence[PLAN_TEXT_SIZE];

	(void)state;
	for (int i = 0; i < 2016; i++) {
		range.first[0] = range.last[0] += 2;
		assert_false(keys_add_range(&findings.left_out, &range));
	}
	assert_true(plan_describe(&findings, sentence));
	assert_non_null(strstr(sentence, "10.0.0.32 and 2,000 more"));
	plan_findings_free(&findings);
}

static bool holds(const struct plan_set *plan, const char *address)
{
	const struct range range = range_of(address);

	return plan_set_holds(plan, &range);
}

static void the_first_list_gives_the_label(void **state)
{
	struct config *config = good_config(
		"[list a]\nfrom = x\n[list gone]\nfrom = x\n[list b]\nfrom = x");
	struct keys a = keys_of("1.0.0.4/30"),
		    b = keys_of("1.0.0.0/29 2001:db8::/32");
	const struct keys *lists[] = { &a, NULL, &b };
	struct plan_set plan;

	(void)state;
	assert_false(plan_set(config, config->sets, lists, &host, &plan));
	assert_true(plan.incomplete && !*plan.refusal);
	assert_int_equal(plan.label_count, 3);
	assert_int_equal(plan.snapshot.v4_count, 2);
	assert_string_equal(plan.labels[plan.snapshot.v4[0].label], "b");
	assert_string_equal(plan.labels[plan.snapshot.v4[1].label], "a");
	assert_true(holds(&plan, "1.0.0.0") && holds(&plan, "1.0.0.7") &&
		    holds(&plan, "2001:db8:ffff::1"));
	assert_false(holds(&plan, "0.255.255.255") || holds(&plan, "1.0.0.8") ||
		     holds(&plan, "2001:db9::") || holds(&plan, "10.0.0.1"));
	plan_set_free(&plan);
	keys_free(&a);
	keys_free(&b);
	config_free(config);
}

static void assert_unlisted(const char *listed, bool has_ipv6,
			    const char *refusal)
{
	struct config *config = good_config(
		"[list a]\nfrom = x\nset = s\n[set s]\nmatch = unlisted\nports = 22");
	struct keys keys = keys_of(listed);
	const struct keys *lists[] = { &keys };
	struct plan_set plan;

	host.has_ipv6 = has_ipv6;
	assert_false(plan_set(config, &config->sets[OWN], lists, &host, &plan));
	assert_string_equal(plan.labels[1], PLAN_LOCAL_LABEL);
	assert_true(holds(&plan, "10.1.2.3") && holds(&plan, "203.0.113.9"));
	assert_int_equal(plan.snapshot.name_count, 0);
	assert_false(plan.incomplete);
	/* Only a family that is refused is let in whole. */
	assert_int_equal(holds(&plan, "2.0.0.1"),
			 refusal && strstr(refusal, "IPv4"));
	assert_int_equal(holds(&plan, "2a00::1"),
			 strstr(listed, "::/0") ||
				 (refusal && strstr(refusal, "IPv6")));
	assert_true(refusal ? !!strstr(plan.refusal, refusal) : !*plan.refusal);
	plan_set_free(&plan);
	keys_free(&keys);
	config_free(config);
}

static void an_unlisted_set_admits_local_and_needs_both_families(void **state)
{
	(void)state;
	assert_unlisted("1.0.0.0/8", false, NULL);
	assert_unlisted("1.0.0.0/8", true, "holds no IPv6 address");
	assert_unlisted("2001:db8::/32", false, "holds no IPv4 address");
	assert_unlisted("1.0.0.0/8 ::/0", true, NULL);
	assert_unlisted("1.0.0.0/8 ::1", true, NULL);
}

static void sessions_meet_the_policies(void **state)
{
	static const struct {
		const char *keys; /* of the set s */
		const char *holders; /* b for block, a for allow, s */
		uint16_t port;
		const char *cut;
	} cases[] = {
		{ "", "", 22, "" },
		{ "", "b", 22, "block" },
		{ "", "ba", 22, "" },
		{ "", "s", 22, "s" },
		{ "action = count", "s", 22, "" },
		{ "type = name", "s", 22, "" },
		{ "ports = 80", "s", 22, "" },
		{ "ports = 80", "s", 0, "s" },
		{ "ports = 20-22/tcp", "s", 22, "s" },
		{ "ports = 22/udp", "s", 22, "" },
		{ "interfaces = eth0", "s", 22, "s" },
		{ "direction = out", "s", 22, "s" },
		{ "direction = out", "sa", 22, "" },
		{ "direction = out\nports = 25", "s", 22, "" },
		{ "action = allow\nports = 22", "bs", 22, "" },
		{ "action = allow\nports = 22", "bs", 0, "block" },
		{ "action = allow\nports = 80", "bs", 22, "block" },
		{ "action = allow\ninterfaces = eth0", "bs", 22, "block" },
		{ "match = unlisted\nports = 22", "", 22, "s" },
		{ "match = unlisted\nports = 22", "s", 22, "" },
		{ "match = unlisted\nports = 22", "a", 22, "" },
		{ "match = unlisted\nports = 22", "", 2222, "" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(cases); i++) {
		const char *holders = cases[i].holders;
		const bool held[] = { strchr(holders, 'b'),
				      strchr(holders, 'a'), false,
				      strchr(holders, 's') };
		struct plan_session session = { range_of("192.0.2.1"),
						cases[i].port };
		const struct config_set *cut;
		struct config *config;
		char file[128];

		snprintf(file, sizeof(file), "[set s]\n%s", cases[i].keys);
		config = good_config(file);
		cut = plan_find_cut(config, held, &session);
		if (strcmp(cut ? cut->name : "", cases[i].cut))
			fail_msg("'%s', held by '%s'", cases[i].keys, holders);
		session.peer = range_of(i % 2 ? "127.0.0.2" : "::1");
		assert_null(plan_find_cut(config, held, &session));
		config_free(config);
	}
}

static void the_real_host_has_private_ranges_and_root(void **state)
{
	const struct range private = range_of("172.31.255.255"),
			   multicast = range_of("ff02::1");
	struct host real;

	(void)state;
	assert_false(host_read(&real));
	assert_true(keys_are_merged(&real.local));
	assert_true(keys_overlap(&real.local, &private) &&
		    keys_overlap(&real.local, &multicast));
	assert_true(keys_hold_name(&real.local, "root", 4));
	assert_false(host_equal(&real, &host));
	host_free(&real);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_dropping_list_loses_local_addresses),
		cmocka_unit_test(other_lists_keep_local_addresses),
		cmocka_unit_test(only_a_download_loses_accounts),
		cmocka_unit_test(many_findings_are_counted),
		cmocka_unit_test(the_first_list_gives_the_label),
		cmocka_unit_test(
			an_unlisted_set_admits_local_and_needs_both_families),
		cmocka_unit_test(sessions_meet_the_policies),
		cmocka_unit_test(the_real_host_has_private_ranges_and_root),
	};

	host.local = keys_of("10.0.0.0/8 203.0.113.9 fe80::/10 root alice");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
