# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the daemon's suites share.

# shellcheck source=tests/vm/lib.sh
. "${BASH_SOURCE[0]%/*}/../vm/lib.sh"

PATH=$BUILD/tests/system:$PATH
# shellcheck disable=SC2034 # for the suites
LOGIN='203.0.113.7 50000 10.99.0.1 22'

setup() {
	load_module
}

# configure LINE...
configure() {
	printf '%s\n' "$@" >bloomgate.conf
}

# addresses COUNT [FIRST_OCTET]: public ones, no two of them neighbours.
addresses() {
	awk -v count="$1" -v top="${2:-20}" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "%d.%d.%d.%d\n", top, i / 32768, i / 128 % 256, i % 128 * 2
	}'
}

# verdicts [OPTION]... KEY...: one word a key, on one line, as the daemon has it.
verdicts() {
	local answers verdict all=

	answers=$(bloomgate query --socket /run/bloomgate/control "$@") || (($? == 1)) || return
	while read -r _ verdict _; do
		all+=" $verdict"
	done <<<"$answers"
	echo "${all# }"
}

# assert_verdicts WORDS [OPTION]... KEY...
assert_verdicts() {
	assert_equal "$(verdicts "${@:2}")" "$1"
}

verdicts_are() {
	[[ $(verdicts "${@:2}") == "$1" ]]
}

# assert_fails PART COMMAND...: with status 2, and PART in what it says.
assert_fails() {
	expect 2 "${@:2}"
	assert_contains "$out$err" "$1"
}

# list_member LIST MEMBER: as `status` has it.
list_member() {
	{ bloomgate status --json || true; } |
		jq -r --arg list "$1" ".sets[].lists[] | select(.name == \$list) | .$2"
}

# kernel_holds SET ADDRESS: without asking the daemon.
kernel_holds() {
	[[ $(service_device query "$1" addresses <<<"$2") == 1 ]]
}

is_healthy() {
	bloomgate status >/dev/null 2>&1
}

logged() {
	grep -qF -- "$1" daemon.log
}

stored_bans_are() {
	[[ $(sqlite3 -readonly state/bans.db 'SELECT count(*) FROM bans' 2>&1) == "$1" ]]
}

reload_module() {
	wait_for rmmod bloomgate
	insmod "$MODULE"
}

# All that a reboot does to bloomgate, short of losing what is not yet on disk.
crash() {
	stop_daemon KILL 2>/dev/null
	reload_module
}

crash_and_start() {
	crash
	start_daemon
}

# start_slow_daemon: its readers can be held up, as a large list would be.
start_slow_daemon() {
	mkdir slow
	cp "$BUILD/bloomgated" slow/
	cat >slow/bloomgate-reader <<-END
		#!/bin/sh
		[ ! -p "$PWD/gate" ] || read -r _ <"$PWD/gate"
		exec "$BUILD/bloomgate-reader"
	END
	chmod +x slow/bloomgate-reader
	PATH=$PWD/slow:$PATH start_daemon
}

# during_reload COMMAND...: which runs while a reload waits for its one list.
during_reload() {
	local reload gate

	mkfifo gate
	bloomgate reload &
	reload=$!
	exec {gate}>gate
	rm gate
	"$@"
	exec {gate}>&-
	wait "$reload"
}

# step_clock SECONDS: and back again when the case ends.
step_clock() {
	date -s "$1 seconds" >/dev/null
	defer date -s "$((-$1)) seconds"
}

# A small disk of its own for the state.
mount_state() {
	mkdir state
	mount -t tmpfs -o size=2m none state
	defer umount -l "$PWD/state"
}

fill_state() {
	refute cp /dev/zero state/filler 2>/dev/null
}

# edit_bans PREFIX: without end, adds PREFIX:N:1 to stay, and adds and removes
# PREFIX:N:2. Prints PREFIX:N once all that has been acknowledged.
edit_bans() {
	local step

	for ((step = 1; ; step++)); do
		bloomgate add "$1:$step:1" "$1:$step:2" >/dev/null || return 0
		bloomgate remove "$1:$step:2" >/dev/null || return 0
		echo "$1:$step"
	done
}

# assert_edits_hold FILE: of what edit_bans printed.
assert_edits_hold() {
	assert_equal "$(sed 's/$/:1/' "$1" | service_device query block addresses) kept" "$(wc -l <"$1") kept"
	assert_equal "$(sed 's/$/:2/' "$1" | service_device query block addresses) back" "0 back"
}
