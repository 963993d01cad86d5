#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: bloom_pam.sh DIRECTORY
#
# Times a PAM decision on a million names: in the VM, where the daemon loads
# them, and then on the host, with the file that the VM left in DIRECTORY.
set -euo pipefail
cd "$1"

# race TITLE
race() {
	echo "account required pam_listfile.so item=user sense=deny onerr=fail quiet file=$PWD/names" >listfile
	echo "account [auth_err=bad default=ignore] $BUILD/pam_bloomgate.so file=$PWD/state/denied-names" >bloomgate
	echo 'account required pam_permit.so' | tee -a listfile bloomgate >other
	# A name in the middle of the list, an account, and an unknown name.
	"$BUILD"/tests/bench/bloom_pam "$PWD" "$1" user500000 daemon stranger
}

if [[ -z ${IN_VM-} ]]; then
	race 'file, native'
	exit
fi

share=$PWD
cd /dev/shm
seq 1000000 | sed 's/^/user/' >names
printf '%s\n' '[list names]' 'from = names' 'set = users' >bloomgate.conf
insmod "$MODULE"
bloomgated --config bloomgate.conf --state state 2>daemon.log &
until bloomgate status &>/dev/null; do
	kill -0 $! && sleep 1
done
kill $!
wait $!

echo '| answered by | name | pam_listfile, µs | pam_bloomgate, µs | with loading the stack | 100x |'
echo '|---|---|---|---|---|---|'
# A missed target shows in the table, and must not stop the native run.
race 'kernel, in QEMU' || (($? == 1))
rmmod bloomgate
race 'file, in QEMU' || (($? == 1))
cp -r names state "$share"
