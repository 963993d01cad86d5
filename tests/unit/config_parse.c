// SPDX-License-Identifier: GPL-2.0
#include <netinet/in.h>

#include "tests/unit/config_text.h"

static void assert_refused(const char *file, const char *expected)
{
	char *error;

	if (try_config(file, &error))
		fail_msg("accepted: %s", file);
	else if (!strstr(error, expected))
		fail_msg("expected: %s\ngot: %s", expected, error);
	free(error);
}

static void an_empty_file_has_the_built_in_sets(void **state)
{
	struct config *config = good_config("");

	(void)state;
	assert_int_equal(config->set_count, 3);
	assert_string_equal(config->sets[CONFIG_BLOCK].name, "block");
	assert_int_equal(config->sets[CONFIG_BLOCK].action,
			 BLOOMGATE_ACTION_DROP);
	assert_int_equal(config->sets[CONFIG_BLOCK].directions, BLOOMGATE_IN);
	assert_int_equal(config->sets[CONFIG_ALLOW].action,
			 BLOOMGATE_ACTION_ALLOW);
	assert_int_equal(config->sets[CONFIG_ALLOW].directions,
			 BLOOMGATE_IN | BLOOMGATE_OUT);
	assert_int_equal(config->sets[CONFIG_USERS].type, BLOOMGATE_TYPE_NAME);
	assert_null(config->crowdsec.url);
	assert_null(config->daemon.metrics_file);
	config_free(config);
}

static void lists_have_their_keys_and_defaults(void **state)
{
	struct config *config = good_config(
		"[list feed]\nfrom = https://example.org/a?k=1;x#y\nheader = Key: a;b#c\nheader = Accept: text/plain\n"
		"only = country=DE,FR\ncolumn = 2\nguard = no\n"
		"[list mine]\nfrom = lists/*.txt\nfrom = /abs\nlocal = yes\nset = allow\n"
		"[list once]\nfrom = http://example.org/\nrefresh = never\n");
	const struct config_list *feed = &config->lists[0], *mine = feed + 1;

	(void)state;
	assert_string_equal(feed->from.items[0],
			    "https://example.org/a?k=1;x#y");
	assert_int_equal(feed->headers.count, 2);
	assert_string_equal(feed->headers.items[0], "Key: a;b#c");
	assert_string_equal(feed->only, "country=DE,FR");
	assert_string_equal(feed->column, "2");
	assert_true(feed->downloaded && !feed->guard && !feed->local);
	assert_int_equal(feed->refresh, 12 * 3600);
	assert_string_equal(mine->from.items[0], "/etc/b/lists/*.txt");
	assert_string_equal(mine->from.items[1], "/abs");
	assert_true(!mine->downloaded && mine->guard && mine->local);
	assert_int_equal(mine->refresh, 0);
	assert_int_equal(mine->set, CONFIG_ALLOW);
	assert_int_equal(mine->place.line, 8);
	assert_int_equal(config->lists[2].refresh, 0);
	assert_int_equal(config->sets[CONFIG_BLOCK].list_count, 2);
	assert_int_equal(config->sets[CONFIG_BLOCK].lists[1], 2);
	config_free(config);
}

static void sets_have_their_keys_and_defaults(void **state)
{
	static const struct bloomgate_ports ports[] = {
		{ .first = 22, .last = 22 },
		{ .first = 443, .last = 443, .protocol = IPPROTO_UDP },
		{ .first = 8000, .last = 8100, .protocol = IPPROTO_TCP },
	};
	struct config *config = good_config(
		"[set ssh]\nmatch = unlisted\nports = 22, 443/UDP 8000-8100/tcp\ninterfaces = eth0 wg*\nreplies = drop\n"
		"direction = out\naction = mark 0x10\n"
		"[set taken]\ntype = name\nmode = bloom\ncapacity = 50M\nrate = 0.1%\n"
		"[set friends]\naction = allow\n[set empty]\n");
	const struct config_set *ssh = config_find_set(config, "ssh");

	(void)state;
	assert_true(ssh->unlisted && ssh->drop_replies);
	assert_int_equal(ssh->port_count, COUNT(ports));
	assert_memory_equal(ssh->ports, ports, sizeof(ports));
	assert_int_equal(ssh->interface_count, 2);
	assert_string_equal(ssh->interfaces[1].name, "wg*");
	assert_int_equal(ssh->directions, BLOOMGATE_OUT);
	assert_int_equal(ssh->action, BLOOMGATE_ACTION_MARK);
	assert_int_equal(ssh->mark, 16);
	assert_true(ssh[1].bloom && ssh[1].capacity == 50000000);
	assert_int_equal(ssh[1].action, BLOOMGATE_ACTION_NONE);
	assert_int_equal(ssh[2].directions, BLOOMGATE_IN | BLOOMGATE_OUT);
	assert_string_equal(ssh[3].name, "empty");
	assert_int_equal(ssh[3].action, BLOOMGATE_ACTION_DROP);
	config_free(config);
}

static void daemon_and_crowdsec_have_their_keys(void **state)
{
	struct config *config = good_config(
		"[daemon]\nlog_drops = yes\nmetrics_file = b.prom\n"
		"[crowdsec]\nurl = http://127.0.0.1:8080\nkey_file = key\norigins = cscli, CAPI lists\nscenarios_not_containing = http\n");

	(void)state;
	assert_true(config->daemon.log_drops);
	assert_string_equal(config->daemon.metrics_file, "/etc/b/b.prom");
	assert_int_equal(config->daemon.metrics_interval, 15);
	assert_string_equal(config->crowdsec.key_file, "/etc/b/key");
	assert_int_equal(config->crowdsec.poll, 10);
	assert_string_equal(config->crowdsec.origins, "cscli,CAPI,lists");
	assert_string_equal(config->crowdsec.scenarios_not_containing, "http");
	assert_null(config->crowdsec.scenarios_containing);
	config_free(config);
}

static void spelling_and_layout_do_not_matter(void **state)
{
	static const char *const files[] = {
		"[list a]\nfrom = x y\nset = allow\n",
		"\xEF\xBB\xBF[list a]\r\nfrom = x y\r\nset = allow\r\n",
		"[list\u00a0a]\nfrom =\u00a0x y\n\u00a0set = allow\u00a0",
		"[list a]\rfrom = x y\rset = allow",
		"  [ LIST  a ]  \n\tFrom=x y\n\t\t SET\t=\tAllow \n",
		"# [list b]\n\n[list \"a\"] # why\n; no\nfrom: \"x y\" ; so\nset = 'allow' # so\n",
	};

	(void)state;
	for (size_t i = 0; i < COUNT(files); i++) {
		struct config *config = good_config(files[i]);

		assert_int_equal(config->list_count, 1);
		assert_string_equal(config->lists->name, "a");
		assert_string_equal(config->lists->from.items[0], "/etc/b/x y");
		assert_int_equal(config->lists->set, CONFIG_ALLOW);
		config_free(config);
	}
}

static void mistakes_name_their_line_and_cause(void **state)
{
	static const char *const mistakes[][2] = {
		{ "[list a]\r\n\r\nform = x",
		  "main.conf:3: unknown key 'form' in [list]; did you mean 'from'?" },
		{ "[list a]\nports = 22",
		  ":2: the key 'ports' belongs in a [set]" },
		{ "[lsit a]",
		  ":1: unknown section 'lsit'; did you mean 'list'?" },
		{ "[list a]\nfrom = x\nset = alow",
		  ":3: unknown set 'alow'; did you mean 'allow'?" },
		{ "from = x", ":1: a key outside any section" },
		{ "[list a]\n1.2.3.4", ":2: expected 'key = value'" },
		{ "[list a", ":1: a section's heading ends" },
		{ "[list a] from = x", ":1: a section's heading ends" },
		{ "[list]", "needs a name" },
		{ "[list a b]", "cannot name a list" },
		{ "[list a\033[2J]", "'a\\x1b[2J' cannot name" },
		{ "[daemon x]", "takes no name" },
		{ "\n[list a]\n[set b]", ":2: list 'a' needs 'from" },
		{ "[list a]\nfrom =", ":2: 'from' needs a value" },
		{ "[list a]\nfrom = \"x #y\"", ":2: the quote is not closed" },
		{ "[list a]\nfrom = x\n[list A]",
		  ":3: this section is already at /etc/b/main.conf:1" },
		{ "[list a]\nset = block\nset = allow",
		  ":3: 'set' is already given on line 2" },
		{ "[list a]\nfrom = ftp://x", "starts with https://" },
		{ "[list a]\nfrom = http://x http://y",
		  "a blank inside the URL" },
		{ "[list a]\nfrom = x\nfrom = http://y",
		  ":3: a list is either files or URLs" },
		{ "[list a]\nheader = K: v\nfrom = x",
		  ":2: 'header' is for a list from a URL" },
		{ "[list a]\nlocal = maybe",
		  "local = maybe: expected yes or no" },
		{ "[list a]\nrefresh = soon",
		  "refresh = soon: expected a duration" },
		{ "[set a]\naction = reject",
		  "expected drop, allow, count, mark or none" },
		{ "[set a]\naction = mark", "a number from 1" },
		{ "[set a]\naction = mark 4294967296", "a number from 1" },
		{ "[set a]\nports = 65536", "ports up to 65535" },
		{ "[set a]\nports = ,", "at least one" },
		{ "[set a]\nports = 9-8", "ends before it starts" },
		{ "[set a]\nports = 22/icmp", "the protocol is" },
		{ "[set a]\ninterfaces = e*0", "a final '*'" },
		{ "[set a]\ninterfaces = eth+", "a final '*'" },
		{ "[set a]\ninterfaces = !lo", "there is no 'not'" },
		{ "[set a]\ninterfaces = a234567890123456", "at most 15" },
		{ "[set a]\nmatch = unlisted",
		  ":2: 'match' in set 'a': 'unlisted' needs 'ports'" },
		{ "[set a]\nmatch = unlisted\nports = 22\naction = allow",
		  "does not go with" },
		{ "[set a]\nports = 22\ntype = name",
		  ":2: 'ports' in set 'a'" },
		{ "[set a]\ntype = name\naction = count",
		  "takes drop, allow or none" },
		{ "[set a]\ncapacity = 5", "needs 'mode = bloom'" },
		{ "[set a]\nmode = bloom\ncapacity = 5",
		  "needs 'capacity' and 'rate'" },
		{ "[set a]\nmode = bloom\ncapacity = 5\nrate = 90%",
		  ":4: 'rate'" },
		{ "[set a]\nmode = bloom\ncapacity = 5G\nrate = 1%", "1 GiB" },
		{ "[set block]\naction = allow", "built-in" },
		{ "[set allow]\naction = drop", "built-in" },
		{ "[set users]\ntype = address", "built-in" },
		{ "[set block]\nports = 22\nmatch = unlisted", "built-in" },
		{ "[crowdsec]\nurl = http://x", "needs 'url' and 'key_file'" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(mistakes); i++)
		assert_refused(mistakes[i][0], mistakes[i][1]);
}

static void errors_keep_secrets(void **state)
{
	static const char *const files[] = {
		"[list a]\nfrom = htps://x?key=SECRET",
		"[list a]\nfrom = https://x?key=SECRET y",
		"[list a]\nheader = SECRET",
		"[list a]\nheader = \"K: SECRET",
		"[list a]\nfrm = https://x?key=SECRET",
		"[list a]\nhttps://x?key=SECRET",
		"[list a]\nheader Key SECRET",
		"[list a]\nheader Authorization SECRET==",
	};

	(void)state;
	for (size_t i = 0; i < COUNT(files); i++) {
		char *error;

		assert_null(try_config(files[i], &error));
		assert_null(strstr(error, "SECRET"));
		free(error);
	}
}

/* @head, then @count times @before, a number, and @after. */
static char *repeat(const char *head, const char *before, const char *after,
		    size_t count)
{
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	fputs(head, stream);
	for (size_t i = 0; i < count; i++)
		fprintf(stream, "%s%zu%s", before, i % 1000, after);
	fclose(stream);
	return text;
}

static void limits_hold_to_the_last(void **state)
{
	static const struct {
		const char *head, *before, *after;
		size_t most;
		const char *refusal;
	} limits[] = {
		{ "", "[set s", "]\n", 61, "at most 64 sets" },
		{ "", "[list l", "]\nfrom = x\n", 250, "at most 250 lists" },
		{ "[set u]\nmatch = unlisted\nports = 22\n", "[list l",
		  "]\nfrom = x\nset = u\n", 249, "at most 249 lists" },
		{ "[set s]\nports =", " ", "", 64, "at most 64 ports" },
		{ "[set s]\ninterfaces =", " e", "", 32,
		  "at most 32 interfaces" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(limits); i++) {
		char *at = repeat(limits[i].head, limits[i].before,
				  limits[i].after, limits[i].most);
		char *past = repeat(limits[i].head, limits[i].before,
				    limits[i].after, limits[i].most + 1);

		config_free(good_config(at));
		assert_refused(past, limits[i].refusal);
		free(at);
		free(past);
	}
}

static void long_names_and_lines_are_kept_whole(void **state)
{
	static const char url[] = "from = https://x/";
	const int digits = CONFIG_MAX_LINE - (int)strlen(url);
	char file[CONFIG_MAX_LINE + 100];
	struct config *config;

	(void)state;
	snprintf(file, sizeof(file), "[list %063d]\n%s%0*d\r\n", 7, url, digits,
		 7);
	config = good_config(file);
	assert_int_equal(strlen(config->lists->name), 63);
	assert_int_equal(strlen(config->lists->from.items[0]),
			 CONFIG_MAX_LINE - strlen("from = "));
	config_free(config);
	snprintf(file, sizeof(file), "[list a]\n%s%0*d", url, digits + 1, 7);
	assert_refused(file, ":2: a line has at most 16384 bytes");
	snprintf(file, sizeof(file), "[list %064d]", 7);
	assert_refused(file, "at most 63 characters");
}

static void a_damaged_text_is_refused(void **state)
{
	char *error;

	(void)state;
	assert_null(config_parse("[list a]\nfrom = x\n", &error));
	assert_string_equal(error, "configuration: the text is damaged");
	free(error);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_empty_file_has_the_built_in_sets),
		cmocka_unit_test(lists_have_their_keys_and_defaults),
		cmocka_unit_test(sets_have_their_keys_and_defaults),
		cmocka_unit_test(daemon_and_crowdsec_have_their_keys),
		cmocka_unit_test(spelling_and_layout_do_not_matter),
		cmocka_unit_test(mistakes_name_their_line_and_cause),
		cmocka_unit_test(errors_keep_secrets),
		cmocka_unit_test(limits_hold_to_the_last),
		cmocka_unit_test(long_names_and_lines_are_kept_whole),
		cmocka_unit_test(a_damaged_text_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
