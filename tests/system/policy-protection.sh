#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What must keep working, whatever the lists say.

# shellcheck source=tests/system/policy_lib.sh
. "$(dirname "$0")/policy_lib.sh"

node host_link host 169.254.0.1 fe80::1%bg0
node peer_link peer 169.254.0.2 fe80::2%eth0

# block_bogons [LINE]...: LINEs end the list's section.
block_bogons() {
	local published=("$FEEDS"/*/firehol_level1.netset)

	[[ -e ${published[0]} ]] || published=()
	printf '%s\n' 0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
		203.0.113.0/24 224.0.0.0/3 ::/8 2001:db8::/32 8000::/1 >"$ROUTER/bogons.txt"
	configure '[set block]' 'direction = both' '[list bogons]' 'from = bogons.txt' \
		"${published[@]/#/from = }" "$@"
}

# lease SERVER_NAMESPACE DEVICE CLIENT_NAMESPACE DEVICE: got, and then renewed.
lease() {
	local server client

	printf '%s\n' "interface $2" 'start 10.99.0.50' 'end 10.99.0.50' 'max_leases 1' \
		'lease_file /dev/null' >dhcpd.conf
	cat >script <<-'END'
		#!/bin/sh
		[ "$1" != bound ] || ip address add "$ip/24" dev "$interface"
		echo "$1 $ip" >>events
	END
	chmod +x script
	: >events
	nsenter --net="$1" busybox udhcpd -f -a 1 dhcpd.conf &
	server=$!
	defer end_process $server
	nsenter --net="$3" busybox udhcpc -f -T 1 -A 1 -i "$4" -s "$PWD/script" 2>client.log &
	client=$!
	defer end_process $client
	wait_for grep -q 'bound 10.99.0.50' events
	kill -USR1 $client
	wait_for grep -q 'renew 10.99.0.50' events
	kill $server $client
	nsenter --net="$3" ip address del 10.99.0.50/24 dev "$4"
}

# Neighbours are learnt for as long as the case runs.
forget_neighbours() {
	defer ip neighbour replace $PEER6 lladdr 02:00:00:00:00:02 dev bg0
	defer ip -n peer neighbour replace $HOST6 lladdr 02:00:00:00:00:01 dev eth0
	ip neighbour del $PEER6 dev bg0
	ip -n peer neighbour del $HOST6 dev eth0
}

test_a_bogon_list_leaves_the_lan_alone() {
	block_bogons
	assert_contains "$out$err" 'left out local addresses: 0.0.0.0/8, 10.0.0.0/8'
	expect 0 bloomgate status
	assert_contains "$out" 'left out local addresses'
	expect 0 bloomgate check "$ROUTER/bloomgate.conf"
	assert_contains "$out" 'left out local addresses'

	forget_neighbours
	wait_for is answered tcp lan host:80
	must_be answered tcp inner lan:80
	must_be dropped tcp listed host:80
	lease /proc/1/ns/net bg0 /run/netns/peer eth0
}

neighbour_is_found() {
	is refused udp host lan:80
	is dropped udp lan host:80
	[[ $(ip -n peer neighbour show $HOST6) == *lladdr* ]]
}

test_loopback_dhcp_and_discovery_pass_even_if_listed() {
	ip address add fe80::1/64 dev bg0 nodad
	ip -n peer address add fe80::2/64 dev eth0 nodad
	block_bogons 'local = yes'
	must_be dropped tcp lan host:80
	must_be answered tcp loopback loopback:80
	must_be answered tcp host bridge:80

	forget_neighbours
	wait_for neighbour_is_found
	lease /proc/1/ns/net bg0 /run/netns/peer eth0
	lease /run/netns/peer eth0 /proc/1/ns/net bg0
	# Some DHCPv6 servers answer from their global address.
	FAMILIES=6 wait_for is answered -t host,fe80::2%bg0,547 udp host_link:546 peer_link:547
	FAMILIES=6 must_be answered udp host_link:546 lan:547

	# The ports alone open no door.
	must_be dropped udp listed:67 host:68
	must_be dropped udp listed:547 host:546
}

test_protection_follows_this_hosts_addresses() {
	block 'direction = in'
	must_be dropped udp listed host:80
	ip -batch - <<-END
		route add 198.18.0.0/15 via ${IPV4[listed]} dev bg0 onlink
		address add 2001:db8:bad::1/64 dev bg0 nodad
		neighbour add ${IPV6[listed]} lladdr 02:00:00:00:00:02 dev bg0
	END
	wait_for is answered udp listed host:80
	ip -batch - <<-END
		route del 198.18.0.0/15
		address del 2001:db8:bad::1/64 dev bg0
	END
	wait_for is dropped udp listed host:80
}

test_a_list_does_not_cut_off_its_own_download() {
	local feeds=('[set block]' 'direction = both'
		'[list v4]' "from = http://${IPV4[listed]}:8000/feed.txt"
		'[list v6]' "from = http://[${IPV6[listed]}]:8000/feed.txt")

	addresses listed >feed.txt
	nsenter --net=/run/netns/peer busybox httpd -f -p 8000 &
	defer end_process $!
	wait_for in_peer busybox nc 127.0.0.1 8000 -e true
	write_config "${feeds[@]}"
	# It waits only so long for a first download.
	run bloomgate reload
	expect 0 bloomgate update
	must_be refused tcp host listed:80

	addresses listed other >feed.txt
	touch -d '+1 minute' feed.txt
	expect 0 bloomgate update
	must_be dropped tcp other host:80
	must_be refused tcp host listed:80
	must_be dropped tcp listed:80 host:80
}

start_logins() {
	add_account admin
	echo 'admin ALL = NOPASSWD: ALL' >/etc/sudoers
	printf '%s required pam_permit.so\n' auth account session >/etc/pam.d/sudo
	grep -qw vm /etc/hosts || echo '127.0.0.1 vm' >>/etc/hosts
	start_sshd
}

# log_in USER ADDRESS SCRIPT: from ADDRESS. $BG is the command under test.
log_in() {
	ssh_by_key "$1" -b "$2" -o ConnectTimeout=60 "$(host_for "$2")" "BG=$BUILD/bloomgate; $3"
}

test_a_login_cannot_ban_itself_by_accident() {
	configure
	defer bloomgate flush --all
	start_logins
	write_config '[list bad]' 'from = listed.txt'

	expect 0 log_in root "${IPV4[listed]}" "\$BG add 203.0.113.0/24; echo \$?; \$BG reload; echo \$?"
	assert_equal "$out" $'2\n2'
	assert_contains "$err" "${IPV4[listed]}"
	assert_contains "$err" --force

	expect 0 log_in admin "${IPV6[listed]}" "sudo \$BG add ${IPV6[listed]}; echo \$?
		sudo \$BG reload; echo \$?; sudo \$BG add ${IPV6[other]} >&2; echo \$?"
	assert_equal "$out" $'2\n2\n0'
	must_be answered tcp listed host:80
	FAMILIES=6 must_be dropped tcp other host:80
}

# The command ends at once, so that nothing of the login is left to undo it.
try_cuts_the_login() {
	expect 0 log_in root "${IPV4[listed]}" "\$BG reload --force --try ${seconds}s"
	wait_for is dropped tcp other host:80
	# On a slow machine, it may have been over before the login sent anything.
	seconds=$((4 * seconds))
	grep -q "${IPV4[listed]}:[0-9]* > $HOST4:22 set block list bad" watched
}

test_an_unconfirmed_try_lets_the_login_back_in() {
	local seconds=2

	write_list other other
	configure '[list old]' 'from = other.txt'
	start_logins
	start_watch
	write_config '[list bad]' 'from = listed.txt' '[set block]' 'ports = 22'
	try_cuts_the_login || try_cuts_the_login

	write_config '[list bad]' 'from = other.txt' '[set block]' 'ports = 22'
	expect 0 log_in root "${IPV4[listed]}" "\$BG reload --try 1h && \$BG confirm && \$BG status --json"
	[[ $out =~ \"trial_seconds\":\ ?0 ]] || fail "still on trial: $out"
	must_be answered tcp other host:80
}

run_on_router
