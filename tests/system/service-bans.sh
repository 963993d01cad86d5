#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Bans, and the store that mirrors them.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"

# ban_member KEY MEMBER: of the one ban that holds KEY.
ban_member() {
	bloomgate why --json "$1" | jq -r "[.. | .bans? | arrays | .[]][0].$2"
}

test_bans_come_back_with_owner_reason_and_end() {
	start_daemon
	expect 0 bloomgate add --owner web --reason 'SQL injection' --for 1y 203.0.113.0/24
	expect 0 bloomgate add --owner web 2001:db8::1 198.51.100.1
	expect 0 bloomgate add --owner mail 2001:db8::1
	expect 0 bloomgate add --names --for 30d Mallory
	expect 0 bloomgate add --set allow 198.51.100.9
	expect 0 bloomgate add --for 1s 198.51.100.2
	expect 0 bloomgate remove --owner web 2001:db8::1 198.51.100.1
	sleep 1
	crash_and_start
	assert_verdicts "listed listed absent absent allowed" \
		203.0.113.9 2001:db8::1 198.51.100.1 198.51.100.2 198.51.100.9
	expect 0 bloomgate show
	assert_contains "$out" $'203.0.113.0/24\tblock\tweb\t364d 23h\tSQL injection'
	assert_contains "$out" $'2001:db8::1\tblock\tmail\tforever'
	assert_contains "$out" $'mallory\tusers\tadmin\t29d 23h'

	expect 0 bloomgate flush --owner web
	reload_module
	assert_verdicts "absent listed" 203.0.113.9 2001:db8::1
}

test_changes_through_the_device_are_stored() {
	start_daemon
	addresses 3 | service_device add block addresses 3600
	PATIENCE=5 wait_for stored_bans_are 3
	stop_daemon
	echo 20.0.0.0 | service_device remove block addresses
	echo 21.0.0.0 | service_device add block addresses
	start_daemon
	crash
	echo 22.0.0.0 | service_device add block addresses
	start_daemon
	assert_verdicts "absent listed listed listed" 20.0.0.0 20.0.0.2 21.0.0.0 22.0.0.0
	stored_bans_are 4
}

test_a_new_module_is_filled_unasked() {
	configure '[list a]' 'from = a' '[set extra]'
	echo 20.0.0.0 >a
	start_daemon
	expect 0 bloomgate add --set extra 21.0.0.0
	echo 22.0.0.0 >a
	unload_module
	assert_fails "modprobe bloomgate" bloomgate add 23.0.0.0
	insmod "$MODULE"
	wait_for kernel_holds extra 21.0.0.0
	assert_verdicts "listed absent" 20.0.0.0 22.0.0.0
}

test_lost_events_are_made_up_for() {
	local overflow

	start_daemon
	expect 0 bloomgate add --reason kept 21.0.0.0 21.0.0.2
	kill -STOP "$DAEMON"
	# An event each, since it is messages that fill the queue.
	service_device churn block addresses <<<22.0.0.0
	echo 21.0.0.2 | service_device remove block addresses
	addresses 2 | service_device add block addresses
	overflow=$(awk '$2 == 16 && $9 > 0' /proc/net/netlink)
	kill -CONT "$DAEMON"
	[[ $overflow ]] || fail "no event was lost"
	wait_for stored_bans_are 3
	crash_and_start
	assert_verdicts "listed listed absent absent" 20.0.0.2 21.0.0.0 21.0.0.2 22.0.0.0
	assert_equal "$(ban_member 21.0.0.0 reason)" kept
}

stored_end_is_ahead() {
	(($(sqlite3 -readonly state/bans.db 'SELECT ends / 1000 FROM bans') > EPOCHSECONDS))
}

test_a_clock_step_changes_no_ban() {
	local left

	start_daemon
	expect 0 bloomgate add --for 1h 20.0.0.0
	step_clock 86400
	wait_for stored_end_is_ahead
	crash
	step_clock 1800
	start_daemon
	left=$(ban_member 20.0.0.0 seconds)
	((left > 1600 && left <= 1800)) || fail "$left seconds are left, not 1800"
	crash
	step_clock -864000
	start_daemon
	left=$(ban_member 20.0.0.0 seconds)
	((left > 1600 && left <= 1800)) || fail "the ban grew to $left seconds"
}

test_deleting_a_set_with_bans_needs_force() {
	configure '[set extra]'
	start_daemon
	expect 0 bloomgate add --set extra 20.0.0.0
	configure ''
	assert_fails "set extra" bloomgate reload
	crash_and_start
	assert_verdicts listed 20.0.0.0
	assert_fails "stored bans" bloomgate status
	expect 0 bloomgate reload --force
	stored_bans_are 0
	is_healthy
}

test_a_full_disk_gives_no_false_done() {
	mount_state
	start_daemon
	expect 0 bloomgate add 21.0.0.0 21.0.0.2
	fill_state
	assert_fails "disk is full" bloomgate add 22.0.0.0
	assert_fails "is lifted" bloomgate remove 21.0.0.0
	assert_verdicts absent 21.0.0.0
	assert_fails "not being stored" bloomgate status
	rm state/filler
	wait_for is_healthy
	fill_state
	crash_and_start
	assert_verdicts "absent listed listed" 21.0.0.0 21.0.0.2 22.0.0.0
}

test_a_read_only_disk_is_still_enforced() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	mount_state
	start_daemon
	expect 0 bloomgate add 21.0.0.0 21.0.0.2
	crash
	rm a
	mount -o remount,ro state
	start_daemon
	assert_verdicts "listed listed" 20.0.0.0 21.0.0.0
	assert_fails "readonly" bloomgate remove 21.0.0.0
	mount -o remount,rw state
	expect 0 bloomgate add 22.0.0.0
	assert_verdicts absent 21.0.0.0
	stored_bans_are 2
}

# assert_store_is_spared CAUSE
assert_store_is_spared() {
	cp state/bans.db before
	start_daemon
	assert_verdicts listed 20.0.0.0
	assert_fails "$1" bloomgate status
	assert_fails "$1" bloomgate add 22.0.0.0
	cmp before state/bans.db
}

test_a_newer_or_damaged_store_is_left_alone() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_daemon
	addresses 500 21 | bloomgate add --file -
	crash
	sqlite3 state/bans.db 'PRAGMA user_version = 2'
	assert_store_is_spared "newer version"
	crash
	sqlite3 state/bans.db 'PRAGMA user_version = 1'
	dd if=/dev/zero of=state/bans.db bs=4096 seek=4 count=1 conv=notrunc status=none
	assert_store_is_spared damaged
	mv state/bans.db aside
	expect 0 bloomgate add 23.0.0.0
	stored_bans_are 2
}

test_a_set_respelled_over_a_reboot_keeps_its_bans() {
	configure '[set extra]'
	start_daemon
	expect 0 bloomgate add --set extra 20.0.0.0
	configure '[set Extra]'
	crash_and_start
	assert_verdicts listed 20.0.0.0
	assert_fails "stored bans" bloomgate status
}

run_tests
