# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A router under test. A suite's cases share one module, daemon and network:
# each begins with `configure`, and the suite ends with run_on_router.
#
#    "peer"                     "host"                       "inner"
#   +-----------------+        +-------------------+        +------------+
#   | lan        eth0 |--------| bg0     br0 - bg1 |--------| eth0       |
#   | listed          |        | host    bridge    |        | inner      |
#   | other, stranger |        | bloomgate         |        | public     |
#   +-----------------+        +-------------------+        +------------+

# shellcheck source=tests/vm/lib.sh
. "${BASH_SOURCE[0]%/*}/../vm/lib.sh"
# shellcheck source=tests/system/sshd_lib.sh
. "$ROOT/tests/system/sshd_lib.sh"

PATH=$BUILD/tests/system:$PATH

# Each node has a namespace, and an address of either family.
declare -A NAMESPACE=() IPV4=() IPV6=()
node() {
	NAMESPACE[$1]=$2 IPV4[$1]=$3 IPV6[$1]=$4
}
node host host $HOST4 $HOST6
node loopback host 127.0.0.1 ::1
node bridge host 172.17.0.1 fd17::1
node lan peer $PEER4 $PEER6
node listed peer 203.0.113.7 2001:db8:bad::7
node other peer 203.0.113.8 2001:db8:bad::8
node stranger peer 198.51.100.9 2001:db8:900d::9
node inner inner 172.17.0.2 fd17::2
node public inner 192.0.2.2 2001:db8:1::2

# addresses NODE...: one a line.
addresses() {
	local name

	for name; do
		printf '%s\n' "${IPV4[$name]}" "${IPV6[$name]}"
	done
}

# end_of FAMILY NODE[:PORT]: sets $end to what probe takes.
end_of() {
	local -n address=IPV$1
	local name=${2%:*} port=0

	[[ $2 != *:* ]] || port=${2#*:}
	end=${NAMESPACE[$name]},${address[$name]},$port
}

# probe_for FAMILY [OPTION]... PROTOCOL CLIENT SERVER: adds to ${command[@]}.
probe_for() {
	local word end

	command+=(probe)
	for word in "${@:2}"; do
		end=$word
		[[ ! -v NAMESPACE[${word%:*}] ]] || end_of "$1" "$word"
		command+=("$end")
	done
}

setup() {
	coproc PROBE { exec probe; }
}

# is OUTCOME [OPTION]... PROTOCOL CLIENT[:PORT] SERVER:PORT
# Whether that is so for each of $FAMILIES. policy_probe.c has the details.
is() {
	local family command

	for family in ${FAMILIES:-4 6}; do
		command=()
		probe_for "$family" "${@:2}"
		echo "${command[*]:1}" >&"${PROBE[1]}"
		read -r -u "${PROBE[0]}" outcome || fail "${command[*]} failed"
		outcome+=" over IPv$family"
		[[ $outcome == "$1 "* ]] || return 1
	done
}

must_be() {
	is "$@" || fail "line ${BASH_LINENO[0]}: ${*:2}: $outcome, not $1"
}

# turns answered|cut CLIENT SERVER:PORT COMMAND...: what COMMAND makes of a TCP
# connection and a UDP flow of each family, all four live while it runs.
turns() {
	local family protocol command=()

	for family in 4 6; do
		for protocol in tcp udp; do
			probe_for $family $protocol "$2" "$3"
		done
	done
	expect 0 "${command[@]}" sh -c '"$@" >&2' - "${@:4}"
	# Which way a cut connection falls silent first depends on its timing.
	out=${out//dropped/cut} out=${out//unanswered/cut}
	assert_equal "${out//$'\n'/ }" "$1 $1 $1 $1"
}

# write_list NAME NODE...: NAME.txt, beside the configuration.
write_list() {
	addresses "${@:2}" >"$ROUTER/$1.txt"
}

write_config() {
	printf '%s\n' "$@" >"$ROUTER/bloomgate.conf"
}

# configure LINE...: the whole configuration, loaded.
configure() {
	write_config "$@"
	expect 0 bloomgate reload
}

# block [LINE]...: one list, "bad", holds the node "listed"; LINEs are policy.
block() {
	configure '[list bad]' 'from = listed.txt' '[set block]' "$@"
}

# ban NODE [OPTION]...
ban() {
	defer bloomgate flush --all
	expect 0 bloomgate add "${@:2}" "${IPV4[$1]}" "${IPV6[$1]}"
}

# counted PATTERN: the counters whose name and labels match, packets first.
counted() {
	bloomgate metrics | awk -v pattern="$1" \
		'$1 ~ /_total/ && $1 ~ pattern { all = all " " $2 } END { print substr(all, 2) }'
}

# firewall RULES: the host's own, as the contents of an nftables table.
firewall() {
	defer flush_firewall
	nft -f - <<<"table inet own { $1
	}"
}

# Rules are freed, and so tracking ends, a moment after nft returns.
flush_firewall() {
	nft flush ruleset
	wait_for nothing_tracks
}

nothing_tracks() {
	! grep -qs '^[1-9]' /sys/module/nft_{ct,nat,masq}/refcnt
}

TRACK='chain track { type filter hook input priority 0; ct state new counter; }'

start_tracking() {
	firewall "$TRACK"
}

# Its output goes to ./watched.
start_watch() {
	bloomgate watch >watched 2>watch.log &
	defer end_process $!
	wait_for test -s watch.log
}

start_inner() {
	ip -batch - <<-END
		netns add inner
		link add br0 address 02:00:00:00:01:01 type bridge
		link add bg1 master br0 up type veth peer eth0 address 02:00:00:00:01:02 netns inner
		$(configure_link br0 172.17.0.1 fd17::1 172.17.0.2 fd17::2 02:00:00:00:01:02 | grep -v ^route)
		route add ${IPV4[public]} via 172.17.0.2
		route add ${IPV6[public]} via fd17::2
	END
	defer ip netns del inner
	defer ip link del bg1
	defer ip link del br0
	ip -n inner -batch - <<-END
		$(configure_link eth0 172.17.0.2 fd17::2 172.17.0.1 fd17::1 02:00:00:00:01:01)
		address add ${IPV4[public]} dev lo
		address add ${IPV6[public]} dev lo nodad
	END
	set_forwarding 1
	defer set_forwarding 0
}

set_forwarding() {
	echo "$1" >/proc/sys/net/ipv4/ip_forward
	echo "$1" >/proc/sys/net/ipv6/conf/all/forwarding
}

start_router() {
	load_module
	start_peer
	start_inner
	# shellcheck disable=SC2046 # a list of words
	peer_address $(addresses listed other stranger)
	write_list listed listed
	start_daemon
	# A bridge takes a moment to notice its port.
	(setup && wait_for is answered udp stranger public:7)
}

run_on_router() {
	deferred=
	ROUTER=$(mktemp -d)
	chmod 755 "$ROUTER"
	defer rm -r "$ROUTER"
	trap 'code=$?; eval "$deferred" >/dev/null; exit $code' EXIT
	cd "$ROUTER" && start_router && cd "$ROOT" && (run_tests)
}
