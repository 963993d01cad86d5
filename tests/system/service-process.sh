#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The daemon as a process: its start, its rights, its clients and its output.

# shellcheck source=tests/system/service_lib.sh
. "$(dirname "$0")/service_lib.sh"

test_it_refuses_to_start_twice_or_without_the_module() {
	start_daemon
	assert_fails "another bloomgated" bloomgated --config bloomgate.conf --state other --socket other.sock
	rm /run/bloomgate/lock
	assert_fails "another bloomgated" bloomgated --config bloomgate.conf --state state --socket other.sock
	is_healthy
	stop_daemon
	unload_module
	assert_fails "modprobe bloomgate" bloomgated --config bloomgate.conf --state state
}

test_it_runs_with_one_capability_and_tells_systemd() {
	local as_user=(setpriv --reuid 4242 --regid 4242 --clear-groups)
	local as_daemon=("${as_user[@]}" --inh-caps +net_admin --ambient-caps +net_admin)
	local daemon=(bloomgated --config bloomgate.conf --state state --socket run/control)

	configure '[list a]' 'from = a'
	echo 20.0.0.0 >a
	install -d -o 4242 state run
	chown :4242 /dev/bloomgate
	chmod 660 /dev/bloomgate
	assert_fails CAP_NET_ADMIN "${as_user[@]}" "${daemon[@]}"
	assert_fails "cannot lock /run/bloomgate/lock" timeout 25 "${as_daemon[@]}" "${daemon[@]}"
	rm -rf /run/bloomgate
	install -d -o 4242 /run/bloomgate
	defer rm -r /run/bloomgate

	socat -u UNIX-RECV:notify,mode=666 CREATE:notices &
	defer kill $!
	wait_for test -S notify
	NOTIFY_SOCKET=$PWD/notify "${as_daemon[@]}" "${daemon[@]}" &
	DAEMON=$!
	defer stop_daemon
	wait_for grep -q READY=1 notices
	kernel_holds block 20.0.0.0
	expect 0 bloomgate add --socket run/control 21.0.0.0
	expect 0 bloomgate reload --socket run/control
	assert_fails "root" "${as_user[@]}" bloomgate flush --all --socket run/control
	stop_daemon
	wait_for grep -qx READY=1RELOADING=1READY=1STOPPING=1 notices
}

has_few_sockets() {
	(($(find "/proc/$DAEMON/fd" -lname 'socket:*' | wc -l) < 10))
}

test_bad_clients_hold_nothing_up() {
	local staller

	configure '[list a]' 'from = a'
	addresses 30000 >a
	start_daemon
	service_client garble 200
	service_client flood 200
	service_client stall 280 >stalled &
	staller=$!
	defer kill "$staller"
	wait_for test -s stalled
	expect 0 timeout 25 bloomgate add 21.0.0.0
	expect 0 timeout 25 bloomgate reload
	reload_module
	assert_verdicts "listed listed" 20.0.0.0 21.0.0.0
	kill "$staller"
	wait_for has_few_sockets
}

# assert_refused PART MEMBERS: of a request.
assert_refused() {
	expect 0 socat -t 60 - UNIX:/run/bloomgate/control <<<"{$2}"
	assert_contains "$(jq -r 'select(.kind == "error").message' <<<"$out")" "$1"
}

test_a_bad_request_is_told_its_fault() {
	local command='"version": 1, "command":'

	start_daemon
	assert_refused "another version" '"version": 2, "command": "status"'
	assert_refused "unknown command" "$command \"dance\""
	assert_refused "too long" "$command \"add\", \"payload\": 999999999999"
	assert_refused "at most" "$command \"add\", \"count\": 999999999"
	assert_refused "at most 256 bytes" "$command \"add\", \"reason\": \"$(printf %257s x)\""
	assert_refused "bad keys" "$command \"query\", \"count\": 1"
	assert_refused "sessions" "$command \"reload\", \"sessions\": [{\"peer\": \"::/0\"}]"
	assert_refused "one key" "$command \"why\""
	assert_refused "takes a set" "$command \"policy\""
	is_healthy
}

drop_is_logged() {
	assert_dropped 203.0.113.7
	logged "dropped src=203.0.113.7"
}

test_drops_are_logged_and_metrics_written() {
	configure '[daemon]' 'log_drops = yes' 'metrics_file = out.prom' 'metrics_interval = 1s' \
		'[list a]' 'from = a'
	echo 203.0.113.7 >a
	start_peer
	start_daemon
	assert_dropped 203.0.113.7
	wait_for logged "dropped src=203.0.113.7 dst=$HOST4 proto=1 sport=0 dport=0 in=bg0 set=block list=a"
	expect 0 bloomgate reload
	wait_for grep -qx 'bloomgate_list_packets_total{set="block",list="a"} 1' out.prom
	assert_equal "$(stat -c %a out.prom)" 644
	wait_for rmmod bloomgate
	wait_for grep -qx 'bloomgate_healthy 0' out.prom
	insmod "$MODULE"
	wait_for grep -qx 'bloomgate_healthy 1' out.prom
	: >daemon.log
	wait_for drop_is_logged
}

run_tests
