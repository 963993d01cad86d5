#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The bouncer against canned answers, odd ones above all. tests/crowdsec/ has
# the real API.
# shellcheck source=tests/crowdsec/lib.sh
. "$(dirname "$0")/../crowdsec/lib.sh"
# shellcheck source=tests/lists/servers.sh
. "$ROOT/tests/lists/servers.sh"

setup() {
	load_module
	configure
	mkdir -p www/v1/decisions
	busybox httpd -f -p $API -h www &
	defer kill $!
}

serve() {
	cat >answer
	mv answer www/v1/decisions/stream
}

# decide NEW DELETED: words of the form ID,SCOPE,VALUE,DURATION.
decide() {
	jq -nc --arg new "$1" --arg deleted "${2-}" '
		def side: [splits("\\s+") | select(. != "") | split(",") |
			{id: (.[0] | tonumber), scope: .[1], value: .[2], duration: .[3],
			 type: "ban", origin: "lists", scenario: "canned-\(.[0])"}];
		{new: ($new | side), deleted: ($deleted | side)}' | serve
}

test_the_longest_live_decision_holds_a_key() {
	decide '1,Ip,203.0.113.7,1h 2,Ip,203.0.113.7,9h 3,username,Mallory,1h'
	start_daemon
	wait_for is_explained 203.0.113.7 'lists: canned-2'
	is_banned --names mallory
	decide '' '2,Ip,203.0.113.7,0s 3,username,Mallory,0s'
	wait_for is_explained 203.0.113.7 'lists: canned-1'
	is_free --names mallory
	expect 0 bloomgate add 203.0.113.7
	decide '' 1,Ip,203.0.113.7,0s
	wait_for bans_are 1
	is_banned 203.0.113.7
}

test_local_addresses_and_accounts_are_left_out() {
	decide '1,Range,8.0.0.0/6,1h 2,username,root,1h 3,Ip,198.51.100.9,1h'
	start_daemon
	wait_for is_banned 11.0.0.1
	is_free 10.1.2.3
	is_free --names root
	wait_for status_says 'left out local'

	ip address add 198.51.100.9/32 dev lo
	defer ip address del 198.51.100.9/32 dev lo
	wait_for is_free 198.51.100.9

	configure 'local = yes'
	expect 0 bloomgate reload
	wait_for is_banned --names root
	is_banned 10.1.2.3
}

test_a_bad_answer_lifts_nothing() {
	decide "$(for i in {1..120}; do echo "$i,Ip,203.0.113.$i,1h"; done)"
	start_daemon
	wait_for bans_are 120
	echo '<html>' | serve
	wait_for status_says 'not JSON'
	expect 2 bloomgate status
	echo '{"message": "oops"}' | serve
	wait_for status_says 'holds no decisions'
	bans_are 120

	# Most of them gone at once is believed only the second time.
	decide 1,Ip,203.0.113.1,1h
	wait_for bans_are 1
	assert_contains "$(<daemon.log)" 'suddenly lacks 119 bans'
	wait_for is_healthy

	: >bloomgate.conf
	expect 0 bloomgate reload
	wait_for bans_are 0
}

test_a_start_without_the_section_lifts_its_bans_once() {
	decide 1,Ip,203.0.113.7,1h
	start_daemon
	wait_for is_banned 203.0.113.7
	stop_daemon
	: >bloomgate.conf
	start_daemon
	wait_for is_free 203.0.113.7
	wait_for test ! -e state/crowdsec

	# From then on the owner is anybody's to use.
	expect 0 bloomgate add --owner crowdsec 203.0.113.8
	stop_daemon
	start_daemon
	sleep 1
	is_banned 203.0.113.8
}

test_a_key_file_that_is_no_key_is_named() {
	decide 1,Ip,203.0.113.7,1h
	mv bouncer.key good.key
	start_daemon
	wait_for status_says 'bouncer.key: No such file'
	mkfifo bouncer.key
	wait_for status_says 'and nothing else'
	mv good.key bouncer.key
	wait_for is_banned 203.0.113.7
}

test_an_api_behind_a_server_that_compresses_is_read() {
	decide 1,Ip,203.0.113.7,1h
	start_nginx 'gzip_min_length 1;'
	API=${HTTP#http://} configure
	start_daemon
	wait_for is_banned 203.0.113.7
}

run_tests
