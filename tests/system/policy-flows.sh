#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Where blocklists leak: open connections, NAT and odd packets. And how drops
# are counted and shown.

# shellcheck source=tests/system/policy_lib.sh
. "$(dirname "$0")/policy_lib.sh"

BAN_OTHER=(bloomgate add "${IPV4[other]}" "${IPV6[other]}")

assert_live_flows_are_cut() {
	configure
	defer bloomgate flush --all
	turns cut other host:80 "${BAN_OTHER[@]}"
	write_config '[list bad]' 'from = listed.txt'
	turns cut listed public:80 bloomgate reload
}

test_bans_and_lists_cut_live_flows_without_tracking() {
	assert_live_flows_are_cut
}

test_bans_and_lists_cut_live_flows_with_tracking() {
	start_tracking
	assert_live_flows_are_cut
}

test_a_list_spares_the_flows_that_we_opened_but_a_ban_does_not() {
	start_tracking
	configure
	write_config '[list bad]' 'from = listed.txt'
	turns answered host listed:80 bloomgate reload
	defer bloomgate flush --all
	turns cut host other:80 "${BAN_OTHER[@]}"
	must_be refused tcp host other:80
	ban listed
	must_be unanswered udp host listed:80
}

test_replies_and_their_errors_pass_with_tracking() {
	block
	must_be dropped -c udp host listed:81
	start_tracking
	must_be answered tcp host listed:80
	must_be answered tcp public listed:80
	must_be unreachable -c udp host listed:81
	must_be unreachable -c udp public listed:81
	must_be dropped tcp listed:80 host:80

	block 'replies = drop'
	must_be refused tcp host listed:80
	must_be unanswered udp public listed:80
	must_be dropped -c udp host listed:81

	block 'direction = both'
	must_be refused tcp host listed:80
	must_be dropped udp public listed:80

	block 'direction = out'
	must_be refused tcp host listed:80
	must_be answered tcp listed host:80
}

# The peer turns into a router, listed, that refuses the way to a client of ours.
test_a_listed_routers_errors_about_a_client_pass() {
	start_tracking
	block
	must_be answered udp stranger:5000 host:80
	defer peer_address "${IPV4[stranger]}" "${IPV6[stranger]}"
	in_peer sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1
	defer in_peer sysctl -qw net.ipv4.ip_forward=0 net.ipv6.conf.all.forwarding=0
	reroute add
	defer reroute del
	in_peer ip address del "${IPV4[stranger]}/32" dev lo
	in_peer ip address del "${IPV6[stranger]}/128" dev lo
	must_be unreachable -c udp host:80 stranger:5000
	block 'replies = drop'
	must_be dropped -c udp host:80 stranger:5000
}

# reroute add|del: the peer prohibits "stranger", and says so as "listed".
reroute() {
	ip -n peer -batch - <<-END
		route $1 prohibit ${IPV4[stranger]}
		route $1 prohibit ${IPV6[stranger]}
		route $1 $HOST4 dev eth0 src ${IPV4[listed]}
		route $1 $HOST6 dev eth0 src ${IPV6[listed]}
	END
}

# Whoever speaks first once tracking starts passes for the opener.
test_a_connection_older_than_tracking_is_no_reply() {
	local command=()

	block
	defer flush_firewall
	expect 0 bloomgate pause
	probe_for 4 tcp host listed:80
	probe_for 6 tcp host listed:80
	expect 0 "${command[@]}" sh -c "nft 'table inet own { $TRACK; }' && bloomgate resume >&2"
	assert_equal "$(grep -cxE 'dropped|unanswered' <<<"$out")" 2
}

test_a_port_published_as_docker_does_is_covered() {
	modprobe br_netfilter
	defer rmmod br_netfilter
	firewall "chain publish { type nat hook prerouting priority dstnat;
			tcp dport 8080 dnat ip to ${IPV4[inner]}:80
			tcp dport 8080 dnat ip6 to [${IPV6[inner]}]:80; }
		chain hide { type nat hook postrouting priority srcnat; iifname br0 masquerade; }"
	block
	must_be dropped -t host:8080 tcp listed inner:80
	must_be answered -t host:8080 tcp other inner:80
	must_be answered tcp inner listed:80

	block 'ports = 8080'
	must_be dropped -t host:8080 tcp listed inner:80
	block 'ports = 80'
	must_be answered -t host:8080 tcp listed inner:80
}

# assert_none_slips_past SHAPE...
assert_none_slips_past() {
	local shape

	for shape; do
		must_be dropped -s "$shape" udp listed host:53
		must_be answered -s "$shape" udp listed host:54
	done
	must_be dropped -s of udp listed public:53
	must_be answered -s of udp listed public:54
}

test_odd_packets_do_not_slip_past_ports() {
	ip link add vlan7 link bg0 up type vlan id 7
	defer ip link del vlan7
	configure '[list odd]' 'from = listed.txt' '[set block]' 'ports = 53/udp'
	# Linux refuses this one itself, but a host behind it might not.
	FAMILIES=6 must_be dropped -s fh udp listed public:53
	assert_equal "$(counted odd)" '1 56'
	assert_none_slips_past o f fr p v vofr
	start_tracking
	assert_none_slips_past o f fr p v
}

test_truncated_packets_do_no_harm() {
	local shape

	configure '[list cut]' 'from = listed.txt' '[set block]' 'ports = 53' 'direction = both'
	start_watch
	for shape in t to tof; do
		must_be dropped -s $shape udp listed host:53
	done
	must_be dropped -s to udp listed public:53
	must_be answered udp listed host:54
	must_be dropped udp listed host:53
	# Those that end before their ports were dropped for it.
	wait_for grep -q "udp ${IPV4[listed]} > $HOST4 set block" watched
}

test_counters_equal_the_packets_sent_across_reloads() {
	local lists=('[list first]' 'from = listed.txt' '[list second]' 'from = both.txt')
	local bans='ban_packets.*block' before

	write_list both listed other
	configure "${lists[@]}"
	before=$(counted "$bans")
	ban stranger
	must_be dropped -n 25 udp listed host:80
	must_be dropped -n 7 udp other public:80
	must_be dropped -n 4 udp stranger host:80
	write_list new public
	configure '[list new]' 'from = new.txt' "${lists[@]}"
	must_be dropped -n 5 udp listed host:80
	assert_equal "$(counted first)" "60 $((30 * (92 + 112)))"
	assert_equal "$(counted second)" "14 $((7 * (92 + 112)))"
	assert_equal "$(counted "$bans")" $((before + 8))
}

# Prints how many drops were shown, and how many were shown or skipped.
tally() {
	awk '/ drop / { shown++ } /skipped/ { gsub(/[^0-9]/, ""); skipped += $0 }
		END { print shown + 0, shown + skipped }' watched
}

accounts_for() {
	[[ $(tally) == *" $1" ]]
}

test_watch_shows_drops_and_says_how_many_it_skipped() {
	local shown start

	block 'direction = both'
	ban other --owner jail
	start_watch
	must_be dropped udp listed:1000 host:53
	must_be refused tcp host:2000 other:443
	wait_for accounts_for 4
	assert_equal "$(cut -d ' ' -f 2- watched)" "$(
		cat <<-END
			drop in bg0 udp 203.0.113.7:1000 > 10.99.0.1:53 set block list bad
			drop in bg0 udp [2001:db8:bad::7]:1000 > [fd99::1]:53 set block list bad
			drop out bg0 tcp 10.99.0.1:2000 > 203.0.113.8:443 set block ban jail
			drop out bg0 tcp [fd99::1]:2000 > [2001:db8:bad::8]:443 set block ban jail
		END
	)"

	# Nothing follows this flood, and yet all of it is accounted for.
	start=$SECONDS
	must_be dropped -n 1000 udp listed host:53
	PATIENCE=20 wait_for accounts_for 2004
	read -r shown _ < <(tally)
	((shown <= 100 * (SECONDS - start + 2))) || fail "$shown drops were shown"
}

run_on_router
