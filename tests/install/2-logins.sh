#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

PAM_MODULE=/lib/x86_64-linux-gnu/security/pam_bloomgate.so

test_a_listed_user_gets_in_while_the_profile_is_off() {
	systemctl start ssh
	printf '%s\n' mallory root >>/etc/bloomgate/users
	bloomgate reload
	assert_logs_in mallory
}

test_the_profile_denies_remote_logins_only() {
	pam-auth-update --enable bloomgate
	assert_denied mallory
	assert_logs_in alice
	refute log_in "$STRANGER" alice wrong
	pamtester login mallory authenticate acct_mgmt <<<"$PASSWORD"
	su root -c true
}

test_a_missing_module_file_locks_nobody_out() {
	mv "$PAM_MODULE" .
	defer mv "$PWD/pam_bloomgate.so" "$PAM_MODULE"
	assert_logs_in alice
	refute log_in "$STRANGER" alice wrong
}

run_tests
