#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# libbloomgate as other programs meet it.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

GROUP=4242

setup() {
	echo Alice >logins.txt
	printf '%s\n' '[set taken]' 'type = name' 'mode = bloom' 'capacity = 1M' \
		'rate = 0.1%' '[list logins]' 'from = logins.txt' 'set = taken' \
		>bloomgate.conf
	# The checkout may lie where other users cannot look.
	cp "$BUILD"/tests/system/signup "$BUILD"/libbloomgate.so.1 .
}

# signup GROUP LOGIN
signup() {
	LD_LIBRARY_PATH=. setpriv --reuid 65534 --regid 65534 --groups "$1" ./signup "$2"
}

test_every_call() {
	load_module
	start_daemon
	LD_LIBRARY_PATH=. "$BUILD"/tests/system/library_calls
}

test_the_example_serves_a_member_of_the_group() {
	load_module
	start_daemon
	# What the udev rule does for the group bloomgate.
	chgrp "$GROUP" /dev/bloomgate
	chmod 660 /dev/bloomgate

	expect 1 signup "$GROUP" ALICE
	assert_contains "$out" 'maybe taken'
	expect 0 signup "$GROUP" Bob
	assert_equal "$out" 'free, and now recorded'
	expect 1 signup "$GROUP" bob
	expect 2 signup 65534 carol
	assert_contains "$err" 'join the group bloomgate'

	stop_daemon
	unload_module
	expect 2 signup "$GROUP" carol
	assert_contains "$err" 'modprobe bloomgate'
	load_module
	start_daemon
	expect 0 bloomgate query --set taken bob
}

test_secure_boot_is_named_as_a_cause() {
	mkdir -p modules/module/parameters
	echo Y >modules/module/parameters/sig_enforce
	mount --bind modules /sys/module
	defer umount /sys/module
	expect 2 signup "$GROUP" carol
	assert_contains "$err" 'mokutil --import'
}

run_tests
