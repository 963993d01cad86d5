#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each command against the real daemon and module. A case tells one story, since
# starting them is most of the time.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

setup() {
	load_module
	printf '%s\n' '198.51.100.0/24 # a scanner' 10.7.0.0/16 2001:db8:1::/48 32.0.0.0/6 >mine.txt
	printf '%s\n' '[list mine]' 'from = mine.txt' \
		'[set taken]' 'type = name' 'mode = bloom' 'capacity = 1k' 'rate = 0.1%' >bloomgate.conf
}

# says OUTPUT ARGUMENT...: with | for each tab.
says() {
	expect 0 bloomgate "${@:2}"
	assert_equal "${out//$'\t'/|}" "$1"
}

# holds FILTER: of jq, on $out.
holds() {
	jq -e "$1" <<<"$out" >/dev/null || fail "not true: $1"$'\n'"of: $out"
}

# as_nobody GROUP ARGUMENT...
as_nobody() {
	setpriv --reuid 65534 --regid "$1" --clear-groups "$BUILD/bloomgate" "${@:2}"
}

test_bans_come_and_go() {
	start_daemon
	says '3 added' add --for 1d --owner me --reason $'scan\e[2J' 198.51.100.7 203.0.113.1-203.0.113.3
	expect 0 bloomgate query 198.51.100.7 203.0.113.3 ::ffff:203.0.113.4
	assert_equal "${out//$'\t'/|}" $'198.51.100.7|listed|block|mine\n203.0.113.3|listed|block|me\n203.0.113.4|absent||'
	expect 0 bloomgate why 198.51.100.7
	assert_contains "$out" 'mine.txt:1: 198.51.100.0/24  # a scanner'
	[[ $out =~ 'ban: 198.51.100.7 by me, '(1d|23h\ 59m)' left: scan\x1b[2J' ]]
	assert_contains "$out" 'effect: drop inbound (set block)'
	expect 1 bloomgate why 10.7.0.1
	assert_contains "$out" 'left out because it is local'
	expect 0 bloomgate show --json
	holds 'map(select(.list == "mine").key) == ["32.0.0.0/6", "198.51.100.0/24", "2001:db8:1::/48"]
		and (map(select(.owner == "me" and .seconds > 86000)) | length) == 3'
	says '1 removed' remove 198.51.100.7
	assert_contains "$err" "list 'mine' holds it"
	says '2 lifted' flush --owner me
	says $'32.0.0.0/6|block|mine\n198.51.100.0/24|block|mine\n2001:db8:1::/48|block|mine' show block
}

test_why_shows_what_a_narrow_allow_leaves_in_force() {
	printf '%s\n' '[set mail]' 'action = allow' 'ports = 25' \
		'[set ssh]' 'match = unlisted' 'ports = 22' >>bloomgate.conf
	start_daemon
	says '1 added' add --set mail 203.0.113.7
	expect 1 bloomgate why 203.0.113.7
	assert_contains "$out" 'to ports 25 (set mail)'
	assert_contains "$out" 'effect: drop inbound to ports 22, unless listed (set ssh)'
	says '1 added' add --set allow 203.0.113.7
	expect 1 bloomgate why 203.0.113.7
	assert_contains "$out" 'effect: allow inbound and outbound (set allow)'
	assert_lacks "$out" 'effect: drop'
}

test_files_names_and_bloom_sets() {
	start_daemon
	says '2 added' add --file - <<<$'203.0.113.2\n203.0.113.3'
	says '1 removed' remove 203.0.113.2
	expect 0 bloomgate query --json --file - <<<$'203.0.113.2\n203.0.113.3'
	holds 'map([.verdict, .owner]) == [["absent", null], ["listed", "admin"]]'
	run bloomgate add --file - <<<$'create s hash:net\nadd s 192.0.2.0/24\nadd s 192.0.2.9 nomatch'
	expect 1 bloomgate query 192.0.2.9
	says '2 added' add --names -- -Oracle 203.0.113.99
	says '-oracle|listed|users|admin' query --set users -- -ORACLE
	expect 1 bloomgate query 203.0.113.99
	says '1 added' add --set taken Alice
	says 'alice|maybe|taken|' query --set taken ALICE
	expect 1 bloomgate why --set taken bob
	assert_contains "$out" 'is zero'
	expect 2 bloomgate remove --set taken alice
	assert_contains "$err" 'stores no keys'
	expect 0 bloomgate flush --set taken --all
	expect 1 bloomgate query --set taken alice
}

test_what_fail2ban_needs() {
	local ban=(--owner sshd --skip-local --ipv6-prefix 64)

	ip address add 2001:db8:9::1/128 dev lo
	defer ip address del 2001:db8:9::1/128 dev lo
	start_daemon
	says '2 added, 1 skipped' add "${ban[@]}" --for -1 -- 172.17.0.1 2001:db8:5::5 2001:db8:9::2
	says '0 added, 1 refreshed' add "${ban[@]}" --for 7200 --since $((EPOCHSECONDS - 3600)).5 -- 2001:db8:5::6
	says '0 added, 1 skipped' add --for 60 --since 1000 203.0.113.1
	expect 0 bloomgate show --owner sshd --json
	holds 'sort_by(.key) | map(.key) == ["2001:db8:5::/64", "2001:db8:9::2"]
		and .[0].seconds > 3500 and .[0].seconds < 3602 and .[1].seconds == null'
	says '1 removed, 1 unchanged' remove "${ban[@]}" -- 2001:db8:5::5 203.0.113.9
	says '0 lifted' flush --owner nobody
}

test_the_callers_login_is_found() {
	local login='SSH_CONNECTION=203.0.113.5 40000 10.99.0.1 22'

	start_peer
	start_daemon
	# In a parent's environment, as under sudo.
	expect 2 env "$login" sh -c "env -i $BUILD/bloomgate add 203.0.113.0/24; exit \$?"
	assert_contains "$err" 203.0.113.5
	assert_contains "$err" --force
	# In a parent's socket only.
	ln -s /bin/bash sshd
	expect 2 ./sshd -c 'exec 4<>/dev/udp/203.0.113.6/9; bloomgate add 203.0.113.6 4>&-; exit $?'
	assert_contains "$err" --force
	# In a client that attached later.
	ln -s /bin/bash tmux
	cp /bin/sleep 'tmux: client'
	env "$login" './tmux: client' 300 &
	defer kill $!
	wait_for grep -q tmux /proc/$!/comm
	echo 203.0.113.5 >>mine.txt
	expect 2 ./tmux -c 'bloomgate reload; exit $?'
	assert_contains "$err" --force
	# In the systemctl that waits for ExecReload.
	cp /bin/sleep systemctl
	env "$login" ./systemctl 300 &
	defer kill $!
	wait_for grep -q systemctl /proc/$!/comm
	expect 2 env MAINPID=1 bloomgate reload
	assert_contains "$err" 'logged in from 203.0.113.5'
	expect 1 bloomgate query 203.0.113.5 203.0.113.6
	# Not in another user's client.
	env "${login/113.5/113.8}" setpriv --reuid 65534 './tmux: client' 300 &
	defer kill $!
	wait_for grep -q tmux /proc/$!/comm
	expect 0 ./tmux -c 'bloomgate add 203.0.113.8; exit $?'
	# Nor in a setuid one, nor in another program under a client's name.
	env "${login/113.5/113.9}" setpriv --ruid 65534 './tmux: client' 300 &
	defer kill $!
	wait_for grep -q tmux /proc/$!/comm
	expect 0 ./tmux -c 'bloomgate add 203.0.113.9; exit $?'
	ln -s /bin/sleep screen
	env "${login/113.5/113.10}" ./screen 300 &
	defer kill $!
	wait_for grep -q screen /proc/$!/comm
	expect 0 ./tmux -c 'bloomgate add 203.0.113.10; exit $?'
	expect 0 env "$login" bloomgate add --force 203.0.113.5
}

test_lifting_what_lets_the_caller_in_is_refused() {
	export SSH_CONNECTION='198.51.100.7 40000 10.99.0.1 22'

	start_daemon
	says '1 added' add --set allow 198.51.100.7
	expect 2 bloomgate flush --all
	assert_contains "$err" 'logged in from 198.51.100.7, which the set block would then drop; --force'
	expect 2 bloomgate flush --owner admin
	expect 2 bloomgate remove --set allow 198.51.100.7
	says '0 lifted' flush --owner other
	says '0 lifted' flush --all --set block
	says '0 removed, 1 unchanged' remove --set allow 198.51.100.0/24
	says '1 added' add --set allow --owner other 198.51.100.0/24
	says '1 removed' remove --set allow 198.51.100.7
	expect 2 bloomgate flush --owner other
	says '1 lifted' flush --all --force
}

test_reload_and_status_report() {
	start_daemon
	echo 203.0.113.7 >>mine.txt
	expect 0 bloomgate reload --dry-run
	assert_contains "$out" '1 added: 203.0.113.7'
	assert_contains "$out" 'left out local addresses: 10.7.0.0/16'
	expect 0 bloomgate reload --try 1h
	assert_contains "$out" "unless \`bloomgate confirm\`"
	says confirmed confirm
	mkdir -p /boot /lib/modules/9.9-test
	touch /boot/vmlinuz-9.9-test
	defer rm -r /boot/vmlinuz-9.9-test /lib/modules/9.9-test
	expect 0 script -qec 'TERM=xterm bloomgate status' /dev/null
	assert_contains "$out" $'\e[1;32menforcing'
	assert_contains "$out" 'kernel 9.9-test has no bloomgate module'
	echo updates/dkms/bloomgate.ko.xz: >/lib/modules/9.9-test/modules.dep
	rm mine.txt
	expect 2 bloomgate reload
	assert_contains "$err" "list 'mine': "
	expect 2 script -qec 'TERM=xterm NO_COLOR=1 bloomgate status' /dev/null
	assert_contains "$out" failing
	assert_contains "$out" 'set: taken'
	assert_lacks "$out" $'\e'
	assert_lacks "$out" 9.9-test
}

test_drops_are_watched_counted_and_paused() {
	local watcher

	start_peer
	start_daemon
	bloomgate watch --set block --count 2 >drops 2>ready &
	watcher=$!
	wait_for test -s ready
	assert_contains "$(<ready)" watching
	assert_dropped 198.51.100.7 2001:db8:1::7
	wait "$watcher"
	assert_equal "$(cut -d ' ' -f 2- drops)" "drop in bg0 icmp 198.51.100.7 > $HOST4 set block list mine
drop in bg0 icmp 2001:db8:1::7 > $HOST6 set block list mine"
	expect 0 bloomgate status
	assert_contains "$out" 'dropped: 2 packets, 188 B'
	expect 0 bloomgate metrics --json
	holds 'any(.labels.list == "mine" and (.name | test("packets")) and .value == 2)'
	bloomgate metrics | promtool check metrics
	stop_daemon
	says "paused for 10m, or until \`bloomgate resume\`" pause --for 10m
	assert_answered 198.51.100.7
	says enforcing resume
	assert_dropped 198.51.100.7
}

test_each_obstacle_gets_its_sentence() {
	start_daemon
	expect 2 as_nobody 65534 status
	assert_contains "$err" 'run this as root'
	expect 2 as_nobody 65534 watch
	assert_contains "$err" 'needs root'
	chgrp 4242 /dev/bloomgate
	chmod 660 /dev/bloomgate
	expect 0 as_nobody 4242 query 198.51.100.7
	assert_equal "$(cut -f 2 <<<"$out")" listed
	expect 2 as_nobody 4242 pause
	assert_contains "$err" 'needs root'
	stop_daemon
	expect 2 bloomgate query 192.0.2.1
	assert_contains "$err" 'systemctl start bloomgate'
	unload_module
	expect 2 bloomgate status
	assert_contains "$err" 'modprobe bloomgate'
}

run_tests
