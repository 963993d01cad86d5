#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Kills, power cuts and reloads. `make test-crashes` sets THOROUGH.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"

KILLS=3 RELOADS=10
[[ -z ${THOROUGH-} ]] || KILLS=200 RELOADS=100
RANDOM=${SEED:-1}

# Two versions of two sets, which a reload must exchange all at once.
prepare_versions() {
	configure '[list a]' 'from = now/a' '[list b]' 'from = now/b' 'set = extra' '[set extra]'
	mkdir 0 1
	addresses 6000 20 >0/a
	addresses 6000 21 >0/b
	addresses 6000 22 >1/a
	addresses 6000 23 >1/b
	echo 203.0.113.7 | tee -a 0/a >>1/a
	ln -s 0 now
}

# switch_versions COUNT
switch_versions() {
	local i

	for ((i = 1; i <= $1; i++)); do
		ln -sfT $((i % 2)) now
		bloomgate reload >/dev/null || return
	done
}

assert_one_whole_version() {
	local held

	held=$(
		service_device query block addresses <0/a
		service_device query extra addresses <0/b
		service_device query block addresses <1/a
		service_device query extra addresses <1/b
	)
	[[ ${held//$'\n'/ } =~ ^(6001\ 6000\ 1\ 0|1\ 0\ 6001\ 6000)$ ]] || fail "half loaded: $held"
}

test_kills_lose_nothing() {
	local round workers

	prepare_versions
	start_daemon
	for ((round = 1; round <= KILLS; round++)); do
		edit_bans "2001:db8::$round" >edits 2>/dev/null &
		workers=("$!")
		switch_versions 1000 2>/dev/null &
		workers+=("$!")
		wait_for test -s edits
		sleep "0.$((RANDOM % 900 + 100))"
		stop_daemon KILL 2>/dev/null
		wait "${workers[@]}" || true
		cat edits >>acknowledged
		rm edits
		assert_one_whole_version
		((round % 4 == 2)) || reload_module
		start_daemon
		assert_edits_hold acknowledged
	done
	is_healthy
	echo "$KILLS kills, $(wc -l <acknowledged) acknowledged edits"
}

# A copy of a mounted image has just what has reached the disk.
test_what_is_acknowledged_is_on_the_disk() {
	modprobe -a loop ext4
	truncate -s 8M disk
	mkfs.ext4 -q -b 1024 disk
	mkdir state
	mount -o loop,commit=600 disk state
	defer umount -l "$PWD/state"
	configure '[list a]' 'from = a' '[set taken]' 'type = name' 'mode = bloom' 'capacity = 1k' 'rate = 0.0001%'
	echo 20.0.0.0 >a
	start_daemon
	bloomgate add --set taken first
	bloomgate add --set taken second
	bloomgate add 21.0.0.1 21.0.0.2
	bloomgate remove 21.0.0.2
	cp disk cut
	crash
	rm a
	umount state
	mount -o loop cut state
	start_daemon
	assert_verdicts "listed listed absent" 20.0.0.0 21.0.0.1 21.0.0.2
	assert_verdicts "maybe maybe" --set taken first second
}

test_reloads_neither_leak_nor_lose_a_packet() {
	local stream got_in lost sent

	prepare_versions
	start_peer
	peer_address 203.0.113.7 203.0.113.8
	start_daemon
	service_packets "$HOST4" 203.0.113.7 203.0.113.8 >counts &
	stream=$!
	switch_versions "$RELOADS"
	kill "$stream"
	wait "$stream"
	read -r got_in lost sent <counts
	echo "$RELOADS reloads, $sent packets from each address"
	assert_equal "$got_in got in, $lost lost" "0 got in, 0 lost"
	assert_equal "$(list_member a packets)" "$sent"
	((sent > 10 * RELOADS)) || fail "only $sent packets were sent"
}

assert_the_old_lists_answer() {
	assert_verdicts listed 20.0.0.0
	expect 0 bloomgate add 22.0.0.0
	is_healthy
}

test_queries_are_answered_during_a_reload() {
	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	start_slow_daemon
	echo 21.0.0.0 >a
	during_reload assert_the_old_lists_answer
	assert_verdicts "absent listed listed" 20.0.0.0 21.0.0.0 22.0.0.0
}

run_tests
