#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Published lists, against the counts that come with them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

setup() {
	need_feeds
}

test_each_file_gives_its_expected_counts() {
	local file format entries v4 addresses v6 rejected options files=0 wrong=

	while IFS=$'\t' read -r file format entries v4 addresses v6 rejected _; do
		[[ $file != spamhaus/asndrop.json ]] || continue
		options=()
		[[ $format != names* ]] || options=(-n)
		run reader-call "${options[@]}" "$FEEDS/$file"
		[[ $status == 0 && ${out//$'\n'/ } == *"entries=$entries rejected=$rejected v4_ranges=$v4 v4_addresses=$addresses v6_ranges=$v6 "* ]] ||
			wrong+="$file: ${out//$'\n'/ }"$'\n'
		files=$((files + 1))
	done < <(tail -n +2 "$FEEDS/EXPECTED.tsv")
	assert_equal "$wrong" ''
	((files > 0))
}

test_as_numbers_are_refused() {
	expect 2 bloomgate merge "$FEEDS/spamhaus/asndrop.json"
	assert_contains "$err" 'AS numbers'
}

# iprange would look up anything that is not an address, so it gets only those.
test_threat_merges_as_iprange_does() {
	local files

	mapfile -t files < <(workload threat)
	grep -hoE '^[0-9]+(\.[0-9]+){3}(/[0-9]+)?' "${files[@]}" | iprange >expected
	bloomgate merge "${files[@]}" | grep -v : | cmp - expected
}

run_tests
