#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The examples of docs/migrating.md and docs/enforcement.md, as they stand there.

# shellcheck source=tests/system/policy_lib.sh
. "$(dirname "$0")/policy_lib.sh"

run_example() {
	example "$@" >example.sh
	expect 0 sh -e <(sed "s|/etc/bloomgate|$ROUTER|" example.sh)
}

load_example() {
	example "$@" >"$ROUTER/bloomgate.conf"
	expect 0 bloomgate reload
}

test_from_ipset() {
	defer ipset destroy
	defer bloomgate flush --all
	ipset restore <<-END
		create scanners hash:net comment
		add scanners 203.0.113.0/24 comment "seen in May"
		add scanners ${IPV4[other]} nomatch
		add scanners ${IPV4[stranger]}
		create scanners6 hash:ip,port family inet6
		add scanners6 ${IPV6[listed]},22
		create friends hash:ip
		add friends ${IPV4[stranger]}
		create recent hash:ip family inet6 timeout 600
		add recent ${IPV6[other]}
	END
	run_example migrating 'ipset save >'
	load_example migrating 'from = old.ipset'
	must_be dropped tcp listed host:80
	must_be answered tcp other host:80
	must_be answered tcp stranger host:80
	expect 0 bloomgate why "${IPV4[listed]}"
	assert_contains "$out" 'seen in May'
	run_example migrating 'ipset save recent'
	FAMILIES=6 must_be dropped tcp other host:80
}

test_from_nft_sets() {
	firewall "set blackhole { type ipv4_addr; elements = { ${IPV4[listed]} }; }
		set blackhole6 { type ipv6_addr; flags interval; elements = { ${IPV6[listed]} }; }
		set friends { type ipv4_addr; elements = { ${IPV4[other]} }; }
		chain rules { ip saddr ${IPV4[other]} accept; }"
	run_example migrating 'nft list'
	load_example migrating 'from = old.nft'
	must_be dropped tcp listed host:80
	must_be answered tcp other host:80
}

test_from_hosts_deny() {
	defer rm /etc/hosts.{allow,deny}
	printf '%s\n' "sshd: 203.0.113. [2001:db8:bad::]/48 EXCEPT ${IPV4[other]} [${IPV6[other]}]" \
		'ALL: PARANOID' >/etc/hosts.deny
	load_example migrating /etc/hosts.deny
	must_be dropped tcp listed host:22
	must_be answered tcp listed host:80
	must_be answered tcp other host:22

	echo "sshd: 198.51.100.0/255.255.255.0, [${IPV6[stranger]}]" >/etc/hosts.allow
	load_example migrating /etc/hosts.allow
	must_be answered tcp stranger host:22
	must_be dropped tcp other host:22
}

test_marks_and_tracking() {
	defer flush_firewall
	write_list tor-exits listed
	load_example enforcement 'set = suspects'
	example enforcement 'table inet suspects' | nft -f -
	must_be unreachable tcp listed host:25
	must_be answered tcp other host:25

	block 'direction = in'
	must_be refused tcp host listed:80
	run_example enforcement 'table inet track'
	must_be answered tcp host listed:80
}

run_on_router
