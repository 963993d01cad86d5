#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_an_upgrade_opens_no_gap_and_loses_no_ban() {
	install_packages new
	assert_equal "$(bloomgate status --json | jq -r .version)" "$(version_of new)"
	assert_equal "$(dkms status)" "bloomgate/$(version_of new), $(uname -r), x86_64: installed"
	assert_no_gap
	assert_bans_kept
}

test_it_keeps_edited_files_and_the_pam_profile() {
	grep -x mallory /etc/bloomgate/users
	systemctl start ssh
	assert_denied mallory
}

test_the_new_module_can_take_over_without_a_reboot() {
	systemctl stop bloomgate && rmmod bloomgate && systemctl start bloomgate
	assert_dropped "$LISTED" "$BANNED"
	assert_bans_kept
}

run_tests
