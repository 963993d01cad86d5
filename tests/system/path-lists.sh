#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What the kernel holds in the end, beside what iprange makes of the same files.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

check_against_iprange() {
	{
		printf '%s\n' '[list all]' 'local = yes'
		printf 'from = %s\n' "$@"
	} >bloomgate.conf
	# iprange would look up any other line as a host name.
	LC_ALL=C grep -h '^[0-9]\+\.' "$@" | cut -f 1 | iprange --print-ranges >ranges.txt
	load_module
	PATIENCE=600 start_daemon
	"$BUILD/tests/same-ranges" <ranges.txt
}

test_overlapping_prefixes_agree_with_iprange() {
	awk 'BEGIN {
		srand(1)
		print "0.0.0.0\n255.255.255.255\n10.0.0.0/8"
		for (i = 0; i < 5000; i++)
			printf "%d.%d.%d.%d/%d\n", rand() * 32 + 80, rand() * 256,
				rand() * 256, rand() * 256, 32 - int(rand() ^ 3 * 20)
	}' >list.txt
	check_against_iprange "$PWD/list.txt"
}

test_two_million_published_entries_agree_with_iprange() {
	local files

	need_feeds
	mapfile -t files < <(workload threat)
	check_against_iprange "${files[@]}"
}

test_the_demo_runs() {
	expect 0 "$ROOT/tests/demo/run"
	assert_contains "$out" 'A ping from 192.0.2.66 is dropped.'
}

run_tests
