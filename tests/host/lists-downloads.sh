#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The reader's downloads, from nginx and from a server that misbehaves.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/lists/servers.sh
. "$ROOT/tests/lists/servers.sh"

SECRET=s3cr3t

setup() {
	mkdir www
	printf '198.51.100.%d\n' {1..200} >www/list
}

# fetch STATUS URL [OPTION...]: into ./body. No answer may repeat a secret.
fetch() {
	expect "$1" reader-call -d "$2" "${@:3}" body
	assert_lacks "$out$err" "$SECRET"
}

field() {
	sed -n "s/^$1=//p" <<<"$out"
}

test_http_and_https_arrive_whole_and_compressed() {
	start_nginx
	for base in "$HTTP" "$HTTPS"; do
		fetch 0 "$base/list?key=$SECRET" -H "Key: $SECRET"
		gzip -dcf body | cmp - www/list
		assert_equal "$(field bytes)" "$(wc -c <body)"
		assert_contains "$out" progress=
	done
	wait_for grep -qE "^https .* 200 key=$SECRET [0-9.]+$" access.log
}

test_an_unchanged_list_is_not_sent_again() {
	local etag date

	start_nginx
	fetch 0 "$HTTP/list"
	etag=$(field etag) date=$(field last_modified)
	fetch 0 "$HTTP/list" -e "$etag"
	assert_equal "$(field unchanged) $(field bytes)" '1 0'
	fetch 0 "$HTTP/list" -m "$date"
	assert_equal "$(field unchanged)" 1

	echo 203.0.113.1 >>www/list
	fetch 0 "$HTTP/list" -e "$etag" -m "$date"
	gzip -dcf body | cmp - www/list
}

test_a_certificate_must_be_trusted() {
	start_nginx
	unset SSL_CERT_FILE
	fetch 2 "$HTTPS/list?$SECRET"
	assert_contains "$out" certificate
}

test_a_certificate_must_name_the_host() {
	CERTIFIED=DNS:lists.invalid start_nginx
	fetch 2 "$HTTPS/list"
	assert_contains "$out" certificate
}

test_a_header_follows_redirects_on_its_own_server_only() {
	start_bad_server
	start_nginx "location /moved { return 301 list; } location /away { return 302 $BAD/back; }"
	respond back 307 "Location: $HTTP/list?returned" </dev/null

	fetch 0 "$HTTP/moved" -H "Key: $SECRET"
	gzip -dcf body | cmp - www/list
	wait_for grep -q "GET /list .* key=$SECRET" access.log

	fetch 0 "${HTTP/\/\///\/user:$SECRET@}/away" -H "Key: $SECRET"
	gzip -dcf body | cmp - www/list
	refute grep -qi 'Key:\|Authorization:' bad/requests
	wait_for grep -q 'returned .* key=- ' access.log

	respond named 302 "Location: ${BAD/127.0.0.1/localhost}/list" </dev/null
	respond list 200 <www/list
	fetch 0 "$BAD/named" -H "Key: $SECRET"
	assert_equal "$(grep -c Key: bad/requests)" 1
}

test_redirects_never_leave_https_or_the_web() {
	start_bad_server
	start_nginx "location /down { return 302 $BAD/list; } location /loop { return 302 /loop; }"
	respond up 301 "Location: $HTTPS/list" <<<'<html>Moved</html>'
	respond file 302 "Location: file://$PWD/www/list" </dev/null

	fetch 2 "$HTTPS/down"
	assert_contains "$out" 'from HTTPS to HTTP'
	[[ ! -e bad/requests ]]
	fetch 0 "$BAD/up"
	gzip -dcf body | cmp - www/list
	fetch 2 "$BAD/file"
	assert_contains "$out" 'not a valid HTTP or HTTPS URL'
	[[ ! -s body ]]
	fetch 2 "file://$PWD/www/list"
	fetch 2 "$HTTP/loop"
	assert_contains "$out" 'more than 10 redirects'
}

test_any_status_but_200_fails() {
	start_bad_server
	for code in 204 206 302 304 403 404 500; do
		respond list "$code" <www/list
		fetch 2 "$BAD/list?$SECRET"
		assert_contains "$out" "HTTP status $code"
		[[ ! -s body ]]
	done
}

test_retry_after_is_reported() {
	start_bad_server
	respond list 429 'Retry-After: 7200' <<<'slow down'
	fetch 2 "$BAD/list"
	assert_equal "$(field status) $(field retry_after)" '429 7200'
	respond list 503 "Retry-After: $(LC_ALL=C date -ud '+1 hour' '+%a, %d %b %Y %T GMT')" </dev/null
	fetch 2 "$BAD/list"
	(($(field retry_after) > 3500 && $(field retry_after) <= 3600))
}

test_a_body_that_is_cut_short_fails() {
	start_bad_server
	respond sized 200 'Content-Length: 99999' <www/list
	printf 'a\r\n192.0.2.1\n\r\n' | respond chunked 200 'Transfer-Encoding: chunked'
	gzip <www/list | head -c -30 | respond encoded 200 'Content-Encoding: gzip'
	printf 'HTTP/1.1 200 OK\r\nServer: cut' >bad/headers
	printf '192.0.2.1\n192.0.2.2' | respond unsized 200
	for name in sized chunked encoded headers unsized; do
		run reader-call -d "$BAD/$name" body
		[[ $status != 0 ]] || run reader-call body
		assert_contains "$name: $out" 'cut short'
	done
}

test_a_stalled_download_times_out() {
	start_bad_server
	respond list 200 <www/list
	touch bad/list.stall
	fetch 2 "$BAD/list" -t 1
	assert_contains "$out" 'timed out'
}

test_size_is_limited_however_it_arrives() {
	start_bad_server
	respond declared 200 'Content-Length: 2000000000' </dev/null
	respond endless 200 </dev/null
	cp www/list bad/endless.endless
	fetch 2 "$BAD/declared"
	assert_contains "$out" 'larger than the limit'
	fetch 2 "$BAD/endless" -s 100000
	assert_contains "$out" 'larger than the limit'
}

test_the_proxy_comes_from_the_environment() {
	start_bad_server
	respond list 200 <www/list
	http_proxy=$BAD fetch 0 http://lists.invalid/list
	gzip -dcf body | cmp - www/list
	grep -q '^GET http://lists.invalid/list' bad/requests
}

test_a_header_cannot_smuggle_another() {
	start_bad_server
	fetch 2 "$BAD/list" -H "Key: $SECRET"$'\r\nHost: other'
	[[ ! -e bad/requests ]]
}

test_the_reader_has_no_rights_and_ends_with_its_caller() {
	local caller reader status_file

	start_bad_server
	touch bad/list.stall
	reader-call -d "$BAD/list?$SECRET" -H "Key: $SECRET" body &
	caller=$!
	wait_for test -s bad/requests
	reader=$(grep -ls "^PPid:.$caller$" /proc/[0-9]*/status | cut -d/ -f3 || :)
	status_file=$(<"/proc/$reader/status")
	assert_equal "$(tr -d '\0' <"/proc/$reader/cmdline")" bloomgate-downloader
	kill "$caller"
	refute grep -qE '^Uid:.*\s0(\s|$)' <<<"$status_file"
	((UID)) || grep -qE '^Groups:\s*$' <<<"$status_file"
	assert_equal "$(grep -cE '^Cap(Inh|Prm|Eff|Amb):\s0+$' <<<"$status_file")" 4
	assert_contains "$status_file" $'NoNewPrivs:\t1'
	PATIENCE=10 wait_for has_ended "$reader"
}

has_ended() {
	! grep -qsE '^State:\s[^Z]' "/proc/$1/status"
}

run_tests
