# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For suites in shell. A suite sources this file, defines functions named
# test_*, and ends with run_tests. Each case runs in a subshell under `set -e`,
# in an empty directory of its own, after the suite's `setup` if it has one.

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/..")
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
FEEDS=${FEEDS:-$ROOT/../shared/feeds}
PATH=$BUILD:$PATH
SKIPPED=77

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit $SKIPPED
}

# defer COMMAND...: runs when the case ends, however it ends, latest first.
defer() {
	deferred="$(printf '%q ' "$@"); $deferred"
}

# run COMMAND...: sets $status, $out and $err, and never fails.
run() {
	status=0
	out=$("$@" 2>"$SCRATCH/stderr") || status=$?
	err=$(<"$SCRATCH/stderr")
}

# expect STATUS COMMAND...: run, which must end with STATUS.
expect() {
	run "${@:2}"
	((status == $1)) || fail "${*:2}: exit status $status, not $1"$'\n'"$out"$'\n'"$err"
}

# refute COMMAND...: `! COMMAND` would be ignored by `set -e`.
refute() {
	! "$@" || fail "should have failed: $*"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
	[[ $1 == "$2" ]] || fail "expected: $2"$'\n'"     got: $1"
}

# assert_contains TEXT PART
assert_contains() {
	[[ $1 == *"$2"* ]] || fail "expected to find: $2"$'\n'"in: $1"
}

# assert_lacks TEXT PART
assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "did not expect: $2"$'\n'"in: $1"
}

# wait_for COMMAND...: until it succeeds, for at most $PATIENCE seconds.
wait_for() {
	local deadline=$((SECONDS + ${PATIENCE:-60}))

	until "$@"; do
		((SECONDS < deadline)) || fail "never came true: $*"
		sleep 0.1
	done
}

# example PAGE TEXT: the block of code that holds TEXT.
example() {
	awk -v RS='```[a-z]*\n' -v text="$2" \
		'NR % 2 == 0 && index($0, text) { print; found = 1 } END { exit !found }' \
		"$ROOT/docs/$1.md"
}

need_feeds() {
	[[ -d $FEEDS ]] || skip "no published lists in $FEEDS"
}

# workload NAME: the paths of its files, one a line. Call need_feeds first.
workload() {
	awk -v name="$1" -v feeds="$FEEDS" \
		'$1 == name { for (i = 2; i <= NF; i++) print feeds "/" $i }' \
		"$FEEDS/WORKLOADS.tsv"
}

run_case() {
	# Not local: the trap may run after this function has returned.
	code=0 deferred=
	trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
	trap 'code=$?; trap - ERR; set +e; eval "$deferred"; exit $code' EXIT
	set -eEuo pipefail
	cd "$SCRATCH/$1"
	! declare -F setup >/dev/null || setup
	"$1"
}

# Speaks TAP. $CASE, a glob, picks cases by the name after "test_".
run_tests() {
	local cases name number=0 failed=0

	mapfile -t cases < <(grep -oE '^test_\w+' "$0")
	SCRATCH=$(mktemp -d)
	trap 'rm -rf "$SCRATCH"' EXIT
	# Out of time: show the case that was running.
	trap 'report_case 1 "$number" "$name"; exit 1' TERM
	chmod 755 "$SCRATCH"
	(cd "$SCRATCH" && mkdir "${cases[@]}") || exit
	for name in "${cases[@]}"; do
		[[ $name == test_${CASE:-*} ]] || continue
		number=$((number + 1))
		(run_case "$name") >"$SCRATCH/$name.log" 2>&1
		report_case $? $number "$name" || failed=1
	done
	echo "1..$number"
	exit $failed
}

# report_case STATUS NUMBER FUNCTION
report_case() {
	local name=${3#test_} log=$SCRATCH/$3.log

	if (($1 == SKIPPED)); then
		echo "ok $2 # SKIP $name ($(tail -n 1 "$log"))"
		return
	fi
	[[ $1 == 0 && -z ${VERBOSE-} ]] || tail -n 60 "$log" | awk '{ print "| " $0 }'
	(($1 == 0)) || printf 'not '
	echo "ok $2 - $name"
	return "$1"
}
