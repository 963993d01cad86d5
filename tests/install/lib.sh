# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the suites of `make test-install`. Unlike other suites they tell one story:
# each case goes on from where the one before it left the system.
#
# From the second boot on, the peer of tests/vm/lib.sh is always there. It pings
# from $LISTED, $BANNED and $STRANGER, starting before our link is up.

# Set for this shell alone: tests/run would unload the module after each suite.
IN_VM=${INSTALL_VM-}
# shellcheck source=tests/vm/lib.sh
. "${BASH_SOURCE[0]%/*}/../vm/lib.sh"

# shellcheck disable=SC2034 # for the suites
LISTED=203.0.113.7 BANNED=2001:db8::7 STRANGER=198.51.100.1
PASSWORD=correct-horse

# install_packages old|new
install_packages() {
	find "$PRODUCTS"/{"$1",dependencies} -name '*.deb' \
		-exec apt-get install -y -o DPkg::Path="$PATH" {} +
}

# version_of old|new
version_of() {
	dpkg-deb -f "$PRODUCTS/$1"/bloomgate_*.deb Version
}

# unit PROPERTY [UNIT]
unit() {
	systemctl show --value -p "$1" "${2:-bloomgate}"
}

# replies_to ADDRESS: how many of its pings were answered since this boot.
replies_to() {
	awk '/bytes from/ { n++ } END { print n + 0 }' "/run/pings/$1"
}

has_more_replies() {
	(($(replies_to "$1") > $2))
}

# The streams are alive, and nothing that is blocked has ever got through.
assert_no_gap() {
	wait_for has_more_replies $STRANGER "$(replies_to $STRANGER)"
	assert_equal "$(pgrep -cx ping)" 3
	assert_equal "$(replies_to $LISTED) $(replies_to $BANNED)" "0 0"
}

assert_bans_kept() {
	expect 0 bloomgate why $BANNED
	assert_contains "$out" "kept for good"
	expect 0 bloomgate why 203.0.113.30
	assert_contains "$out" "29d 23h"
}

# log_in ADDRESS USER PASSWORD: at the real sshd, from the peer.
log_in() {
	peer_address "$1"
	in_peer sshpass -p "$3" ssh -b "$1" -o StrictHostKeyChecking=no \
		-o KexAlgorithms=curve25519-sha256 -o NumberOfPasswordPrompts=1 \
		-o ConnectTimeout=60 "$2@$(host_for "$1")" true
}

assert_logs_in() {
	log_in $STRANGER "$1" $PASSWORD || fail "$1 could not log in"
}

assert_denied() {
	run log_in $STRANGER "$1" $PASSWORD
	assert_contains "$err" "Permission denied"
}

# What on the disk has our name, but for logs, the backups of /etc/passwd, and
# man's cache of the pages that an earlier case read.
traces() {
	find / -xdev -path /var/log -prune -o -path /tmp -prune -o \
		-path '/var/cache/man/cat*' -prune -o -iname '*bloomgate*' -print
	grep -rlis bloomgate /etc /var/lib/{dkms,pam,systemd} /lib/modules/*/modules.* |
		grep -vxE '/etc/(passwd|group|shadow|gshadow)-' || true
}
