#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The whole path, from a config file to packets of another namespace.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

setup() {
	printf '%s\n' 192.0.2.8-192.0.2.11 2001:db8:bad::/48 >one.txt
	printf '%s\n' 198.51.100.0/24 192.0.2.9 >two.txt
	printf '%s\n' 198.51.100.7 2001:db8:bad::7 >friends.txt
	cat >bloomgate.conf <<-END
		[list one]
		from = one.txt
		[list two]
		from = two.txt
		[list friends]
		from = friends.txt
		set = allow
	END
	load_module
	start_peer
	start_daemon
}

dropped_by() {
	bloomgate status --json | jq --arg list "$1" \
		'.sets[].lists[] | select(.name == $list) | .packets'
}

# Floods from ADDRESS until the case ends.
flood_from() {
	peer_address "$1"
	nsenter --net=/run/netns/peer ping -nq -i 0.002 -I "$1" "$(host_for "$1")" >/dev/null &
	defer kill $!
}

test_lists_drop_their_addresses_and_allow_wins() {
	assert_dropped 192.0.2.8 192.0.2.11 2001:db8:bad:: 2001:db8:bad:ffff::1
	assert_answered 192.0.2.7 192.0.2.12 2001:db8:bae::
	expect 0 bloomgate add 198.51.100.7
	assert_answered 198.51.100.7 2001:db8:bad::7
}

test_the_first_list_that_holds_an_address_counts_it() {
	assert_dropped 192.0.2.9 2001:db8:bad::1 198.51.100.1
	assert_equal "$(dropped_by one) $(dropped_by two)" '2 1'
}

test_a_reload_swaps_lists_and_keeps_bans() {
	expect 0 bloomgate add 203.0.113.1 2001:db8::/64
	echo 203.0.113.2 >one.txt
	expect 0 bloomgate reload
	assert_dropped 203.0.113.1 2001:db8::1 203.0.113.2
	assert_answered 192.0.2.8
	echo 203.0.113.3 >one.txt
	kill -HUP "$DAEMON"
	wait_for bloomgate query 203.0.113.3
	assert_dropped 203.0.113.1 203.0.113.3
}

test_lists_outlive_the_daemon_but_not_the_module() {
	stop_daemon KILL
	assert_dropped 192.0.2.8 2001:db8:bad::1
	flood_from 192.0.2.8
	flood_from 2001:db8:bad::1
	for _ in 1 2 3; do
		unload_module
		load_module
	done
	assert_answered 192.0.2.9 2001:db8:bad::2
}

run_tests
