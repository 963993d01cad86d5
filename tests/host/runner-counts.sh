#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The runner itself: no way of going wrong may be counted as a pass.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# count STATUS LINE...: runs a suite of these lines; $out is the closing line.
count() {
	printf '%s\n' '#!/bin/bash' ". '$ROOT/tests/lib.sh'" "${@:2}" >suite
	chmod +x suite
	expect "$1" env -u CASE "$ROOT/tests/summary" "$ROOT/tests/run" ./suite
	out=${out##*$'\n'}
}

test_each_result_is_counted() {
	count 1 'test_a() { true; }' 'test_b() { false; true; }' \
		'test_c() { skip why; }' 'test_d() { false | true; }' run_tests
	assert_equal "$out" '1 passed, 2 failed, 1 skipped'
}

test_deferred_commands_run_latest_first_however_a_case_ends() {
	count 1 "note() { echo \$1 >>'$PWD/log'; }" \
		'test_a() { defer note 2; defer note 1; }' \
		'test_b() { defer note 3; false; }' \
		'test_c() { defer note 4; defer false; skip why; }' run_tests
	assert_equal "$(xargs <log)" '1 2 3 4'
}

test_a_crash_is_a_failure() {
	count 1 'echo 1..1; echo ok 1 - a' 'kill -KILL $$'
	assert_equal "$out" '1 passed, 1 failed, 0 skipped'
}

test_stopping_early_is_a_failure() {
	count 1 'echo 1..2; echo ok 1 - a'
	assert_equal "$out" '1 passed, 1 failed, 0 skipped'
	count 1 true
	assert_equal "$out" '0 passed, 1 failed, 0 skipped'
}

test_running_out_of_time_is_a_failure() {
	SUITE_TIMEOUT=0.3 count 1 'exec sleep 60'
	assert_equal "$out" '0 passed, 1 failed, 0 skipped'
}

test_a_failure_outside_any_case_counts() {
	expect 1 "$ROOT/tests/summary" sh -c 'echo pass a: b; exit 2'
	assert_equal "${out##*$'\n'}" '1 passed, 1 failed, 0 skipped'
}

run_tests
