#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a bloom set in the kernel promises: its rate, and no false "absent".

# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

setup() {
	seq -f 'user%g' 20000 >logins
	echo 203.0.113.7 >scanners
	printf '[list %s]\nfrom = %s\nset = %s\n' logins logins taken \
		scanners scanners noisy >bloomgate.conf
	printf '[set %s]\ntype = %s\naction = %s\nmode = bloom\ncapacity = 20k\nrate = 1%%\n' \
		taken name none noisy address drop >>bloomgate.conf
	load_module
	start_daemon
}

# maybes FILE
maybes() {
	bloomgate query --set taken --file "$1" | grep -c maybe
}

# assert_between NUMBER LOW HIGH
assert_between() {
	awk "BEGIN { exit !($2 <= $1 && $1 <= $3) }" || fail "$1 is not from $2 to $3"
}

bloom_status() {
	bloomgate status --json | jq ".sets[] | select(.name == \"taken\").bloom.$1"
}

# The seed is random, so the bounds are seven standard deviations wide.
test_the_rate_is_as_configured_and_as_reported() {
	local keys

	seq -f 'user%g' 20001 70000 >others
	assert_equal "$(maybes logins)" 20000
	assert_between "$(maybes others)" 320 660
	assert_between "$(bloom_status current_rate)" 0.0088 0.0108

	keys=$(bloom_status keys)
	expect 0 bloomgate add --set taken --file logins
	assert_equal "$(bloom_status keys)" "$keys"

	expect 0 bloomgate why --set taken USER1
	assert_equal "$(grep -c ' is one' <<<"$out")" "$(bloom_status probes)"
}

test_adds_that_race_with_reloads_are_kept() {
	local adders=() adder

	sed -i '0,/20k/s//1M/' bloomgate.conf
	expect 0 bloomgate reload
	for adder in a b c; do
		seq -f "$adder%g" 10000 >"$adder"
		bloomgate add --set taken --file "$adder" &
		adders+=($!)
	done
	echo another >logins
	expect 0 bloomgate reload
	for adder in "${adders[@]}"; do
		wait "$adder"
	done
	cat a b c >added
	assert_equal "$(maybes added)" 30000
}

test_a_set_of_addresses_drops_packets() {
	start_peer
	expect 0 bloomgate add --set noisy 2001:db8::7
	assert_dropped 203.0.113.7 2001:db8::7
	assert_answered 203.0.113.8 2001:db8::8
	expect 0 bloomgate add --set allow 203.0.113.7
	assert_answered 203.0.113.7
}

run_tests
