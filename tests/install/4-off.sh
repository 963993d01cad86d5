#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# boot: bloomgate.paused=1
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_a_paused_boot_enforces_nothing_until_resumed() {
	systemctl start ssh
	assert_answered "$LISTED" "$BANNED"
	assert_logs_in mallory
	assert_bans_kept
	bloomgate resume
	assert_dropped "$LISTED" "$BANNED"
	assert_denied mallory
}

run_tests
