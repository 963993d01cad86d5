#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Bloom sets: their bits are saved, restored and rebuilt.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"
# shellcheck source=tests/lists/servers.sh
. "$ROOT/tests/lists/servers.sh"

# configure_bloom CAPACITY [LINE]...
configure_bloom() {
	configure '[list a]' 'from = a' 'set = taken' \
		'[set taken]' 'type = name' 'mode = bloom' 'rate = 0.0001%' "capacity = $1" "${@:2}"
}

test_a_key_once_added_is_never_absent() {
	configure_bloom 10k
	seq -f 'listed%g' 1000 >a
	seq -f 'bulk%g' 1000 >bulk
	start_daemon
	expect 0 bloomgate add --set taken --file bulk
	expect 0 bloomgate add --set taken single
	mv a old
	echo newer >a
	crash_and_start
	assert_equal "$(cat old bulk a | service_device query taken names)" 2001
	service_device add taken names <<<device
	expect 0 bloomgate add --set taken later
	stop_daemon
	rm a
	reload_module
	start_daemon
	assert_verdicts "maybe maybe maybe absent" --set taken single device newer nobody
	assert_fails "stores no keys" bloomgate show taken
	assert_fails "stores no keys" bloomgate remove --set taken single
}

test_a_small_add_is_written_in_place_unless_the_file_is_damaged() {
	local bits=state/blooms/taken.bits file

	configure_bloom 10k
	echo listed >a
	start_daemon
	expect 0 bloomgate add --set taken first
	file=$(stat -c '%i %w' "$bits")
	expect 0 bloomgate add --set taken second third second listed
	stop_daemon
	reload_module
	start_daemon
	assert_equal "$(stat -c '%i %w' "$bits")" "$file"
	assert_equal "$(bloomgate status --json | jq '.sets[].bloom.keys // empty')" 4
	truncate -s 1024 "$bits"
	expect 0 bloomgate add --set taken other{1..9}
	crash_and_start
	assert_verdicts "maybe maybe maybe absent" --set taken first second other9 nobody
}

test_a_rebuild_that_loses_adds_needs_force() {
	configure_bloom 1k
	echo first >a
	start_daemon
	echo second >a
	configure_bloom 2k
	expect 0 bloomgate reload
	assert_verdicts "absent maybe" --set taken first second
	service_device add taken names <<<added
	configure_bloom 3k
	assert_fails "lose the keys" bloomgate reload
	stop_daemon
	configure ''
	reload_module
	start_daemon
	assert_verdicts maybe --set taken added
	configure_bloom 3k
	expect 0 bloomgate reload --force
	assert_verdicts "absent maybe" --set taken added second
	expect 0 bloomgate add --set taken added
	expect 0 bloomgate flush --all --set taken
	crash_and_start
	assert_verdicts "absent maybe" --set taken added second
}

test_a_set_that_lacks_keys_never_says_absent() {
	configure_bloom 1k
	start_daemon
	assert_fails "not loaded" bloomgate query --set taken nobody
	echo listed >a
	expect 0 bloomgate reload
	expect 0 bloomgate add --set taken added
	crash
	# This keeps the length, and the count of ones does not fall.
	printf '\377' | dd of=state/blooms/taken.bits bs=1 seek=2000 conv=notrunc status=none
	cp state/blooms/taken.bits damaged
	start_daemon
	assert_fails "it is damaged" bloomgate reload
	assert_fails "not loaded" bloomgate query --set taken added
	cmp damaged state/blooms/taken.bits~unusable
	expect 0 bloomgate flush --all --set taken
	assert_verdicts "maybe absent" --set taken listed added
}

test_capacity_is_reported_or_enforced() {
	configure_bloom 100
	seq -f 'name%g' 150 >a
	start_daemon
	assert_fails "past its capacity" bloomgate status
	configure_bloom 120 'action = drop'
	assert_fails "capacity" bloomgate reload
	configure_bloom 150 'action = drop'
	expect 0 bloomgate reload
	assert_fails "full" bloomgate add --set taken one-more
}

test_addresses_stream_with_their_protections() {
	configure_noisy drop
	printf '%s\n' 20.0.0.1 20.0.0.2 2001:db8::1 10.1.1.1 21.0.0.0/24 >a
	start_daemon
	assert_verdicts "maybe maybe maybe absent absent" 20.0.0.1 20.0.0.2 2001:db8::1 10.1.1.1 21.0.0.1
	assert_contains "$(list_member a notes)" "single addresses only"
	echo 203.0.113.7 >>a
	SSH_CONNECTION=$LOGIN assert_fails "logged in from" bloomgate reload
	assert_verdicts absent 203.0.113.7
}

test_bits_outlast_a_full_disk_a_read_only_one_and_a_new_module() {
	configure_bloom 1k
	echo listed >a
	mount_state
	start_daemon
	fill_state
	assert_fails "only until a reboot" bloomgate add --set taken first
	assert_fails "No space left" bloomgate status
	rm state/filler
	expect 0 bloomgate add --set taken second
	stop_daemon
	mount -o remount,ro state
	start_daemon
	assert_fails "Read-only" bloomgate add --set taken third
	rm a
	reload_module
	assert_verdicts "maybe maybe maybe absent" --set taken listed first second nobody
}

test_an_account_that_is_made_later_leaves_a_downloaded_set() {
	start_bad_server
	configure_bloom 1k 'action = drop'
	sed -i "s|from = a|from = $BAD/a|" bloomgate.conf
	printf '%s\n' newcomer stranger | respond a 200
	start_daemon
	expect 0 bloomgate update
	assert_verdicts maybe --set taken newcomer
	echo newcomer:x:30000:30000::/:/bin/sh >>/etc/passwd
	defer sed -i /^newcomer:/d /etc/passwd
	expect 0 bloomgate reload
	wait_for verdicts_are "absent maybe" --set taken newcomer stranger
}

# configure_noisy ACTION
configure_noisy() {
	configure '[list a]' 'from = a' 'set = noisy' \
		'[set noisy]' 'mode = bloom' 'rate = 0.0001%' 'capacity = 1k' "action = $1"
}

test_what_becomes_local_leaves_a_set_that_drops() {
	configure_noisy none
	printf '%s\n' 20.0.0.{1,2,3,4} 2001:db8::7 10.1.1.1 >a
	start_daemon
	assert_verdicts maybe 10.1.1.1
	configure_noisy drop
	expect 0 bloomgate reload
	wait_for verdicts_are absent 10.1.1.1

	ip link add bg0 up type veth
	defer ip link del bg0
	ip route add default via 20.0.0.1 dev bg0 onlink
	wait_for verdicts_are "absent maybe" 20.0.0.1 2001:db8::7
	ip address add 2001:db8::1/64 dev bg0 nodad
	wait_for verdicts_are "maybe absent" 20.0.0.2 2001:db8::7
	stop_daemon
	ip address add 20.0.0.2/32 dev bg0
	start_daemon
	wait_for verdicts_are absent 20.0.0.2

	service_device add noisy addresses <<<21.0.0.0
	ip address add 20.0.0.3/32 dev bg0
	wait_for logged "drops 20.0.0.3, which is local"
	assert_fails "lose the keys" bloomgate status
	assert_verdicts maybe 21.0.0.0
	run bloomgate flush --all --set noisy
	wait_for is_healthy
	assert_verdicts "absent maybe" 20.0.0.3 20.0.0.4
}

# A key that a list has too sets no bit, but must outlast that list.
add_by_device() {
	service_device add taken names <<<first
}

test_an_add_while_a_list_streams_is_not_lost_unasked() {
	configure_bloom 1k
	echo first >a
	start_slow_daemon
	echo second >a
	during_reload add_by_device
	configure_bloom 2k
	assert_fails "lose the keys" bloomgate reload
}

# assert_unusable_bits_wait CAUSE COMMAND...: which spoils the file of the set.
assert_unusable_bits_wait() {
	local bits=state/blooms/taken.bits spoilt

	configure_bloom 1k
	echo listed >a
	start_daemon
	expect 0 bloomgate add --set taken added
	crash
	cp "$bits" good
	"${@:2}" "$bits"
	spoilt=$(stat -c %i "$bits")
	start_daemon
	assert_fails "$1" bloomgate reload
	assert_fails "not loaded" bloomgate query --set taken added
	assert_fails "left as it is" bloomgate add --set taken later
	stop_daemon
	assert_equal "$(stat -c %i "$bits")" "$spoilt"
	mv good "$bits"
	start_daemon
	assert_fails "not loaded" bloomgate query --set taken added
	stop_daemon
	reload_module
	start_daemon
	assert_verdicts "maybe maybe absent" --set taken listed added nobody
	is_healthy
}

test_unusable_bits_from_an_older_version_wait() {
	assert_unusable_bits_wait "another version" sed -i '1s/"format":3/"format":1/'
}

# Root may read any file, but not a link to itself.
test_unusable_bits_that_cannot_be_opened_wait() {
	assert_unusable_bits_wait "symbolic links" ln -sf taken.bits
}

run_tests
