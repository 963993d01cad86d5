#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# `bloomgate check`: the config's files, the reader and the plan together.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# list NAME FILTER: applies jq's FILTER to that list in $out.
list() {
	jq -rc --arg name "$1" ".sets[].lists[] | select(.name == \$name) | $2" <<<"$out"
}

test_each_list_is_measured() {
	printf '%s\n' 198.51.100.0/24 203.0.113.0/25 203.0.113.1 2001:db8::/120 1.2.3.256 >a.txt
	printf '%s\n' 203.0.113.0/24 >b.txt
	printf '%s\n' '[list a]' 'from = a.txt' '[list b]' 'from = b.txt' >c.conf
	expect 0 bloomgate check --json c.conf
	assert_equal "$(list a '[.format, .entries, .rejected, .covered.ipv4, .unique.ipv4, .unique.ipv6]')" '["plain",4,1,384,256,256]'
	assert_equal "$(list b '[.covered.ipv4, .unique.ipv4]')" '[256,128]'
	expect 0 bloomgate check c.conf
	assert_contains "$(tr -s ' ' <<<"$out")" ' a plain 4 1 384 66.7% 256 100%'
	assert_contains "$out" 'a.txt:5: an octet is over 255'
	assert_contains "$out" 'would load: 4 entries'
}

test_protections_are_reported() {
	printf '%s\n' 192.168.1.0/24 198.51.100.1 >a.txt
	printf '%s\n' ROOT no-such-account >names.txt
	printf '%s\n' '[list a]' 'from = a.txt' '[list own]' 'from = a.txt' 'local = yes' \
		'[list names]' 'from = names.txt' 'set = users' >c.conf
	expect 0 bloomgate check --json c.conf
	assert_contains "$(list a '.notes[]')" 'left out local addresses: 192.168.1.0/24'
	assert_equal "$(list a .covered.ipv4) $(list own '[.covered.ipv4, .notes]')" '1 [257,[]]'
	assert_equal "$(list names '.notes[]')" 'denies local accounts: root'
}

test_conf_d_is_read_in_order_with_its_own_paths() {
	mkdir -p etc/conf.d/lists/folder.txt
	echo 198.51.100.1 >etc/conf.d/lists/1.txt
	echo 198.51.100.3 >etc/conf.d/lists/2.txt
	echo '[set late]' >etc/main.conf
	printf '%s\n' '[list b]' 'from = lists/*.txt' 'set = late' >etc/conf.d/20.conf
	printf '%s\n' '[list a]' 'from = lists/*.none' 'set = late' >etc/conf.d/10.conf
	echo junk | tee etc/conf.d/10.conf.dpkg-old >etc/conf.d/.hidden.conf
	expect 0 bloomgate check --json etc/main.conf
	assert_equal "$(jq -c '.sets[3].lists | map([.name, .entries])' <<<"$out")" '[["a",0],["b",2]]'
	printf '\n[list c]\nform = x\n' >etc/conf.d/30.conf
	expect 2 bloomgate check etc/main.conf
	assert_equal "$err" "bloomgate: $PWD/etc/conf.d/30.conf:3: unknown key 'form' in [list]; did you mean 'from'?"
}

test_a_failed_list_does_not_hide_the_others() {
	echo 198.51.100.1 >a.txt
	printf '%s\n' '[list gone]' 'from = gone.txt' '[list unmounted]' 'from = disk/*.txt' '[list a]' 'from = a.txt' >c.conf
	expect 2 bloomgate check --json c.conf
	assert_contains "$err" "list 'gone': $PWD/gone.txt"
	assert_contains "$err" "list 'unmounted': $PWD/disk/*.txt: No such file"
	assert_equal "$(list a .entries)" 1
}

test_an_allowing_list_must_be_flawless() {
	printf '%s\n' 198.51.100.{1..9} 198.51.100.300 >a.txt
	printf '%s\n' '[list a]' 'from = a.txt' 'set = allow' >c.conf
	expect 2 bloomgate check c.conf
	assert_contains "$err" 'would fail the whole reload'
}

test_a_bloom_set_is_held_to_its_rules() {
	printf '%s\n' 198.51.100.{1..3} >a.txt
	printf '%s\n' '[list a]' 'from = a.txt' 'set = s' '[set s]' 'mode = bloom' 'capacity = 2' 'rate = 1%' >c.conf
	expect 0 bloomgate check c.conf
	assert_contains "$out" 'passes its capacity of 2'
	echo 198.51.100.0/24 >a.txt
	expect 2 bloomgate check c.conf
	assert_contains "$err" 'takes single addresses'
}

test_a_url_is_neither_fetched_nor_shown() {
	printf '%s\n' '[list a]' 'from = http://127.0.0.1:1/?key=SECRET' >c.conf
	expect 0 bloomgate check c.conf
	assert_contains "$out" '--download'
	assert_lacks "$out$err" SECRET
}

test_a_download_is_checked_on_request() {
	local busybox server port=$((20000 + $$ % 10000))

	printf '%s\n' root no-such-account >names.txt
	busybox=$("$ROOT/tests/vm/kernel" busybox)/bin/busybox
	"$busybox" httpd -f -p "127.0.0.1:$port" -h . &
	server=$!
	defer kill "$server"
	wait_for bash -c "ss -Hltnp | grep -q pid=$server,"
	printf '%s\n' '[list a]' "from = http://127.0.0.1:$port/names.txt" 'set = users' \
		'[list gone]' "from = http://127.0.0.1:$port/gone?key=SECRET" >c.conf
	expect 2 env no_proxy=127.0.0.1 bloomgate check --download --json c.conf
	assert_contains "$(list a '.notes[]')" 'left out local accounts: root'
	assert_equal "$(list a .covered.names)" 1
	assert_contains "$err" 404
	assert_lacks "$out$err" SECRET
}

test_what_is_no_config_is_named() {
	expect 2 bloomgate check gone.conf
	assert_contains "$err" 'gone.conf: No such file'
	expect 2 bloomgate check .
	assert_contains "$err" 'Is a directory'
	echo '[list a]' | iconv -t UTF-16 >c.conf
	expect 2 bloomgate check c.conf
	assert_contains "$err" 'save it as UTF-8'
	head -c 5M < <(yes '# and so on') >c.conf
	expect 2 bloomgate check c.conf
	assert_contains "$err" 'limit of 4 MiB'
}

test_the_examples_in_the_manual_are_valid() {
	local example

	awk '/^```ini/ { file = "example" NR ".conf"; next } /^```/ { file = "" } file { print >file }' "$ROOT/docs/config.md"
	mkdir lists countries
	touch {office,candidate,users,countries/de-v4,countries/de-v6}.txt
	for example in example*.conf; do
		expect 0 bloomgate check "$example"
	done
}

test_a_file_that_cannot_be_read_is_explained() {
	local user=(env)

	mkfifo pipe
	expect 2 bloomgate check pipe
	assert_contains "$err" 'a pipe, not a file'

	((UID)) || user=(setpriv --bounding-set '-dac_override,-dac_read_search')
	printf '[list a]\nfrom = secret\n' >conf
	install -m 0 conf secret
	for config in conf secret; do
		expect 2 "${user[@]}" bloomgate check "$config"
		assert_contains "$out$err" 'secret: Permission denied; make it, and the directories above it, readable by the user'
	done
}

run_tests
