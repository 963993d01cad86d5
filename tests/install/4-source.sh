#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

# The programs were compiled on the host, from the same tarball.
test_make_install_registers_with_dkms_and_starts_the_daemon() {
	cp -a "$PRODUCTS/source" /tmp/source
	make -C /tmp/source install
	assert_equal "$(dkms status)" "bloomgate/$(version_of old), $(uname -r), x86_64: installed"
	assert_equal "$(unit ActiveState) $(unit UnitFileState)" "active enabled"
	assert_equal "$(command -v bloomgate)" /usr/local/bin/bloomgate
	assert_contains "$(ldconfig -p)" libbloomgate.so.1
	bloomgate resume # this is the paused boot
	assert_answered "$LISTED"
	echo "$LISTED" >>/etc/bloomgate/block
	systemctl reload bloomgate
	assert_dropped "$LISTED"
}

test_make_uninstall_keeps_only_what_is_the_administrators() {
	pam-auth-update --enable bloomgate
	grep pam_bloomgate /etc/pam.d/common-auth
	make -C /tmp/source uninstall
	assert_answered "$LISTED"
	assert_equal "$(traces | grep -vxE '/etc/(passwd|group|shadow|gshadow)' | sort | xargs)" \
		"/etc/bloomgate /etc/bloomgate/block /var/lib/bloomgate"
	sha256sum --quiet -c /root/pam.sums
}

run_tests
