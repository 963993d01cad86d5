#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each option of a set, for this host and for what it forwards.

# shellcheck source=tests/system/policy_lib.sh
. "$(dirname "$0")/policy_lib.sh"

test_direction_in_tests_the_source() {
	block
	must_be dropped tcp listed host:80
	must_be dropped -d tcp listed host:80
	must_be dropped -d udp listed host:80
	must_be dropped udp listed public:80
	must_be answered -d tcp other host:80
	must_be answered tcp other public:80
	must_be unanswered udp host listed:80
	must_be unanswered udp public listed:80
	# It could only hang.
	must_be refused tcp host listed:80
}

test_direction_out_tests_the_destination() {
	block 'direction = out'
	must_be refused tcp host listed:80
	must_be refused udp host listed:80
	must_be dropped udp public listed:80
	must_be unanswered udp listed host:80
	must_be answered tcp host other:80
	must_be answered tcp public other:80

	block 'direction = both'
	must_be dropped udp listed host:80
	must_be dropped udp listed public:80
	must_be refused udp host listed:80
	must_be dropped udp public listed:80
}

test_allow_wins_over_lists_and_bans() {
	configure '[list bad]' 'from = listed.txt' '[set block]' 'direction = both' \
		'[list office]' 'from = listed.txt' 'set = allow'
	ban listed
	must_be answered tcp listed host:80
	must_be answered tcp host listed:80
	must_be answered udp listed public:80

	configure '[list office]' 'from = listed.txt' 'set = mail' \
		'[set mail]' 'action = allow' 'ports = 25'
	must_be answered tcp listed host:25
	must_be answered -s f udp listed host:25
	must_be dropped tcp listed host:80
	must_be dropped tcp listed:25 host:80
	must_be dropped -s f udp listed host:80
}

test_count_mark_and_none_drop_nothing() {
	write_list other other
	configure '[set trial]' 'action = count' '[list tried]' 'from = listed.txt' 'set = trial' \
		'[set idle]' 'action = none' '[list asked]' 'from = listed.txt' 'set = idle' \
		'[set slow]' 'action = mark 0x2a' 'direction = both' \
		'[list marked]' 'from = other.txt' 'set = slow'
	must_be answered -n 3 udp listed host:80
	assert_equal "$(counted tried), $(counted asked)" "6 $((3 * (92 + 112))), 0 0"

	firewall 'chain in { type filter hook prerouting priority mangle; mark 42 udp dport 81 drop; }
		chain out { type filter hook postrouting priority 0; mark 42 tcp dport 82 drop; }'
	must_be answered udp other host:80
	must_be dropped udp other host:81
	must_be dropped udp other public:81
	must_be dropped tcp host other:82
	must_be dropped tcp public other:82
	must_be answered udp stranger host:81
	must_be answered tcp host stranger:82
}

test_ports_are_destination_ports() {
	block 'ports = 22 443/udp 8000-8100/tcp' 'direction = both'
	must_be dropped tcp listed host:22
	must_be dropped udp listed public:22
	must_be dropped udp listed host:443
	must_be answered tcp listed host:443
	must_be answered tcp listed host:7999
	must_be dropped tcp listed host:8000
	must_be dropped tcp listed host:8100
	must_be answered tcp listed host:8101
	must_be answered udp listed host:8050
	must_be refused tcp host listed:22
	must_be dropped tcp public listed:22
	must_be answered tcp host listed:80
	assert_answered "${IPV4[listed]}" "${IPV6[listed]}"
}

test_interfaces_match_by_name_also_later() {
	block 'interfaces = br0 wan*' 'direction = both'
	must_be answered tcp listed host:80
	must_be answered tcp host listed:80

	ip link add wan7 link bg0 up type vlan id 7
	defer ip link del wan7
	must_be dropped -s v udp listed host:80
	must_be answered -s v udp other host:80

	block 'interfaces = bg0' 'direction = both'
	must_be dropped udp listed public:80
	must_be dropped udp public listed:80
	must_be refused udp host listed:80
	# Its reply leaves by bg0.
	must_be unanswered -s v udp listed host:80
}

UNLISTED=('[set ssh]' 'match = unlisted' 'ports = 22/tcp' '[list home]' 'set = ssh' 'from = home.txt')

test_unlisted_lets_only_its_entries_reach_its_ports() {
	write_list home listed
	configure "${UNLISTED[@]}"
	must_be answered tcp listed host:22
	must_be dropped tcp stranger host:22
	must_be dropped tcp stranger public:22
	must_be answered tcp stranger host:80
	must_be answered tcp lan host:22
	must_be answered tcp host stranger:22
	ban stranger --set ssh
	must_be answered tcp stranger host:22

	write_config '[set ssh]' 'match = unlisted'
	expect 2 bloomgate reload
	assert_contains "$err" ports
	must_be dropped tcp other host:22
}

test_unlisted_must_speak_of_both_families() {
	block
	echo "${IPV4[listed]}" >"$ROUTER/home.txt"
	write_config "${UNLISTED[@]}"
	expect 2 bloomgate reload
	assert_contains "$out$err" '::/0'
	must_be answered tcp stranger host:22
	must_be dropped tcp listed host:22

	echo ::/0 >>"$ROUTER/home.txt"
	expect 0 bloomgate reload
	FAMILIES=4 must_be dropped tcp stranger host:22
	FAMILIES=6 must_be answered tcp stranger host:22
}

test_unlisted_stays_in_force_when_a_family_goes_missing() {
	printf '%s\n' "${IPV4[listed]}" ::1 >"$ROUTER/home.txt"
	configure "${UNLISTED[@]}" 'refresh = 1s'
	must_be dropped tcp stranger host:22

	sed -i /::1/d "$ROUTER/home.txt"
	FAMILIES=6 wait_for is answered tcp stranger host:22
	FAMILIES=4 must_be dropped tcp stranger host:22
	expect 2 bloomgate status
	assert_contains "$out" 'holds no IPv6 address'
}

test_unlisted_waits_for_all_its_lists() {
	write_list home listed
	write_config "${UNLISTED[@]}" '[list abroad]' 'set = ssh' 'from = abroad.txt'
	expect 2 bloomgate reload
	must_be answered tcp stranger host:22

	write_list abroad other
	expect 0 bloomgate reload
	must_be dropped tcp stranger host:22
	must_be answered tcp other host:22
}

test_pause_and_resume() {
	block 'direction = both'
	ban other
	expect 0 bloomgate pause
	must_be answered tcp listed host:80
	must_be answered tcp host listed:80
	must_be answered tcp other public:80
	expect 0 bloomgate resume
	must_be dropped tcp listed host:80
	must_be dropped tcp other public:80
	expect 0 bloomgate pause --for 1s
	wait_for is dropped tcp listed host:80
}

test_the_hosts_own_firewall_is_independent() {
	write_list office other
	configure '[list bad]' 'from = listed.txt' '[list office]' 'from = office.txt' 'set = allow'
	firewall 'chain first { type filter hook prerouting priority raw; accept; }
		chain last { type filter hook prerouting priority 0; tcp dport 23 drop; }'
	must_be dropped tcp other host:23
	must_be dropped tcp other public:23
	must_be answered tcp other host:80
	must_be dropped tcp listed host:80
	flush_firewall
	must_be answered tcp other host:23
	must_be dropped tcp listed host:80
}

run_on_router
