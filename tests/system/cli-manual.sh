#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The examples of the README and the manual as they stand there, on the
# shipped configuration. Only their URLs are changed, to one on loopback.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

setup() {
	cp -r "$ROOT/packaging/etc" /etc/bloomgate
	mkdir /etc/bloomgate/conf.d
	defer rm -r /etc/bloomgate /var/lib/bloomgate
	echo '{"cidr":"192.0.2.0/25"}' >feed
	busybox httpd -f -p 127.0.0.1:8080 &
	defer kill $!
	load_module
	bloomgated 2>daemon.log &
	DAEMON=$!
	defer stop_daemon
	wait_for daemon_answers
}

# configure <TEXT: in place of what was added before.
configure() {
	sed 's|https://.*|http://127.0.0.1:8080/feed|' >/etc/bloomgate/conf.d/example.conf
}

# follow <COMMANDS: leaves what they print in ./printed.
follow() {
	sed 's/sudo //g' >commands
	address=203.0.113.99 sh -ex commands >printed
}

# man_example PAGE
man_example() {
	sed -n '/^\.EX/,/^\.EE/{//!p}' "$ROOT/docs/man/$1" | sed "s/\\\\-/-/g; s/\\\\(aq/'/g"
}

test_first_steps_and_everyday_tasks() {
	example ../README '[list spamhaus]' | configure
	example ../README 'reload --try' | follow
	assert_contains "$(<printed)" 'port scan'
	expect 0 bloomgate query 192.0.2.1
	example install 'sudo tee' | follow
	expect 0 bloomgate query 203.0.113.1
	man_example bloomgate.8 | follow

	echo 198.18.0.1 >caught.txt
	for text in 'show --bans' honeypot 'echo listed' --dry-run; do
		example cli "$text" | follow
	done

	defer rm /etc/bloomgate.nft
	example cli 'bloomgate export' | follow
	example install 'bloomgate export' | follow
	assert_contains "$(nft list table inet bloomgate)" 203.0.113.0/24
	nft delete table inet bloomgate
}

test_each_recipe_loads() {
	local page text

	mkdir -p /etc/bloomgate/conf.d/{lists,countries} /var/lib/prometheus/node-exporter
	echo 198.51.100.1 | tee /etc/bloomgate/conf.d/{office,candidate,lists/a,countries/de-v4}.txt
	echo 2001:db8::/32 >/etc/bloomgate/conf.d/countries/de-v6.txt
	echo oracle | tee /etc/bloomgate/{staff,bait,conf.d/users}.txt
	while read -r page text; do
		example "$page" "$text" | configure
		expect 0 bloomgate reload --force
	done <<-END
		config [list office]
		config [list abuseipdb]
		config [set trial]
		config [set ssh]
		config [set block]
		config [list service-accounts]
		config [set taken]
		config [daemon]
		pam [set staff]
		pam [set bait]
	END
	man_example bloomgate.conf.5 | configure
	expect 0 bloomgate reload --force
	expect 0 bloomgate status
}

run_tests
