#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Debian's sshd, with the shipped profile enabled by pam-auth-update, and the
# daemon stopped.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"
# shellcheck source=tests/system/sshd_lib.sh
. "$ROOT/tests/system/sshd_lib.sh"

STRANGER=203.0.113.9

enable_profile() {
	local profile=/usr/share/pam-configs/bloomgate

	cp -a /etc/pam.d "$SCRATCH/pam.d"
	sed "s|pam_bloomgate.so.*|$BUILD/& bait=bait file=$SCRATCH/state/denied-names|" \
		"$ROOT/daemon/pam/profile" >$profile
	DEBIAN_FRONTEND=noninteractive pam-auth-update --force --enable bloomgate
	rm $profile
	# The wait after a failure is pam_unix's, and not under test.
	sed -i 's/pam_unix.so/& nodelay/' /etc/pam.d/common-auth
	mv /etc/pam.d/common-{auth,account} "$SCRATCH"
	cp -a "$SCRATCH"/pam.d/common-* /etc/pam.d
}

setup() {
	[[ -e $SCRATCH/common-auth ]] || enable_profile
	cp "$SCRATCH"/common-{auth,account} /etc/pam.d
	defer cp "$SCRATCH"/pam.d/common-{auth,account} /etc/pam.d
	add_account alice mallory Trudy
	printf '%s\n' mallory trudy >denied.txt
	echo oracle >bait.txt
	cat >bloomgate.conf <<-END
		[list former]
		from = denied.txt
		set = users
		[set bait]
		type = name
		action = none
		[list guesses]
		from = bait.txt
		set = bait
	END
	ln -sfn "$PWD/state" "$SCRATCH/state"
	load_module
	start_daemon
	stop_daemon
	start_peer
	start_syslog
	start_sshd
}

assert_only_alice_gets_in() {
	expect 0 ssh_by_password alice "$HOST4" id -un
	assert_equal "$out" alice
	expect 0 ssh_by_key alice "$HOST4" true

	expect 255 ssh_by_password mallory "$HOST4" true
	assert_contains "$err" 'mallory@10.99.0.1: Permission denied ('
	assert_logged "(sshd:auth): denied: service=sshd rhost=$PEER4 set=users list=former user=mallory"
	expect 255 ssh_by_key mallory "$HOST4" true
	assert_logged "(sshd:account): denied: service=sshd rhost=$PEER4 set=users list=former user=mallory"

	# This account exists under a name that the list has in another case.
	expect 255 ssh_by_password Trudy "$HOST4" true
	assert_logged "(sshd:auth): denied: service=sshd rhost=$PEER4 set=users list=former user=Trudy"
	expect 255 ssh_by_key Trudy "$HOST6" true
	assert_logged "(sshd:account): denied: service=sshd rhost=$PEER6 set=users list=former user=Trudy"
}

test_the_kernel_denies_by_password_and_by_key_and_springs_bait() {
	rm state/denied-names
	assert_only_alice_gets_in

	assert_answered "$STRANGER"
	# The ban cuts off the answer, so this client would wait for ever.
	ssh_by_password oracle -b "$STRANGER" -o ServerAliveInterval=1 "$HOST4" true &
	assert_logged "banned for 1h: service=sshd rhost=$STRANGER set=bait user=oracle"
	assert_dropped "$STRANGER"
	assert_answered "$PEER4"
	refute wait $!
}

test_the_file_denies_once_the_module_is_gone() {
	unload_module
	assert_only_alice_gets_in
	expect 0 su mallory -c true
}

run_tests
