# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the suites of the CrowdSec bouncer share.

# shellcheck source=tests/vm/lib.sh
. "${BASH_SOURCE[0]%/*}/../vm/lib.sh"

API=127.0.0.1:8080
KEY=key-of-the-test-bouncer

# configure [LINE]...
configure() {
	printf '%s\r\n' "$KEY" >bouncer.key
	printf '%s\n' '[crowdsec]' "url = http://$API/" 'key_file = bouncer.key' \
		'poll = 1s' "$@" >bloomgate.conf
}

is_banned() {
	bloomgate query "$@" >/dev/null
}

is_free() {
	run bloomgate query "$@"
	((status == 1))
}

# bans_are COUNT, in the set "block".
bans_are() {
	[[ $(bloomgate status --json | jq '.sets[] | select(.name == "block").bans') == "$1" ]]
}

status_says() {
	[[ $(bloomgate status --json) == *"$1"* ]]
}

# is_explained KEY TEXT
is_explained() {
	[[ $(bloomgate why "$1") == *"$2"* ]]
}

is_healthy() {
	bloomgate status >/dev/null
}
