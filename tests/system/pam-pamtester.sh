#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module's decisions, through pamtester.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"
# shellcheck source=tests/system/sshd_lib.sh
. "$ROOT/tests/system/sshd_lib.sh"

RHOST=203.0.113.9

# use_options [OPTION]...: a denial or an abstention is told from all else.
use_options() {
	local type

	for type in auth account; do
		echo "$type [ignore=ignore auth_err=die default=1] $BUILD/pam_bloomgate.so file=$PWD/state/denied-names $*"
		echo "$type sufficient pam_permit.so"
		echo "$type required pam_debug.so auth=system_err acct=system_err"
	done >/etc/pam.d/probe
}

setup() {
	printf '%s\n' mallory admin 'José' 'eve@evil.example' >denied.txt
	printf '%s\n' admin 'mallory@partner.example' >staff.txt
	printf '%s\n' oracle alice admin >bait.txt
	echo leaked >leaked.txt
	echo 198.51.100.7 >office.txt
	printf '[list %s]\nfrom = %s.txt\nset = %s\n' denied denied users \
		staff staff staff bait bait bait leaked leaked leaked \
		office office allow >bloomgate.conf
	printf '[set %s]\ntype = name\naction = %s\n' staff allow bait none \
		leaked drop >>bloomgate.conf
	printf '%s\n' 'mode = bloom' 'capacity = 1000' 'rate = 0.01%' >>bloomgate.conf
	add_account alice mallory
	use_options
	# libpam loads this fallback each time, with all of Debian's modules.
	mount --bind /etc/pam.d/probe /etc/pam.d/other
	defer umount /etc/pam.d/other
	load_module
	start_daemon
	start_syslog
}

# try USER OPERATION...
try() {
	LD_PRELOAD=${SANITIZE-} pamtester ${RHOST:+-I "rhost=$RHOST"} probe "$@"
}

assert_denied() {
	local user

	for user; do
		expect 1 try "$user" "${OPERATION:-authenticate}"
		assert_equal "$err" 'pamtester: Authentication failure'
	done
}

assert_passes() {
	local user

	for user; do
		expect 0 try "$user" authenticate acct_mgmt
	done
}

assert_the_lists_hold() {
	assert_denied mallory MALLORY $'JOSE\xcc\x81' leaked
	OPERATION=acct_mgmt assert_denied mallory
	assert_passes alice admin oracle
}

test_kernel_and_file_give_the_same_answers() {
	expect 0 bloomgate add --names --for 1h guest
	stop_daemon
	mv state hidden
	assert_the_lists_hold
	assert_denied guest
	assert_logged "denied: service=probe rhost=$RHOST set=users list=denied user=MALLORY"

	mv hidden state
	unload_module
	assert_the_lists_hold
	assert_denied guest

	# A fresh module has no lists until the daemon starts.
	load_module
	assert_denied mallory leaked
	assert_passes alice

	# A device that cannot tell its ABI is taken for an old module.
	unload_module
	ln -s /dev/null /dev/bloomgate
	assert_denied mallory
	assert_passes alice
	expect 2 bloomgate pause
	assert_contains "$err" 'module is older than this program'
	rm /dev/bloomgate

	# With nothing left to ask, it logs and abstains.
	truncate -s -1 state/denied-names
	assert_passes mallory
	assert_logged 'denied-names: damaged, or from another version; and the bloomgate module is not loaded'
	rm state/denied-names
	assert_passes mallory
	assert_logged 'denied-names: No such file or directory; and'
}

test_changes_name_their_accounts_and_reach_the_file() {
	expect 0 bloomgate add --names guest visitor
	expect 0 bloomgate remove --names visitor
	expect 0 bloomgate add --set leaked newly
	echo alice >denied.txt
	expect 0 bloomgate check bloomgate.conf
	assert_contains "$out$err" alice
	expect 0 bloomgate reload
	assert_contains "$out$err" alice
	stop_daemon KILL
	unload_module
	assert_denied guest newly alice
	assert_passes visitor mallory
}

test_options_and_pause() {
	assert_passes 'CORP\mallory'
	use_options strip_domain bogus ban=soon
	assert_denied 'CORP\Mallory' mallory@corp.example eve@evil.example
	assert_passes eve@corp.example mallory@partner.example
	assert_logged 'ignoring "bogus": the options are'
	assert_logged 'ignoring "ban=soon"'

	RHOST='' assert_denied mallory
	use_options remote
	RHOST='' assert_passes mallory
	assert_denied mallory

	expect 0 bloomgate pause
	assert_passes mallory
}

test_odd_names_and_aliases() {
	assert_passes '' $'\xff\xfe' "$(printf 'a%.0s' {1..20000})"
	RHOST=$'host\nforged' assert_denied $'mal\xe2\x80\x8blory'
	assert_logged 'rhost=host\x0aforged set=users list=denied user=mal\xe2\x80\x8blory'

	# pam_alias.c stands in for a directory that knows an account by two names.
	assert_passes m.allory
	sed -i 's/^passwd:.*/& alias/' /etc/nsswitch.conf
	defer sed -i 's/ alias$//' /etc/nsswitch.conf
	LD_LIBRARY_PATH=$BUILD/tests/system assert_denied m.allory
	assert_logged 'list=denied user=m.allory'
}

test_a_download_denies_no_account_of_a_directory() {
	export LD_LIBRARY_PATH=$BUILD/tests/system
	sed -i 's/^passwd:.*/& alias/' /etc/nsswitch.conf
	defer sed -i 's/ alias$//' /etc/nsswitch.conf
	printf '%s\n' ldap-{ann,kept,banned,late} guess >feed
	echo ldap-kept >>denied.txt
	busybox httpd -f -p 127.0.0.1:8080 &
	defer end_process $!
	sed -i '1i [list feed]\nfrom = http://127.0.0.1:8080/feed\nset = users' bloomgate.conf
	wait_for busybox wget -qO /dev/null http://127.0.0.1:8080/feed
	expect 0 bloomgate reload
	wait_for bloomgate query --names ldap-ann
	expect 0 bloomgate add --names ldap-banned
	assert_passes ldap-ann ldap-late
	assert_denied guess ldap-kept ldap-banned

	sed -i '1a local = yes' bloomgate.conf
	expect 0 bloomgate reload
	assert_denied ldap-ann
	sed -i 2d bloomgate.conf
	expect 0 bloomgate reload
	stop_daemon
	echo ldap-late | "$BUILD"/tests/system/service_device add users names
	assert_denied ldap-late
	unload_module
	assert_passes ldap-ann
	assert_denied guess ldap-kept ldap-banned
}

banned() {
	bloomgate show block | cut -f 1 | sort | xargs
}

test_bait_bans_strangers_only() {
	local host

	use_options bait=bait ban=10m
	start_peer
	ip -batch - <<-END
		address add 192.0.2.1/24 dev bg0
		address add 2001:db8:1::1/64 dev bg0 nodad
		route add 198.18.0.0/24 via 192.0.2.2
		route add 198.18.1.0/24 nexthop via 192.0.2.3 nexthop via 192.0.2.4
		route add 2001:db8:2::/64 dev bg0
	END
	printf '%s\n' '[set ssh]' 'action = allow' 'ports = 22' >>bloomgate.conf
	expect 0 bloomgate reload
	expect 0 bloomgate add --set ssh 198.51.100.8
	stop_daemon
	# An account, one in another case, an allowed name, and no bait at all.
	for name in alice Alice admin stranger; do
		expect 0 try "$name" authenticate
	done
	for host in 192.168.1.5 ::1 ::ffff:10.1.1.1 192.0.2.{1,2,4} 2001:db8:1::5 \
		198.51.100.{7,8} host.example 203.0.113.0/24; do
		RHOST=$host expect 0 try oracle authenticate
	done
	assert_answered "$RHOST"
	for host in 192.0.2.9 ::ffff:203.0.113.10 2001:db8:2::5; do
		RHOST=$host expect 0 try Oracle authenticate
	done
	assert_dropped 203.0.113.10 2001:db8:2::5
	assert_logged 'banned for 10m: service=probe rhost=192.0.2.9 set=bait user=Oracle'
	start_daemon
	assert_equal "$(banned)" '192.0.2.9 2001:db8:2::5 203.0.113.10'

	use_options bait=typo
	assert_denied mallory
	assert_logged 'bait=typo cannot ban: there is no such set'
}

run_tests
