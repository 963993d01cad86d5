#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# boot: lockdown=integrity
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

# Secure Boot puts Debian's kernel into this lockdown.
test_a_rejected_module_is_explained_and_the_network_comes_up() {
	wait_for has_more_replies "$STRANGER" 0
	assert_equal "$(unit ActiveState)" failed
	assert_contains "$(journalctl -b -u bloomgate)" "mokutil --import /var/lib/dkms/mok.pub"
	test -s /var/lib/dkms/mok.pub
	expect 2 bloomgate status
	assert_contains "$err" "Secure Boot"
}

test_denied_names_stay_denied() {
	systemctl start ssh
	assert_denied mallory
	assert_logs_in alice
}

test_nftables_enforces_the_export() {
	# Emulated, nft would take minutes over the long list.
	echo "$LISTED" >/etc/bloomgate/long.txt
	assert_answered "$LISTED" "$BANNED"
	bloomgate export >bloomgate.nft
	nft -f bloomgate.nft
	assert_dropped "$LISTED" "$BANNED"
	assert_answered "$STRANGER"
	assert_equal "$(find /var/lib/bloomgate ! -user bloomgate)" ""
}

run_tests
