#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_root_is_clean() {
	assert_equal "$(traces)" ""
	sha256sum /etc/pam.d/* >/root/pam.sums
}

test_the_packages_install_and_dkms_builds() {
	install_packages old
	assert_equal "$(dkms status)" "bloomgate/$(version_of old), $(uname -r), x86_64: installed"
	refute grep -i warning /var/lib/dkms/bloomgate/*/"$(uname -r)"/*/log/make.log
	assert_equal "$(unit ActiveState) $(unit UnitFileState)" "active enabled"
}

test_installing_blocks_nothing() {
	expect 0 bloomgate status --json
	assert_equal "$(jq -c '[.sets[] | .entries + .bans]' <<<"$out")" "[0,0,0]"
	assert_equal "$(jq -c '.warnings + .problems' <<<"$out")" "[]"
	sha256sum --quiet -c /root/pam.sums
}

test_a_list_is_added_and_a_packet_dropped() {
	start_peer
	assert_answered "$LISTED"
	# Long enough that loading it at boot would lose a race with the network.
	awk 'BEGIN { for (i = 0; i < 500000; i++)
		printf "2001:db8:1:%x:%x::1\n", i / 65536, i % 65536 }' >/etc/bloomgate/long.txt
	echo "$LISTED" >>/etc/bloomgate/long.txt
	printf '[list long]\nfrom = /etc/bloomgate/long.txt\n' >/etc/bloomgate/conf.d/long.conf
	systemctl reload bloomgate
	assert_dropped "$LISTED"
	assert_answered "$STRANGER"

	bloomgate add --reason "kept for good" "$BANNED"
	bloomgate add --for 30d 203.0.113.30
	assert_dropped "$BANNED" 203.0.113.30
}

test_the_later_boots_get_a_peer_and_users() {
	install "$ROOT/tests/install/early-peer" /usr/local/sbin/
	{
		declare -p HOST4 HOST6 PEER4 PEER6 LISTED BANNED STRANGER
		declare -f configure_link peer_address in_peer host_for
	} >/usr/local/lib/early-peer.sh
	cat >/etc/systemd/system/early-peer.service <<-END
		[Unit]
		DefaultDependencies=no
		Before=systemd-modules-load.service systemd-udevd.service networking.service
		[Service]
		Type=forking
		GuessMainPID=no
		ExecStart=/usr/local/sbin/early-peer
		[Install]
		WantedBy=sysinit.target
	END
	systemctl enable early-peer
	printf 'auto bg0\niface bg0 inet manual\n\tup ip -batch /run/bg0.batch\n' \
		>/etc/network/interfaces.d/bg0
	useradd alice
	useradd mallory
	printf '%s:%s\n' alice "$PASSWORD" mallory "$PASSWORD" | chpasswd -c SHA256
}

run_tests
