# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's sshd and PAM stack in the VM, with accounts and a system log. Source
# tests/vm/lib.sh first. Whatever a case starts here is undone when it ends.

PASSWORD=correct-horse
# In MD5, as an emulated CPU is slow.
# shellcheck disable=SC2016 # not an expansion
PASSWORD_HASH='$1$bloomgat$064AH2s7Llh4cR1en8lOP.'
SSH_KEYS=/run/test-ssh
SSH_OPTIONS=(-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null
	-o LogLevel=ERROR -o KexAlgorithms=ecdh-sha2-nistp256 -o NumberOfPasswordPrompts=1)

# add_account NAME...: each logs in with $PASSWORD, or with the key below.
add_account() {
	local name uid

	for name; do
		uid=$((20000 + $(wc -l </etc/passwd)))
		grep -q "^$name:" /etc/passwd && continue
		echo "$name:x:$uid:65534::/:/bin/sh" >>/etc/passwd
		echo "$name:$PASSWORD_HASH:19000:0:99999:7:::" >>/etc/shadow
	done
}

# start_syslog: what any program logs then goes to ./syslog.
start_syslog() {
	busybox syslogd -n -O "$PWD/syslog" &
	defer end_process $!
	wait_for test -S /dev/log
}

# assert_logged TEXT
assert_logged() {
	PATIENCE=10 wait_for grep -qF -- "$1" syslog
}

end_process() {
	kill "$1" && wait "$1"
}

make_ssh_keys() {
	mkdir -p $SSH_KEYS /run/sshd
	ssh-keygen -qt ecdsa -N '' -f $SSH_KEYS/key
	printf '#!/bin/sh\necho %s\n' $PASSWORD >$SSH_KEYS/askpass
	chmod +x $SSH_KEYS/askpass
	add_account sshd
	# The message of the day and a systemd session only cost time.
	sed -i '/pam_motd\|pam_mail\|common-session/d' /etc/pam.d/sshd
}

# start_sshd [OPTION]...: on port 22 of every address; logs to syslog.
# shellcheck disable=SC2120 # the options are optional
start_sshd() {
	[[ -d $SSH_KEYS ]] || make_ssh_keys
	rm -f $SSH_KEYS/pid
	LD_PRELOAD=${SANITIZE-} ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
		/usr/sbin/sshd -D -f /dev/null -h $SSH_KEYS/key "$@" -o UsePAM=yes \
		-o PidFile=$SSH_KEYS/pid -o AuthorizedKeysFile=$SSH_KEYS/key.pub \
		-o StrictModes=no &
	defer end_process $!
	wait_for test -s $SSH_KEYS/pid
}

# ssh_by_key USER [OPTION]... HOST [COMMAND]: from the peer.
ssh_by_key() {
	in_peer ssh "${SSH_OPTIONS[@]}" -o PreferredAuthentications=publickey \
		-i $SSH_KEYS/key -l "$@"
}

# ssh_by_password USER [OPTION]... HOST [COMMAND]: from the peer.
ssh_by_password() {
	in_peer env SSH_ASKPASS=$SSH_KEYS/askpass SSH_ASKPASS_REQUIRE=force \
		ssh "${SSH_OPTIONS[@]}" -o PreferredAuthentications=password -l "$@"
}
