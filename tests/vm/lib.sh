# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# tests/lib.sh, and what suites in the VM need besides. Whatever a case starts
# with these functions is undone when the case ends.
#
#    initial namespace                          namespace "peer"
#   +-------------------+                      +--------------------------+
#   | bloomgate     bg0 |----------------------| eth0    lo: any address  |
#   | 10.99.0.1         |   default route -->  | 10.99.0.2                |
#   | fd99::1           |                      | fd99::2                  |
#   +-------------------+                      +--------------------------+

if [[ -z ${IN_VM-} ]]; then
	echo "$0 changes the kernel that it runs on: use 'make suite' or 'make vm'." >&2
	exit 2
fi

# shellcheck source=tests/lib.sh
. "${BASH_SOURCE[0]%/*}/../lib.sh"

HOST4=10.99.0.1 HOST6=fd99::1 PEER4=10.99.0.2 PEER6=fd99::2

# load_module [PARAMETER]...
# shellcheck disable=SC2120 # the parameters are optional
load_module() {
	insmod "$MODULE" "$@"
	defer unload_module
}

unload_module() {
	[[ ! -d /sys/module/bloomgate ]] || rmmod bloomgate
}

# start_daemon [OPTION]...: on ./bloomgate.conf and ./state, with its log in
# ./daemon.log and its process id in $DAEMON. Returns once it has answered.
# shellcheck disable=SC2120 # the options are optional
start_daemon() {
	touch -a bloomgate.conf
	bloomgated --config "$PWD/bloomgate.conf" --state "$PWD/state" "$@" \
		>>daemon.log 2>&1 &
	DAEMON=$!
	defer cat "$PWD/daemon.log"
	defer stop_daemon
	wait_for daemon_answers
}

# A status that reports a failed list is an answer too.
daemon_answers() {
	kill -0 "$DAEMON" || fail "bloomgated ended at its start"
	[[ -S /run/bloomgate/control && $(bloomgate status --json 2>/dev/null) == *'"sets"'* ]]
}

# stop_daemon [SIGNAL]: leaves its exit status in $status.
# shellcheck disable=SC2120 # the signal is optional
stop_daemon() {
	[[ -n ${DAEMON-} ]] || return 0
	status=0
	kill -"${1:-TERM}" "$DAEMON" 2>/dev/null || true
	wait "$DAEMON" || status=$?
	DAEMON=
}

# Neighbours are static, so that no packet waits for discovery.
start_peer() {
	ip -batch - <<-END
		netns add peer
		link add bg0 address 02:00:00:00:00:01 up type veth peer eth0 address 02:00:00:00:00:02 netns peer
	END
	defer ip netns del peer
	defer ip link del bg0
	configure_link eth0 $PEER4 $PEER6 $HOST4 $HOST6 02:00:00:00:00:01 | ip -n peer -batch -
	configure_link bg0 $HOST4 $HOST6 $PEER4 $PEER6 02:00:00:00:00:02 | ip -batch -
}

# configure_link DEVICE OWN4 OWN6 OTHER4 OTHER6 OTHER_MAC
configure_link() {
	printf '%s\n' "link set lo up" "link set $1 up" \
		"address add $2/24 dev $1" "address add $3/64 dev $1 nodad" \
		"neighbour add $4 lladdr $6 dev $1" "neighbour add $5 lladdr $6 dev $1" \
		"route add default via $4" "route add ::/0 via $5"
}

in_peer() {
	nsenter --net=/run/netns/peer "$@"
}

# peer_address ADDRESS...: the peer can then send from and listen on each.
peer_address() {
	printf 'address replace %s dev lo\n' "$@" | sed '/:/s/$/ nodad/' | ip -n peer -batch -
}

# host_for ADDRESS: this host's address of the same family.
host_for() {
	if [[ $1 == *:* ]]; then echo $HOST6; else echo $HOST4; fi
}

# answered ADDRESS: whether a ping from ADDRESS gets a reply. veth delivers
# within the sending call, so the short wait is safe on a slow machine too.
answered() {
	local result=0

	peer_address "$1" || fail "the peer cannot have the address $1"
	in_peer ping -nq -c 1 -W 0.2 -I "$1" "$(host_for "$1")" >/dev/null || result=$?
	((result < 2)) || fail "cannot ping from $1"
	return $result
}

assert_answered() {
	local address

	for address; do
		answered "$address" || fail "$address was dropped"
	done
}

assert_dropped() {
	local address

	for address; do
		! answered "$address" || fail "$address was answered"
	done
}
