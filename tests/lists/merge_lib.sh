# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Assertions about `bloomgate merge`. TEXT is a printf %b string, which is
# written to ./list, and KEYS is the output on one line.
# shellcheck source=tests/lib.sh
. "${BASH_SOURCE[0]%/*}/../lib.sh"

export FIXTURES=$ROOT/tests/lists/fixtures

# merges KEYS ARGUMENT...: with not a word on standard error.
merges() {
	expect 0 bloomgate merge "${@:2}"
	assert_equal "${*:2}: ${out//$'\n'/ }$err" "${*:2}: $1"
}

# gives TEXT KEYS [OPTION...]
gives() {
	echo "reading: $1"
	printf %b "$1" >list
	merges "$2" "${@:3}" list
}

# rejects TEXT KEYS LINE:CAUSE [OPTION...]: that line, and no other.
rejects() {
	echo "reading: $1"
	printf %b "$1" >list
	expect 0 bloomgate merge "${@:4}" list
	assert_equal "${out//$'\n'/ }" "$2"
	assert_contains "$err" "list:$3"
	assert_lacks "$err" $'\n'
}

# refuses TEXT MESSAGE [OPTION...]
refuses() {
	echo "reading: $1"
	printf %b "$1" >list
	expect 2 bloomgate merge "${@:3}" list
	assert_equal "$out" ''
	assert_contains "$err" "$2"
}
