#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Runs on the host, for `make test-crashes`: resets a VM in the middle of adds
# and reloads on a real disk image, and checks the next boot on that image.

CUTS=3

# In the VM: boot DIRECTORY ROUND. It checks what was acknowledged so far, and
# then works until its power is cut.
boot() {
	set -e
	modprobe -a virtio_blk ext4
	mount /dev/vda /mnt
	cd /mnt
	insmod "$MODULE"
	if (($2 == 0)); then
		configure '[list a]' 'from = /run/a'
		sync
		addresses 20000 >/run/a
	fi
	start_daemon
	assert_edits_hold "$1/acknowledged"
	(($2 == 0)) || assert_equal "$(list_member a entries)" 20000
	assert_equal "$(bloomgate show | grep -c $'\tblock\ta$')" 20000
	echo checked >&2
	(($2 < CUTS)) || return 0
	while addresses 20000 $((20 + RANDOM % 50)) >/run/a; do
		bloomgate reload >/dev/null
	done &
	edit_bans "2001:db8::$2" | tee /run/edits &
	PATIENCE=600 wait_for grep -qs ':10$' /run/edits
	sleep "0.$((RANDOM % 1000))"
	echo b >/proc/sysrq-trigger
}

test_power_cuts_lose_nothing() {
	local round

	truncate -s 64M disk
	PATH=$PATH:/usr/sbin mkfs.ext4 -q disk
	touch acknowledged
	for ((round = 0; round <= CUTS; round++)); do
		run env DISK="$PWD/disk" TIMEOUT=300 "$ROOT/tests/vm/run" "$SELF" "$PWD" $round
		assert_contains "$err" checked
		((round == CUTS)) || grep -E '^2001:db8::[0-9]+:[0-9]+$' <<<"$out" >>acknowledged
	done
	assert_equal "$status" 0
	echo "$CUTS cuts, $(wc -l <acknowledged) acknowledged edits"
}

SELF=$(realpath "$0")
if [[ ${IN_VM-} ]]; then
	# shellcheck source=tests/system/service_lib.sh
	. "${SELF%/*}/service_lib.sh"
	boot "$@"
else
	# shellcheck source=tests/lib.sh
	. "${SELF%/*}/../lib.sh"
	run_tests
fi
