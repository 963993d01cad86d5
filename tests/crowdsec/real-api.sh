#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The bouncer against Debian's CrowdSec Local API, on the VM's loopback and with
# no part of it that goes online.
# shellcheck source=tests/crowdsec/lib.sh
. "$(dirname "$0")/lib.sh"

PATIENCE=300
DECISIONS=100000

cs() {
	cscli -c "$PWD/api/config.yaml" --error "$@"
}

create_api() {
	mkdir -p api/hub
	echo '{}' >api/hub/.index.json
	: >api/simulation.yaml
	cat >api/profiles.yaml <<-END
		name: any
		filters: ['true']
		decisions: [{type: ban, duration: 4h}]
	END
	cat >api/config.yaml <<-END
		common: {log_media: stdout, log_level: error, log_dir: $PWD/api}
		config_paths: {config_dir: $PWD/api, data_dir: $PWD/api, hub_dir: $PWD/api/hub,
		  index_path: $PWD/api/hub/.index.json, simulation_path: $PWD/api/simulation.yaml}
		db_config: {type: sqlite, db_path: $PWD/api/db, use_wal: true}
		api:
		  client: {credentials_path: $PWD/api/credentials.yaml}
		  server: {listen_uri: '$API', profiles_path: $PWD/api/profiles.yaml}
		prometheus: {enabled: false}
		cscli: {output: raw}
	END
	: >api/credentials.yaml
	cs machines add -a
	cs bouncers add bloomgate -k "$KEY" >/dev/null
}

start_api() {
	crowdsec -c "$PWD/api/config.yaml" -no-cs -no-capi >>api.log 2>&1 &
	CROWDSEC=$!
	wait_for curl -sf -o /dev/null "http://$API/health"
}

stop_api() {
	kill "$CROWDSEC"
	wait "$CROWDSEC" || true
}

# timed WHAT COMMAND...: says how long the command took to succeed.
timed() {
	local started=${EPOCHREALTIME/./}

	wait_for "${@:2}"
	echo "$1 took effect in $(((${EPOCHREALTIME/./} - started) / 1000)) ms, polling each second"
}

setup() {
	load_module
	configure
	create_api
	start_api
	defer stop_api
}

test_decisions_come_and_go() {
	start_peer
	cs decisions add --ip 203.0.113.7 --duration 1h --reason before-the-start
	start_daemon
	wait_for is_banned 203.0.113.7
	assert_dropped 203.0.113.7

	cs decisions add --range 2001:db8::/48 --reason wide
	cs decisions add --scope username --value Mallory
	cs decisions add --ip 203.0.113.8 --type captcha
	cs decisions add --ip 203.0.113.7 --duration 9h --reason crowdsecurity/ssh-bf
	timed add is_explained 203.0.113.7 'cscli: crowdsecurity/ssh-bf'
	expect 0 bloomgate why 203.0.113.7
	assert_contains "$out" 8h
	assert_dropped 2001:db8::1
	is_banned --names mallory
	is_free 203.0.113.8

	cs decisions delete --scenario crowdsecurity/ssh-bf
	cs decisions delete --range 2001:db8::/48
	timed delete is_free 2001:db8::1
	assert_answered 2001:db8::1
	expect 0 bloomgate why 203.0.113.7
	assert_contains "$out" before-the-start
}

test_a_wrong_key_and_an_outage_lift_nothing() {
	cs decisions add --ip 203.0.113.7
	cs decisions add --ip 203.0.113.8 --reason unwanted
	configure 'scenarios_not_containing = unwanted'
	start_daemon
	wait_for is_banned 203.0.113.7
	is_free 203.0.113.8

	echo not-the-key >bouncer.key
	wait_for status_says 'refuses the key'
	cs decisions delete --ip 203.0.113.7
	cs decisions add --ip 203.0.113.9
	stop_api
	configure 'scenarios_not_containing = unwanted'
	stop_daemon
	start_daemon
	wait_for status_says 'CrowdSec: '
	is_banned 203.0.113.7

	start_api
	wait_for is_banned 203.0.113.9
	wait_for is_healthy
	is_free 203.0.113.7
	assert_lacks "$(<daemon.log)" "$KEY"
}

test_a_hundred_thousand_decisions() {
	local sent started live

	awk -v n="$DECISIONS" 'BEGIN {
		print "value"
		for (i = 0; i < n; i++) print "45." int(i / 65536) "." int(i / 256) % 256 "." i % 256
	}' >many.csv
	cs decisions import -i many.csv --duration 4h
	sent=$(curl -sf -o /dev/null -w '%{time_total}' -H "X-Api-Key: $KEY" \
		"http://$API/v1/decisions/stream?startup=true&dedup=false&scopes=ip,range,username")
	started=$EPOCHREALTIME
	start_daemon
	until bans_are "$DECISIONS"; do sleep 1; done
	live=$EPOCHREALTIME
	awk -v sent="$sent" -v a="$started" -v b="$live" \
		'BEGIN { printf "sent in %.1f s, live in %.1f s: %.2f times\n", sent, b - a, (b - a) / sent }'
	is_banned 45.1.134.159
	is_free 45.1.134.160
}

run_tests
