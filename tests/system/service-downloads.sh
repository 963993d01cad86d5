#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Downloads, from nginx and from a server that misbehaves, both on loopback.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"
# shellcheck source=tests/lists/servers.sh
. "$ROOT/tests/lists/servers.sh"

# requests_for NAME: with their headers.
requests_for() {
	sed -n "/^GET .$1 /,/^\r/p" bad/requests
}

# assert_held_back PART: an update of the list "a" fails, and the set stays.
assert_held_back() {
	assert_fails "$1" bloomgate update a
	assert_equal "$(service_device query block addresses <good)" 200
}

test_https_is_verified_conditional_and_outlives_the_network() {
	# shellcheck disable=SC2016 # nginx's own variable
	start_nginx 'location = /down { return 302 http://$host/list; }'
	addresses 200 >www/list
	configure '[list a]' "from = $HTTPS/list"
	SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt start_daemon
	assert_fails certificate bloomgate update
	stop_daemon
	start_daemon
	expect 0 bloomgate update
	assert_verdicts listed 20.0.0.0
	expect 0 bloomgate update
	assert_contains "$(tail -n 1 access.log)" " 304 "

	: >access.log
	crash_and_start
	assert_verdicts listed 20.0.0.0
	expect 0 bloomgate why 20.0.0.2
	assert_contains "$out" "download:2"
	assert_equal "$(<access.log)" ""

	configure '[list a]' "from = $HTTPS/down"
	expect 2 bloomgate reload
	assert_fails "from HTTPS to HTTP" bloomgate update
	assert_verdicts listed 20.0.0.0
}

test_bad_downloads_keep_the_last_good_copy() {
	start_bad_server
	configure '[list a]' "from = $BAD/a"
	addresses 200 | tee good | respond a 200
	start_daemon
	expect 0 bloomgate update

	respond a 500 <good
	assert_held_back 500
	echo '<!DOCTYPE html><html><body>Log in</body></html>' | respond a 200
	assert_held_back HTML
	head -n 150 good | respond a 200 'Content-Length: 9999'
	assert_held_back "list 'a'"
	head -n 99 good | respond a 200
	assert_held_back "from 200 to 99"
	cat good - <<<2400::/12 | respond a 200
	assert_held_back "2400::/12"
	cat good - <<<8.0.0.0/7 | respond a 200
	assert_held_back "8.0.0.0/7, on line 201"

	crash_and_start
	assert_fails "8.0.0.0/7" bloomgate status
	assert_verdicts "listed absent" 20.0.0.0 8.8.8.8
	expect 0 bloomgate update a --force
	assert_verdicts listed 8.8.8.8
	# Neither an old wide entry, a private one, nor halves that add up.
	printf '%s\n' 8.0.0.0/7 10.0.0.0/8 30.0.0.0/9 30.128.0.0/9 | cat good - | respond a 200
	expect 0 bloomgate update
	is_healthy

	configure '[list a]' "from = $BAD/a" 'guard = no'
	expect 0 bloomgate reload
	echo 21.0.0.0 | respond a 200
	expect 0 bloomgate update
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
}

test_another_url_is_not_judged_by_the_old_one() {
	start_bad_server
	configure '[list a]' "from = $BAD/old"
	addresses 200 | respond old 200
	start_daemon
	expect 0 bloomgate update
	configure '[list a]' "from = $BAD/new"
	echo 8.0.0.0/7 | respond new 200
	run bloomgate reload
	wait_for verdicts_are "absent listed" 20.0.0.0 8.8.8.8
	is_healthy
}

test_the_schedule_is_kept() {
	local wait

	start_bad_server
	configure '[list often]' "from = $BAD/often" 'refresh = 1s' \
		'[list busy]' "from = $BAD/busy" 'refresh = 1s' '[list daily]' "from = $BAD/daily"
	echo 20.0.0.0 | respond often 200
	respond busy 429 'Retry-After: 7200' </dev/null
	echo 22.0.0.0 | respond daily 200
	start_daemon
	wait_for verdicts_are "listed listed" 20.0.0.0 22.0.0.0
	echo 20.0.0.2 | respond often 200
	wait_for verdicts_are "absent listed" 20.0.0.0 20.0.0.2
	wait=$(($(list_member busy next_refresh) - EPOCHSECONDS))
	((wait > 7000 && wait <= 7920)) || fail "the next attempt is in $wait seconds"
	assert_equal "$(grep -cE '^GET /(busy|daily) ' bad/requests)" 2

	echo 21.0.0.0 | respond busy 200
	echo 22.0.0.2 | respond daily 200
	step_clock -3600
	wait_for verdicts_are "listed listed" 21.0.0.0 22.0.0.2
}

test_a_slow_list_delays_nothing_and_secrets_stay_secret() {
	start_bad_server
	configure '[list slow]' "from = ${BAD/127/user:SECRET@127}/slow?key=SECRET" \
		'[list denied]' "from = $BAD/denied?key=SECRET" 'header = Key: SECRET' \
		'[list moved]' "from = $BAD/moved" 'header = Key: SECRET'
	touch bad/slow.stall
	respond denied 403 </dev/null
	respond moved 302 "Location: ${BAD/127.0.0.1/localhost}/a" </dev/null
	echo 21.0.0.0 | respond a 200
	start_daemon
	wait_for grep -qs 'GET /slow' bad/requests
	expect 0 bloomgate update moved
	assert_verdicts listed 21.0.0.0
	assert_contains "$(requests_for moved)" 'Key: SECRET'
	assert_lacks "$(requests_for a)" SECRET
	assert_fails 403 bloomgate update denied
	{
		bloomgate status --json || true
		bloomgate metrics
		bloomgate why 21.0.0.0
		find state
	} >shown 2>&1
	refute grep SECRET shown daemon.log
	assert_equal "$(find state -type f -perm /077 ! -name denied-names)" ""
}

test_a_list_cannot_cut_off_its_own_server() {
	start_peer
	peer_address 203.0.113.7
	mkdir bad
	echo 203.0.113.0/24 | respond a 200
	nsenter --net=/run/netns/peer socat TCP-LISTEN:80,fork,reuseaddr 'SYSTEM:read _; cat bad/a' &
	defer kill $!
	configure '[list a]' 'from = http://203.0.113.7/a' '[set block]' 'direction = both'
	start_daemon
	wait_for verdicts_are listed 203.0.113.7
	assert_dropped 203.0.113.7
	printf '%s\n' 203.0.113.0/24 20.0.0.0 | respond a 200
	expect 0 bloomgate update
	assert_contains "$out" "1 added: 20.0.0.0"
}

test_nothing_blocks_before_its_allow_list_has_come() {
	start_bad_server
	configure '[list a]' 'from = a' '[list office]' "from = $BAD/office" 'set = allow' 'refresh = 1s'
	echo 20.0.0.0/24 >a
	start_daemon
	assert_verdicts absent 20.0.0.1
	assert_fails "list office" bloomgate status
	echo 20.0.0.1 | respond office 200
	wait_for verdicts_are "allowed listed" 20.0.0.1 20.0.0.2
	wait_for is_healthy
}

test_a_full_disk_fails_a_download() {
	start_bad_server
	mount_state
	configure '[list a]' "from = $BAD/a"
	addresses 200 | tee good | respond a 200
	start_daemon
	expect 0 bloomgate update
	fill_state
	addresses 200 21 | respond a 200
	assert_held_back "No space left"
	rm state/filler
	expect 0 bloomgate update
	assert_verdicts "absent listed" 20.0.0.0 21.0.0.0
}

test_force_mends_a_body_that_the_disk_damaged() {
	start_nginx
	echo 20.0.0.0 >www/list
	configure '[list a]' "from = $HTTP/list"
	start_daemon
	wait_for is_healthy
	echo '<html>' | tee state/downloads/a-*.1 >/dev/null
	assert_fails HTML bloomgate reload
	expect 0 bloomgate update a --force
	is_healthy
}

run_tests
