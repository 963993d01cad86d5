#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The formats of other programs.
# shellcheck source=tests/lists/merge_lib.sh
. "$(dirname "$0")/../lists/merge_lib.sh"

test_p2p_labels_start_no_comment() {
	merges '192.0.2.0/25 198.51.100.4/30 2001:db8::/112' "$FIXTURES/level1.p2p"
	gives 'a:2001:db8::-2001:db8::3\n#b:10.0.0.0-10.0.0.3\n10.0.0.1 x:192.0.2.0 - 192.0.2.3\nc, d:192.0.2.4-192.0.2.5\ne:192.0.2.6-192.0.2.7' \
		'192.0.2.0/29 2001:db8::/126'
	rejects 'a:192.0.2.0-192.0.2.3\nb:10.0.0.1' 192.0.2.0/30 '2: not a range'
}

test_emule_levels_are_honoured() {
	merges '192.0.2.0/24 203.0.113.8/29' "$FIXTURES/ipfilter.dat"
	gives '192.0.2.0 , 192.0.2.3 , 100 , a\n10.0.0.0 , 10.0.0.3 , 128 , b' 192.0.2.0/30
	gives 'range,hits,name\n192.0.2.0-192.0.2.3,200,a' 192.0.2.0/30
}

test_tor_exits() {
	merges '192.0.2.1 198.51.100.7' "$FIXTURES/exit-addresses"
}

test_delegations_that_are_in_use() {
	merges '192.0.2.0/25 192.0.2.128/26 198.51.100.0/24 2001:db8::/32' "$FIXTURES/delegated"
	for only in FR cc=FR country=fr status=assigned; do
		merges 198.51.100.0/24 --only "$only" "$FIXTURES/delegated"
	done
	rejects 'n|DE|ipv4|192.0.2.0|4|1|assigned\nn|DE|ipv4|10.0.0.0|25' 192.0.2.0/30 '2: not a whole'
}

test_ipset() {
	merges '192.0.2.0/25 2001:db8::/32' "$FIXTURES/saved.ipset"
	gives 'ipset -! add a 192.0.2.1,tcp:22\nipset swap a b' 192.0.2.1
	gives 'Name: a\nType: hash:net\nHeader: family inet\nMembers:\n192.0.2.0/24\n192.0.2.0/25 nomatch' 192.0.2.128/25
}

test_nft() {
	merges '192.0.2.0/25 198.51.100.4/30 2001:db8::1' "$FIXTURES/sets.nft"
	gives 'define bad =\n{\n192.0.2.1,\n}' 192.0.2.1
	gives 'flush set inet t a\nadd element inet t a { 192.0.2.1, 10.0.0.1 }' '10.0.0.1 192.0.2.1'
	gives 'elements = { 192.0.2.1 : drop, 10.0.0.1 : accept }' 192.0.2.1
	refuses 'define bad = { 192.0.2.1, 10.0.0.1' 'cut short'
	refuses 'table ip t {\nchain c {\nip saddr 192.0.2.1 accept\n}\n}' 'without a named set'
}

test_a_dump_of_several_sets_needs_only() {
	for dump in 'add bad 192.0.2.1\nadd good 10.0.0.1' \
		'define bad = { 192.0.2.1 }\ndefine good = { 10.0.0.1 }'; do
		refuses "$dump" "'bad' and 'good'"
		gives "$dump" 192.0.2.1 --only bad
		gives "$dump" 10.0.0.1 --only set=good
		refuses "$dump" 'no record matches' --only ugly
	done
}

test_hosts_deny() {
	merges '192.0.2.0/25 198.51.100.7 2001:db8::/32' "$FIXTURES/hosts.deny"
	gives 'sshd: 192.0.2.0/25 : allow\nALL: 192.0.2.\nALL: ALL' 192.0.2.128/25
	rejects 'ALL: 192.0.2.1 .example.org' 192.0.2.1 '1: host names'
	rejects 'ALL: 192.0.2.1\nALL: 10. EXCEPT 10.1. EXCEPT 10.1.1.' 192.0.2.1 '2: EXCEPT within'
}

test_nginx() {
	merges '192.0.2.0/25 2001:db8::1' "$FIXTURES/nginx.conf"
	rejects 'deny 192.0.2.1;\ndeny 192.0.2.2' 192.0.2.1 "2: no ';'"
	rejects 'deny 192.0.2.1;\ndeny 10.1.;' 192.0.2.1 '2: the address is incomplete'
}

test_apache() {
	merges '192.0.2.1 198.51.100.0/24 203.0.113.0/25 2001:db8::/32' "$FIXTURES/htaccess"
	gives '<RequireNone>\nRequire ip 192.0.2\n</RequireNone>\nRequire ip 192.0.2.0/25' 192.0.2.128/25
}

test_an_exception_stays_in_its_own_list() {
	echo 192.0.2.200 >other
	merges '192.0.2.0/25 192.0.2.200 2001:db8::1' "$FIXTURES/nginx.conf" other
	merges '192.0.2.0/25 192.0.2.200 2001:db8::1' other "$FIXTURES/nginx.conf"
	expect 0 reader-call other "$FIXTURES/nginx.conf"
	assert_contains "$out" v4_addresses=128
}

test_deny_rules_never_feed_a_set_that_allows() {
	for fixture in nginx.conf htaccess hosts.deny ipfilter.dat; do
		expect 2 reader-call -a "$FIXTURES/$fixture"
		assert_contains "$out" 'deny rules never feed'
	done
	printf 'allow 192.0.2.0/25;\ndeny all;\n' >nginx
	echo 'sshd: 192.0.2. EXCEPT 192.0.2.0/25' >hosts.allow
	for list in nginx hosts.allow "$FIXTURES/saved.ipset"; do
		expect 0 reader-call -a "$list"
		assert_contains "$out" v4_addresses=128
	done
	merges '' nginx hosts.allow
}

test_a_prefix_of_everything_is_all() {
	gives 'deny 10.0.0.1;\nallow 0.0.0.0/0;' 10.0.0.1
	gives 'Deny from 2001:db8::1\nAllow from ::/0' 2001:db8::1
}

test_a_rule_may_have_blanks_or_quotes_in_its_key() {
	gives 'sshd: 192.0.2.0 255.255.255.0 10.' '10.0.0.0/8 192.0.2.0/24'
	gives 'Deny from 192.0.2.0 - 192.0.2.255 "10.0.0.1"' '10.0.0.1 192.0.2.0/24'
}

test_the_type_of_an_ipset_counts() {
	gives 'create a hash:ip netmask 24\nadd a 192.0.2.0' 192.0.2.0/24
	gives 'Name: a\nType: hash:ip\nHeader: family inet netmask 24\nMembers:\n192.0.2.0' 192.0.2.0/24
	gives 'create p bitmap:port range 0-99\ncreate l list:set\nadd p 22\nadd l a\nadd a 10.0.0.1' 10.0.0.1
}

test_scripts_may_use_paths_and_quotes() {
	refuses '/sbin/ipset add bad 10.0.0.1\n/sbin/ipset add good 192.0.2.1' 'several sets'
	gives 'nft add element inet f a "{ 10.0.0.1, 192.0.2.1 }"' '10.0.0.1 192.0.2.1'
	gives 'sudo /usr/sbin/nft "add element inet f a { 10.0.0.1 }"' 10.0.0.1
	rejects 'define a = { 10.0.0.1,\n192.0.2.1 . 192.0.2.2 }' 10.0.0.1 '2: the element is a pair'
}

test_a_number_past_255_is_no_emule_level() {
	gives '10.0.0.0-10.0.0.255,276,DE\n192.0.2.0-192.0.2.255,40,AT' '10.0.0.0/24 192.0.2.0/24'
	gives '10.0.0.0 - 10.0.0.255 , 999 , a\n192.0.2.0 - 192.0.2.255 , 000 , b' 192.0.2.0/24
}

test_a_number_that_may_be_an_emule_level_is_not_ignored() {
	for row in 'N.0-N.255'{\,,\;,\ }L 'N.0,N.255,L' 'N.0,N.255,L,a' 'N.0 - N.255\tL\ta'; do
		low=${row//N/10.0.0} high=${row//N/192.0.2}
		refuses "${low/L/0}\n${high/L/200}" 'line 2 has 200 after its range'
		gives "${low/L/0}\n${high/L/127}" '10.0.0.0/24 192.0.2.0/24'
	done
	gives '192.0.2.0-192.0.2.255,200' 192.0.2.0/24 --column 1
	gives '192.0.2.0/24,200\n10.0.0.1,200' '10.0.0.1 192.0.2.0/24'
}

run_tests
