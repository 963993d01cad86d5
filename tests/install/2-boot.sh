#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_packets_are_dropped_from_the_first_moment() {
	assert_no_gap
	(($(unit ActiveEnterTimestampMonotonic) <= $(unit InactiveExitTimestampMonotonic networking)))
	(($(bloomgate status --json | jq '.sets[] | select(.name == "block").packets') > 0))
	assert_equal "$(unit NRestarts)" 0
	assert_equal "$(systemctl --failed --no-legend)" ""
}

test_bans_outlive_the_reboot() {
	assert_bans_kept
}

test_stopping_killing_and_reloading_open_no_gap() {
	local pid

	systemctl stop bloomgate
	assert_equal "$(unit Result)" success
	assert_no_gap
	systemctl start bloomgate
	systemctl reload bloomgate
	pid=$(unit MainPID)
	kill -KILL "$pid"
	PATIENCE=180 wait_for is_restarted
	assert_no_gap
	assert_bans_kept
}

is_restarted() {
	[[ $(unit NRestarts) == 1 && $(unit ActiveState) == active ]]
}

test_a_bad_config_fails_the_reload_and_changes_nothing() {
	echo "[lsit typo]" >/etc/bloomgate/conf.d/typo.conf
	defer bloomgate reload
	defer rm /etc/bloomgate/conf.d/typo.conf
	refute systemctl reload bloomgate
	assert_equal "$(unit ActiveState)" active
	assert_no_gap
}

run_tests
