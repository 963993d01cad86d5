#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: bloom_load.sh BUILD DIRECTORY
#
# In User-Mode Linux: loads the names user1 to user100000000, from the files in
# DIRECTORY, into one bloom set, and asks the kernel about a million of them
# and a million others.
set -euo pipefail
[[ -n ${IN_VM-} ]]
PATH=$1:$PATH lists=$2
cd /run

# maybes FIRST STEP LAST
maybes() {
	seq "$@" | sed 's/^/user/' >sample
	bloomgate query --set taken --file sample | grep -c maybe
}

peak() {
	awk '$1 == "VmHWM:" { printf "%.0f MB", $2 / 1024 }' "/proc/$1/status"
}

touch bloomgate.conf
bloomgated --config bloomgate.conf --state /run/state &
until bloomgate status &>/dev/null; do
	kill -0 $! && sleep 1
done

printf '%s\n' '[set taken]' 'type = name' 'mode = bloom' 'capacity = 100M' \
	'rate = 0.1%' >bloomgate.conf
# A list has at most 1 GiB.
for file in "$lists"/*; do
	printf '%s\n' "[list ${file##*/}]" "from = $file" 'set = taken'
done >>bloomgate.conf
SECONDS=0
bloomgate reload >/dev/null
echo
echo "100 million names loaded in $SECONDS s; the daemon's peak was $(peak $!)."
bloomgate status | grep -A3 'set.* taken'

found=$(maybes 1 100 100000000)
echo "Of a million names that were loaded, $found are found."
echo "Of a million others, $(maybes 100000001 101000000) are false positives."
((found == 1000000))
