#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Starts and reloads: last good copies, protections and tries.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"

test_a_failing_list_keeps_its_last_good_copy() {
	configure '[list a]' 'from = a' '[list b]' 'from = b'
	echo 20.0.0.0 >a
	echo 21.0.0.0 >b
	start_daemon
	rm a
	echo 21.0.0.2 >b
	assert_fails "a: No such file" bloomgate reload
	assert_fails "No such file" bloomgate status
	assert_verdicts "listed absent listed" 20.0.0.0 21.0.0.0 21.0.0.2

	echo 21.0.0.4 >b
	crash_and_start
	assert_verdicts "listed absent listed" 20.0.0.0 21.0.0.2 21.0.0.4

	printf x | dd of=state/lists/a.keys bs=1 seek=$(($(stat -c %s state/lists/a.keys) - 1)) conv=notrunc status=none
	crash_and_start
	logged "a.keys: it is damaged"
	assert_equal "$(bloomgate show | cut -f 1)" 21.0.0.4
	echo 20.0.0.2 >a
	kill -HUP "$DAEMON"
	wait_for is_healthy
}

test_a_fifo_or_a_device_holds_up_no_other_list() {
	configure '[list a]' 'from = a*' '[list b]' 'from = b' '[list c]' 'from = /dev/ptmx'
	echo 20.0.0.0 >a
	start_daemon
	mkfifo a.fifo
	echo 21.0.0.0 >b
	assert_fails "a.fifo: not a regular file" timeout 25 bloomgate reload
	assert_contains "$out$err" "/dev/ptmx: not a regular file"
	assert_verdicts "listed listed" 20.0.0.0 21.0.0.0
}

test_a_bad_config_changes_nothing() {
	configure '[list a]' 'from = a' '[list office]' 'from = office' 'set = allow'
	echo 20.0.0.0/24 >a
	echo 20.0.0.1 >office
	start_daemon
	printf '%s\n' 20.0.0.2 20.0.0.3 20.0.0.256 >office
	assert_fails "office:3" bloomgate reload
	configure '[list a]' 'form = a'
	assert_fails "bloomgate.conf:2" bloomgate reload
	assert_verdicts "allowed listed" 20.0.0.1 20.0.0.2
	crash_and_start
	assert_verdicts "allowed listed" 20.0.0.1 20.0.0.2
	assert_fails "bloomgate.conf:2" bloomgate status

	stop_daemon
	assert_equal "$status" 0
	assert_fails "bloomgate.conf:2" bloomgated --config bloomgate.conf --state empty
}

test_a_blocking_copy_never_comes_to_allow() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_daemon
	rm a
	configure '[list a]' 'from = a' 'set = allow'
	assert_fails "No such file" bloomgate reload
	assert_verdicts listed 20.0.0.0
}

test_a_dry_run_shows_changes_and_why_shows_lines() {
	configure '[list a]' 'from = a' '[list b]' 'from = b'
	printf '%s\n' 20.0.0.0 '20.0.1.0/24 # scanners' 10.0.0.0/8 >a
	echo 20.0.1.7 >b
	start_daemon
	expect 0 bloomgate why 20.0.1.7
	assert_contains "$out" "/a:2"
	assert_contains "$out" "scanners"
	assert_contains "$out" "/b:1"
	expect 1 bloomgate why 10.1.1.1
	assert_contains "$out" "/a:3"

	configure '[list a]' 'from = a'
	sed -i 's/20.0.0.0$/22.0.0.0/' a
	expect 0 bloomgate reload --dry-run
	assert_contains "$out" "1 added: 22.0.0.0"
	assert_contains "$out" "1 removed: 20.0.0.0"
	assert_contains "$out" "1 removed: 20.0.1.7"
	assert_verdicts "listed absent" 20.0.0.0 22.0.0.0
}

test_protections_and_refresh_follow_by_themselves() {
	configure '[list a]' 'from = a' '[list b]' 'from = b' 'refresh = 1s' 'set = extra' '[set extra]'
	echo 20.0.0.0/24 >a
	echo 21.0.0.0 >b
	start_daemon
	echo 22.0.0.0 >a
	echo 21.0.0.2 >b
	wait_for verdicts_are "listed listed" 20.0.0.5 21.0.0.2
	ip link add bg0 up type veth
	defer ip link del bg0
	ip address add 20.0.0.5/24 dev bg0
	wait_for verdicts_are "absent listed absent" 20.0.0.5 20.0.0.6 22.0.0.0
	assert_contains "$(list_member a notes)" 20.0.0.5
	ip address del 20.0.0.5/24 dev bg0
	wait_for verdicts_are listed 20.0.0.5
}

test_the_caller_is_not_locked_out() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_daemon
	export SSH_CONNECTION=$LOGIN
	assert_fails "logged in from 203.0.113.7" bloomgate add 203.0.113.0/24
	echo 203.0.0.0/16 >a
	assert_fails "logged in from 203.0.113.7" bloomgate reload
	assert_verdicts "absent listed" 203.0.113.7 20.0.0.0
	assert_fails "logged in from 203.0.113.7" bloomgate update a
	expect 0 bloomgate add --set allow 203.0.113.7
	expect 0 bloomgate update a
	expect 0 bloomgate add 203.0.113.0/24
	expect 0 bloomgate reload
}

test_a_try_is_undone_unless_confirmed() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_daemon
	echo 21.0.0.0 >a
	expect 0 bloomgate reload --try 1s
	wait_for verdicts_are "listed absent" 20.0.0.0 21.0.0.0
	assert_fails "nothing to confirm" bloomgate confirm
	assert_fails "not confirmed" bloomgate status

	expect 0 bloomgate reload --try 1h
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
	stop_daemon
	refute kernel_holds block 21.0.0.0

	echo 20.0.0.0 >a
	start_daemon
	echo 21.0.0.0 >a
	expect 0 bloomgate reload --try 1h
	crash_and_start
	assert_verdicts "listed absent" 20.0.0.0 21.0.0.0

	expect 0 bloomgate reload --try 1h
	expect 0 bloomgate confirm
	rm a
	crash_and_start
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
}

test_a_full_disk_takes_a_reload_but_no_try() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	mount_state
	start_daemon
	fill_state
	echo 21.0.0.0 >a
	assert_fails "No space left" bloomgate reload --try 1h
	assert_verdicts "listed absent" 20.0.0.0 21.0.0.0
	assert_fails "No space left" bloomgate reload
	rm a
	reload_module
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
	rm state/filler
	wait_for is_healthy
	crash_and_start
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
}

test_a_clock_step_moves_no_try_and_stalls_no_refresh() {
	local left

	configure '[list a]' 'from = a' 'refresh = 1h'
	echo 20.0.0.0 >a
	start_daemon
	expect 0 bloomgate reload --try 1h
	echo 21.0.0.0 >a
	step_clock 86400
	wait_for verdicts_are listed 21.0.0.0
	echo 22.0.0.0 >a
	step_clock -864000
	wait_for verdicts_are listed 22.0.0.0
	left=$(bloomgate status --json | jq .trial_seconds)
	((left > 3000 && left <= 3600)) || fail "$left seconds of the try are left"
}

test_no_start_enforces_an_unconfirmed_try() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_daemon
	echo 21.0.0.0 >a
	expect 0 bloomgate reload --try 1h
	stop_daemon
	reload_module
	start_daemon
	assert_verdicts "listed absent" 20.0.0.0 21.0.0.0
	configure '[list a]' 'from = a' '[list office]' 'from = missing' 'set = allow'
	assert_fails "list office" bloomgate reload
	configure '[list a]' 'from = a'
	crash_and_start
	assert_verdicts "listed absent" 20.0.0.0 21.0.0.0
	assert_fails "not confirmed" bloomgate status
	expect 0 bloomgate export --config bloomgate.conf --state state
	assert_contains "$out" 20.0.0.0
	assert_lacks "$out" 21.0.0.0

	expect 0 bloomgate reload
	echo 22.0.0.0 >a
	crash_and_start
	assert_verdicts "absent listed" 21.0.0.0 22.0.0.0
	is_healthy
}

run_tests
