#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

test_the_daemon_has_its_own_user_and_one_capability() {
	assert_equal "$(ps -o user:20= -p "$(unit MainPID)")" bloomgate
	assert_equal "$(awk '/^Cap(Eff|Prm|Bnd)/ { print $2 }' "/proc/$(unit MainPID)/status" | uniq)" \
		0000000000001000
}

test_systemd_rates_the_unit_2_5_or_better() {
	systemd-analyze security --threshold=25 bloomgate | tail -n 1
	assert_equal "$(systemd-analyze verify bloomgate.service 2>&1)" ""
}

test_the_hand_edited_files_work() {
	defer bloomgate reload
	defer sed -i '/^10\.1\./d' /etc/bloomgate/{block,allow}
	echo 10.1.0.0/16 >>/etc/bloomgate/block
	echo 10.1.2.3 >>/etc/bloomgate/allow
	bloomgate check
	bloomgate reload --try 60s
	bloomgate confirm
	assert_contains "$(bloomgate why 10.1.2.4)" /etc/bloomgate/block:
	assert_dropped 10.1.2.4
	assert_answered 10.1.2.3
}

test_the_sandbox_allows_downloads_lists_anywhere_and_metrics() {
	local metrics=/var/lib/prometheus/node-exporter

	echo 192.0.2.1 | gzip >served.gz
	echo 192.0.2.2 >in-tmp.txt
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key \
		-subj /CN=localhost -out /usr/local/share/ca-certificates/test.crt
	cat /usr/local/share/ca-certificates/test.crt >>/etc/ssl/certs/ca-certificates.crt
	openssl s_server -quiet -WWW -accept 127.0.0.1:8443 -key key \
		-cert /usr/local/share/ca-certificates/test.crt &
	defer kill $!
	install -d -o bloomgate "$metrics"
	defer rm -r "$metrics"
	defer bloomgate reload
	defer rm /etc/bloomgate/conf.d/sandbox.conf
	install -o bloomgate -m 400 /dev/stdin /etc/bloomgate/conf.d/sandbox.conf <<-END
		[list served]
		from = https://localhost:8443/served.gz
		[list in-tmp]
		from = $PWD/in-tmp.txt
		[daemon]
		metrics_file = $metrics/bloomgate.prom
		log_drops = yes
	END
	systemctl restart bloomgate
	bloomgate update
	assert_dropped 192.0.2.1 192.0.2.2
	wait_for setpriv --reuid=alice grep -q ^bloomgate_ "$metrics/bloomgate.prom"
	wait_for is_logged "$LISTED"
}

test_a_file_that_only_root_can_read_is_explained() {
	local file

	defer bloomgate reload
	for file in /etc/bloomgate/{block,bloomgate.conf}; do
		chmod 600 "$file"
		run bloomgate reload
		chmod 644 "$file"
		assert_equal "$status" 2
		assert_contains "$err" "$file: Permission denied; make it, and the directories above it, readable by the user bloomgate"
	done
}

is_logged() {
	[[ $(journalctl -b -u bloomgate) == *"$1"* ]]
}

as_member() {
	setpriv --reuid=alice --regid=alice --groups=bloomgate "$@"
}

test_the_group_has_the_device_and_nothing_else() {
	assert_equal "$(stat -c '%U:%G %a' /dev/bloomgate)" "root:bloomgate 660"
	expect 2 as_member bloomgate status
	assert_equal "$(as_member find /var/lib/bloomgate/* -readable)" ""
}

test_a_program_builds_against_the_library() {
	# shellcheck disable=SC2046 # a list of words
	gcc -o signup /usr/share/doc/bloomgate/docs/examples/signup.c \
		$(pkgconf --cflags --libs libbloomgate)
	assert_contains "$(ldd signup)" "libbloomgate.so.1 => /"
}

test_manual_help_and_completion_are_there() {
	local program

	man -w 8 bloomgate bloomgated pam_bloomgate
	man -w 5 bloomgate.conf
	man -w 4 bloomgate
	for program in bloomgate bloomgated; do
		assert_contains "$($program --version)" "$(version_of old)"
		assert_contains "$($program --help)" Example
	done
	test -s /usr/share/bash-completion/completions/bloomgate
	test -s /usr/share/zsh/vendor-completions/_bloomgate
}

test_status_warns_of_a_kernel_without_the_module() {
	mkdir -p /lib/modules/{5.10.0,6.99.0}/kernel
	touch /boot/vmlinuz-{5.10.0,6.99.0} /lib/modules/6.99.0/modules.dep
	defer rm -r /boot/vmlinuz-{5.10.0,6.99.0} /lib/modules/{5.10.0,6.99.0}
	run bloomgate status
	assert_contains "$out$err" '5.10.0 is too old'
	assert_equal "$(grep -c 'dkms autoinstall -k 6.99.0' <<<"$out$err")" 1
}

run_tests
