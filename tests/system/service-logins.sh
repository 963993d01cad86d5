#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Loads that have no caller to refuse drop no administrator's login.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"
# shellcheck source=tests/system/sshd_lib.sh
. "$ROOT/tests/system/sshd_lib.sh"
# shellcheck source=tests/lists/servers.sh
. "$ROOT/tests/lists/servers.sh"

# stay_logged_in USER ADDRESS: on a terminal.
stay_logged_in() {
	peer_address "$2"
	ssh_by_key "$1" -tt -b "$2" "$(host_for "$2")" 'echo in; exec sleep 900' >"$1.out" </dev/null &
	wait_for grep -q ^in "$1.out"
}

grace_left() {
	bloomgate why --json 203.0.113.7 | jq '[.. | .bans? | arrays | .[]][0].seconds'
}

grace_is_whole() {
	(($(grace_left) > 6 * 86400))
}

test_a_start_drops_users_but_no_administrator() {
	add_account admin guest
	sed -i 's/^sudo:.*:$/&admin/' /etc/group
	touch /run/utmp
	defer rm /run/utmp
	start_peer
	start_sshd
	stay_logged_in root 203.0.113.7
	stay_logged_in admin 2001:db8::7
	stay_logged_in guest 203.0.113.9
	configure '[list a]' 'from = a' 'local = yes'
	echo 203.0.113.7 >a
	start_daemon
	assert_answered 203.0.113.7
	stop_daemon

	printf '%s\n' 203.0.113.0/24 2001:db8::/32 >a
	start_daemon
	assert_answered 203.0.113.7 2001:db8::7
	assert_dropped 203.0.113.8 203.0.113.9 2001:db8::8
	expect 0 bloomgate status
	assert_contains "$out" "login from 2001:db8::7, which is allowed for "

	# One that was cut on purpose stays cut.
	expect 0 bloomgate flush --owner logged-in
	stop_daemon
	start_daemon
	assert_dropped 203.0.113.7
}

test_a_scheduled_download_drops_no_recent_caller() {
	start_bad_server
	configure '[list a]' "from = $BAD/a" 'refresh = 1s'
	echo 20.0.0.0 | respond a 200
	start_daemon
	SSH_CONNECTION=$LOGIN expect 0 bloomgate reload
	echo 203.0.113.0/24 | respond a 200
	wait_for verdicts_are "allowed listed" 203.0.113.7 203.0.113.8

	expect 0 bloomgate add --set allow --owner logged-in --for 1h 203.0.113.7
	refute grace_is_whole
	# A change of address saves waiting for the daemon's next round.
	ip address add 10.9.9.9/32 dev lo
	defer ip address del 10.9.9.9/32 dev lo
	wait_for grace_is_whole
	crash_and_start
	assert_verdicts allowed 203.0.113.7
}

test_an_update_that_stops_allowing_the_caller_does_not_drop_it() {
	start_bad_server
	configure '[list a]' 'from = a' '[list office]' "from = $BAD/office" 'set = allow'
	echo 203.0.113.0/24 >a
	echo 203.0.113.6/31 | respond office 200
	start_daemon
	wait_for verdicts_are "allowed listed" 203.0.113.6 203.0.113.8
	echo 20.0.0.0 | respond office 200
	SSH_CONNECTION=$LOGIN expect 0 bloomgate update
	assert_verdicts "listed allowed" 203.0.113.6 203.0.113.7
}

test_a_late_first_download_of_a_country_shuts_no_caller_out() {
	start_bad_server
	start_daemon
	configure '[set ssh]' 'match = unlisted' 'ports = 22' \
		'[list home]' "from = $BAD/home" 'set = ssh' 'refresh = 1s'
	SSH_CONNECTION=$LOGIN expect 2 bloomgate reload
	assert_verdicts absent 203.0.113.7
	echo 20.0.0.0/16 | respond home 200
	wait_for verdicts_are "listed allowed" 20.0.0.1 203.0.113.7
}

test_a_set_for_other_ports_gives_no_grace_and_hides_no_drop() {
	configure '[set web]' 'match = unlisted' 'ports = 443' '[list proxies]' 'from = proxies' 'set = web' \
		'[list a]' 'from = a' 'refresh = 1s'
	echo 20.0.0.0 | tee proxies >a
	start_daemon
	SSH_CONNECTION='203.0.113.7 50000 10.99.0.1 0' expect 0 bloomgate add 22.0.0.0
	echo 21.0.0.0 >a
	wait_for verdicts_are "listed absent" 21.0.0.0 203.0.113.7
	echo 203.0.113.0/24 >a
	wait_for verdicts_are "listed allowed" 203.0.113.8 203.0.113.7
}

run_tests
