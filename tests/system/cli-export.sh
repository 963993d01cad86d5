#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An exported ruleset, in nftables, gives packets the module's verdicts.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

write_config() {
	printf '%s\n' 198.51.100.0/24 2001:db8:1::/48 >block.txt
	printf '%s\n' 198.51.100.1 >allow.txt
	printf '%s\n' 192.0.2.0/25 ::1 >home.txt
	printf '%s\n' 203.0.113.200 >other.txt
	printf '%s\n' 203.0.113.201 >out.txt
	cat >bloomgate.conf <<-END
		[list block]
		from = block.txt
		[list allow]
		from = allow.txt
		set = allow
		[set 22.ssh-home]
		match = unlisted
		ports = 22/tcp 2200-2299
		interfaces = bg* eth7
		[list home]
		from = home.txt
		set = 22.ssh-home
		[set elsewhere]
		interfaces = eth7
		[list elsewhere]
		from = other.txt
		set = elsewhere
		[set mark]
		action = mark 7
		[list mark]
		from = other.txt
		set = mark
		[set out]
		direction = out
		[list out]
		from = out.txt
		set = out
	END
}

export_to() {
	bloomgate export --config bloomgate.conf --state state >"$1"
}

# reaches ADDRESS PORT [SECONDS]: nothing listens, so a refusal is an arrival.
reaches() {
	ip -n peer route replace "$HOST4" dev eth0 src "$1"
	[[ $(in_peer timeout "${3:-30}" bash -c ": </dev/tcp/$HOST4/$2" 2>&1) == *refused* ]]
}

test_nftables_enforces_the_same() {
	write_config
	load_module
	start_daemon
	bloomgate add --for 100y 203.0.113.0/28 203.0.113.5
	bloomgate add --owner other 203.0.113.5 2001:db8:2::5
	stop_daemon
	unload_module
	start_peer
	export_to rules.nft
	refute grep -w ct rules.nft
	assert_equal "$(grep 203.0.113.5 rules.nft | xargs)" 203.0.113.5,
	nft -f rules.nft
	defer nft flush ruleset
	assert_dropped 198.51.100.2 2001:db8:1::2 203.0.113.9 2001:db8:2::5 203.0.113.201
	assert_answered 198.51.100.1 2001:db8:2::6 203.0.113.200
	assert_contains "$(nft list chain inet bloomgate in_mark)" 'packets 1 bytes 84 meta mark set 0x00000007'
	peer_address 192.0.2.1 192.0.2.129
	reaches 192.0.2.1 22
	reaches "$PEER4" 22
	reaches 192.0.2.129 80
	refute reaches 192.0.2.129 22 2
	assert_lacks "$(nft list chain inet bloomgate in_22.ssh-home)" 'packets 0 '

	refute ping -qc 1 -W 0.2 198.51.100.2
	modprobe nf_conntrack
	export_to rules.nft
	nft -f rules.nft
	ping -qc 1 -W 5 198.51.100.2
	assert_dropped 198.51.100.2
}

run_tests
