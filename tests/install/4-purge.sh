#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_removal_ends_all_enforcement() {
	assert_dropped "$LISTED" "$BANNED"
	apt-get remove -y bloomgate
	assert_answered "$LISTED" "$BANNED"
	assert_logs_in mallory
	test -s /etc/bloomgate/long.txt
}

test_purge_leaves_nothing() {
	rm -f /etc/fail2ban/jail.local /var/lib/fail2ban/*
	apt-get purge -y bloomgate bloomgate-dkms libpam-bloomgate libbloomgate1 libbloomgate-dev
	assert_equal "$(traces)" ""
	assert_equal "$(find /run /dev /sys/module -maxdepth 1 -name bloomgate)" ""
	assert_equal "$(systemctl list-units --all --no-legend 'bloomgate*')" ""
	refute pgrep bloomgate
	sha256sum --quiet -c /root/pam.sums
	assert_answered "$LISTED" "$BANNED"
}

run_tests
