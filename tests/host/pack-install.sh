#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# What needs a system to install on is in tests/install.

in_checkout() {
	env -u MAKEFLAGS make -s -C "$ROOT" BUILD="$BUILD" "$@"
}

# stage TARGET [VARIABLE=VALUE]...: "-o programs" keeps make from rebuilding
# what other suites are running.
stage() {
	in_checkout -o programs DESTDIR="$PWD/a stage" "$@"
}

test_the_programs_find_each_other_under_any_prefix() {
	stage install PREFIX=/opt/gate
	echo 192.0.2.0-192.0.2.255 >list
	expect 0 "a stage/opt/gate/bin/bloomgate" merge list
	assert_equal "$out" 192.0.2.0/24
	grep -x ExecStart=/opt/gate/sbin/bloomgated "a stage/opt/gate/lib/systemd/system/bloomgate.service"
	grep -x libdir=/opt/gate/lib "a stage/opt/gate/lib/pkgconfig/libbloomgate.pc"
}

test_a_strict_umask_hides_nothing() {
	(umask 077 && stage install)
	assert_equal "$(find "a stage" -mindepth 1 ! -perm -o=r)" ""
}

test_uninstall_removes_all_but_edited_files() {
	stage install
	echo 192.0.2.1 >>"a stage/etc/bloomgate/block"
	stage install
	stage uninstall
	assert_equal "$(find "a stage" ! -type d -o -name '*bloomgate*' | sort)" \
		$'a stage/etc/bloomgate\na stage/etc/bloomgate/block'
	grep -x 192.0.2.1 "a stage/etc/bloomgate/block"
}

test_the_shipped_config_is_good_with_its_examples_enabled_too() {
	cp "$ROOT"/packaging/etc/* .
	expect 0 bloomgate check bloomgate.conf
	sed -i -E 's/^#([^ ])/\1/; s,://[^/]*,://127.0.0.1:0,' bloomgate.conf block allow users
	expect 0 bloomgate check bloomgate.conf
	assert_contains "$out" abuseipdb
	assert_equal "$(bloomgate merge block allow | wc -l)" 8
}

test_the_tarball_has_every_tracked_file() {
	[[ -e $ROOT/.git ]] || skip "not a git checkout"
	in_checkout dist BUILD="$PWD"
	tar -tf ./*.tar.gz | cut -d/ -f2- >packed
	assert_equal "$(git -C "$ROOT" ls-files | grep -vxFf packed)" ""
}

test_debian_declares_every_build_dependency() {
	local package

	# shellcheck disable=SC2016 # make's variable
	for package in $(in_checkout --eval 'list: ; @echo $(BUILD_PACKAGES)' list); do
		[[ $package == build-essential ]] ||
			grep -qE "^ ${package}[ ,]" "$ROOT/debian/control" ||
			fail "debian/control lacks $package"
	done
}

run_tests
