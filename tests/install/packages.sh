#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Runs on the host, on what `make deb` built in $PRODUCTS.

test_there_are_five_packages() {
	assert_equal "$(cd "$PRODUCTS/old" && printf '%s\n' *.deb | cut -d_ -f1 | LC_ALL=C sort | xargs)" \
		"bloomgate bloomgate-dkms libbloomgate-dev libbloomgate1 libpam-bloomgate"
}

test_lintian_finds_no_error_or_warning() {
	lintian --allow-root --fail-on error,warning "$PRODUCTS"/old/*.deb
}

test_every_binary_is_hardened() {
	local package file count=0

	for package in "$PRODUCTS"/old/*.deb; do
		dpkg -x "$package" .
	done
	for file in usr/libexec/bloomgate/* usr/lib/*/*.so.1 lib/*/security/*; do
		run readelf -W --file-header --program-headers --dynamic --dyn-syms "$file"
		assert_contains "$out" "DYN ("
		assert_contains "$out" GNU_RELRO
		assert_contains "$out" BIND_NOW
		assert_contains "$out" __stack_chk_fail
		count=$((count + 1))
	done
	((count >= 5))
}

run_tests
