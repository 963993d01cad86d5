#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

# "manual" and "wide" get their bans from fail2ban-client alone.
configure() {
	touch /var/log/nothing.log
	cat >/etc/fail2ban/jail.local <<-END
		[DEFAULT]
		banaction = bloomgate
		bantime = 1h
		logpath = /var/log/nothing.log
		backend = polling
		[sshd]
		backend = systemd
		maxretry = 2
		bantime.increment = true
		bantime.multipliers = 1 24
		[manual]
		enabled = true
		filter =
		[wide]
		enabled = true
		filter =
		bantime = -1
		banaction = bloomgate[ipv6_prefix=64]
	END
}

start_fail2ban() {
	systemctl start ssh fail2ban
	PATIENCE=240 wait_for fail2ban-client status wide
}

# bans JAIL: a line for each, with its key and the seconds left, or 0.
bans() {
	bloomgate show --json --owner "fail2ban-$1" |
		jq -r '.. | objects | select(.owner) | "\(.key) \(.seconds // 0)"'
}

# is_banned JAIL KEY LEAST MOST
is_banned() {
	bans "$1" | awk -v key="$2" -v least="$3" -v most="$4" \
		'$1 == key && $2 >= least && $2 <= most { found = 1 } END { exit !found }'
}

has_no_bans() {
	[[ -z $(bans "$1") ]]
}

fail_twice() {
	refute log_in "$1" alice wrong
	refute log_in "$1" alice wrong
}

setup() {
	PATIENCE=120
	defer tail -n 15 /var/log/fail2ban.log
}

test_failed_logins_at_sshd_are_banned_and_unbanned_in_time() {
	configure
	start_fail2ban
	fail2ban-client set sshd bantime 60
	log_in 192.0.2.10 alice "$PASSWORD"
	fail_twice 192.0.2.10
	wait_for is_banned sshd 192.0.2.10 1 60
	assert_dropped 192.0.2.10
	assert_answered 192.0.2.11
	wait_for grep -q 'Unban 192.0.2.10' /var/log/fail2ban.log
	wait_for has_no_bans sshd
	log_in 192.0.2.10 alice "$PASSWORD"
}

test_a_second_offence_is_prolonged() {
	fail_twice 192.0.2.10
	wait_for is_banned sshd 192.0.2.10 1200 1440
}

test_an_unban_lifts_only_that_jails_claim() {
	fail2ban-client set manual banip 192.0.2.10
	wait_for is_banned manual 192.0.2.10 3400 3600
	fail2ban-client set sshd unbanip 192.0.2.10
	wait_for has_no_bans sshd
	assert_dropped 192.0.2.10
}

test_a_permanent_ipv6_ban_is_widened() {
	fail2ban-client set wide banip 2001:db8:5::1 192.0.2.20
	wait_for is_banned wide 2001:db8:5::/64 0 0
	wait_for is_banned wide 192.0.2.20 0 0
	assert_dropped 2001:db8:5::ffff
	assert_answered 2001:db8:5:1::1
	fail2ban-client set wide unbanip 2001:db8:5::1
	assert_answered 2001:db8:5::ffff
}

test_a_ban_that_could_not_be_widened_is_lifted() {
	ip address add 2001:db8:7::1/128 dev lo
	defer ip address del 2001:db8:7::1/128 dev lo
	fail2ban-client set wide banip 2001:db8:7::2
	wait_for is_banned wide 2001:db8:7::2 0 0
	fail2ban-client set wide unbanip 2001:db8:7::2
	assert_lacks "$(bans wide)" 2001:db8:7:
}

test_dockers_gateway_is_not_banned() {
	fail2ban-client set manual banip 172.17.0.1 2001:db8:6::1
	wait_for is_banned manual 2001:db8:6::1 1 3600
	assert_answered 172.17.0.1 2001:db8:6::2
}

test_a_stop_flushes_and_a_start_restores_the_time_left() {
	local left

	left=$(bans manual | awk '$1 == "192.0.2.10" { print $2 }')
	systemctl stop fail2ban
	assert_equal "$(bans manual)$(bans wide)" ""
	assert_answered 192.0.2.10
	start_fail2ban
	wait_for is_banned manual 192.0.2.10 3000 "$left"
	wait_for is_banned wide 192.0.2.20 0 0
}

test_unban_all_spares_other_owners() {
	fail2ban-client unban --all
	assert_equal "$(bans manual)$(bans wide)" ""
	assert_bans_kept
	refute grep ERROR /var/log/fail2ban.log
}

test_a_ban_waits_out_a_restart_of_the_daemon() {
	defer systemctl stop fail2ban
	systemctl stop bloomgate
	defer systemctl start bloomgate
	fail2ban-client set manual banip 192.0.2.31 &
	wait_for grep -q 'Invariant check failed' /var/log/fail2ban.log
	systemctl start bloomgate
	wait_for is_banned manual 192.0.2.31 1 3600
}

run_tests
