#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Plain lists of addresses, lists of names, and what is neither.
# shellcheck source=tests/lists/merge_lib.sh
. "$(dirname "$0")/../lists/merge_lib.sh"

test_a_list_kept_by_hand() {
	merges '192.0.2.1 192.0.2.16/28 198.51.100.8/30 198.51.100.64/26 203.0.113.0/24 2001:db8::/48' \
		"$FIXTURES/plain.txt"
	expect 0 bloomgate merge --json "$FIXTURES/drop.jsonl"
	assert_equal "${out//$'\n'/}" '["192.0.2.0/24","203.0.113.0/25"]'
}

test_each_spelling_of_a_prefix() {
	for key in 192.0.2.0/24 192.0.2.77/24 192.000.002.000/24 '192.0.2.0 /24' \
		192.0.2.0/255.255.255.0 '192.0.2.9 255.255.255.0' '192.0.2.*' \
		192.0.2.0{-,' - ',' -','- ',–,' – ','– ',' to ',' \x96 '}192.0.2.255 \
		::ffff:192.0.2.0/120 ::FFFF:c000:200-::ffff:192.000.002.255 '"192.0.2.0/24",'; do
		gives "$key" 192.0.2.0/24
		gives "10.0.0.1\n$key a label\n10.0.0.1" '10.0.0.1 192.0.2.0/24'
	done
	gives '224.0.0.0 240.0.0.0' 224.0.0.0/4
	gives '010.008.009.010' 10.8.9.10
	gives '0.0.0.0/0\n::/0' '0.0.0.0/0 ::/0'
}

test_the_whole_mapped_block_is_not_all_of_ipv4() {
	gives ::ffff:0:0/96 ::ffff:0.0.0.0/96
}

test_ports_urls_and_zones_are_left_off() {
	for key in 192.0.2.1:8080 socks5://192.0.2.1:1080 http://me:pw@192.0.2.1:80/a/24 \
		192.0.2.1:80:me:pw me:pw@192.0.2.1:80 '192.0.2.1:80 DE-N -'; do
		gives "$key" 192.0.2.1
	done
	for key in '[2001:db8::1]:443' 'http://[2001:DB8::1]:80/' 2001:db8::1%eth0 \
		2001:0db8:0000:0000:0000:0000:0000:0001 '[2001:db8::1]' 2001:db8::0.0.0.1; do
		gives "$key" 2001:db8::1
	done
}

test_several_keys_on_a_line() {
	gives '192.0.2.1 198.51.100.7' '192.0.2.1 198.51.100.7'
	gives '192.0.2.1,198.51.100.7, 2001:db8::1\n10.0.0.1' '10.0.0.1 192.0.2.1 198.51.100.7 2001:db8::1'
	gives '10.0.0.0 255.0.0.0 192.0.2.4 - 192.0.2.7\t198.51.100.7' '10.0.0.0/8 192.0.2.4/30 198.51.100.7'
	rejects '192.0.2.1 192.0.2.300 192.0.2.5' '192.0.2.1 192.0.2.5' '1: an octet is over 255'
	printf '10.%s,' {0..1}.{0..255}.{0..255} >list
	merges 10.0.0.0/15 list
}

test_an_address_in_a_comment_or_a_label_is_no_entry() {
	for remark in {' #','#',' ; ',';',' //','//'}203.0.113.9 ' # a, 203.0.113.9, b' \
		' seen with 203.0.113.9' ' - see 203.0.113.9' ' http://203.0.113.9/x' ' 31.12.2026' ' \xe9\xff'; do
		gives "#203.0.113.9\n;203.0.113.9\n//203.0.113.9\n192.0.2.1$remark\n10.0.0.1\n" '10.0.0.1 192.0.2.1'
	done
	gives '192.0.2.1 # 203.0.113.9\n10.0.0.1 ; 203.0.113.8' '10.0.0.1 192.0.2.1'
}

test_a_bad_line_is_rejected_whole() {
	local line cause

	while IFS='|' read -r line cause; do
		rejects "10.0.0.1\n$line\n# the end, far enough away for the quick path\n10.0.0.3" \
			'10.0.0.1 10.0.0.3' "2: $cause"
	done <<-'END'
		192.0.2.9-192.0.2.1|the range is reversed
		192.0.2.9 - 192.0.2.1 label|the range is reversed
		192.0.2.0/255.0.255.0|the netmask is not contiguous
		192.0.2.0 255.0.255.0|the netmask is not contiguous
		192.0.2.0 0.0.0.255|the netmask is not contiguous
		192.0.2.256|an octet is over 255
		192.0.2.1/33|the prefix length is over 32
		2001:db8::/129|the prefix length is over 128
		45.|the address is incomplete
		192.0.2|the address is incomplete
		192.0.2.|the address is incomplete
		192.0.2.0/2|the prefix length is too short
		2001:db8::/4|the prefix length is too short
		192.0.2.0/|not a prefix length
		192.0.2.0 255.25|not a prefix length
		192.0.2.1 -|not an address
		192.0.2.1 - 192|the address is incomplete
		192.0.2.1-192.0.|the address is incomplete
		192.0.2.1-2001:db8::1|the range mixes
		192.0.2.1.5|not an address
		192.0.2.1x|not an address
		192.0.2.1:99999|not an address
		192.0.2.0001|not an address
		192.*.2.1|not an address
		*.*.*.*|not an address
		2001:db8:1|not a valid IPv6 address
		192.0.2.1\0|not an address
		192.0.2.0 192.0.2.255|two keys or a range?
		192.0.2.1.example.org|host names are never resolved
	END
}

test_ten_rejects_are_shown_escaped_and_the_rest_counted() {
	printf '10.0.0.%d\n\e[2Jbad\n' {1..12} >list
	expect 0 bloomgate merge list
	assert_equal "$(grep -cF '\x1b[2Jbad' <<<"$err")" 10
	assert_contains "$err" '12 lines rejected'
}

test_a_header_is_no_bad_line() {
	gives 'Blocked this week\n\nIP address\n192.0.2.1' 192.0.2.1
	gives 'IP Count\n192.0.2.1 7' 192.0.2.1
	gives '"first_seen","dst_ip"\n' ''
	gives 'Start\tEnd\tAS name\n' ''
	gives '# nothing today\n\n' ''
	gives '' ''
}

test_what_is_not_a_list_is_named() {
	refuses '<!DOCTYPE html>\n<html><body><pre>\n192.0.2.1\n192.0.2.2\n192.0.2.3\n' HTML
	refuses '\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\n192.0.2.1\n' binary
	refuses '127.0.0.1 localhost\n0.0.0.0 ads.example.org\n0.0.0.0 t.example.net' 'hosts file'
	refuses 'example.org\nhttp://example.net/x\n192.0.2.1' 'domain names'
	refuses 'AS64500 ; one\nAS64501 ; two' 'AS numbers'
	refuses '64500\n64501' 'AS numbers'
	refuses '*filter\n-A INPUT -s 192.0.2.1 -j ACCEPT\n-A INPUT -s 192.0.2.2 -j DROP' iptables
	refuses 'Your address 192.0.2.1 has been blocked' 'mostly bad lines'
	refuses 'Invalid IP' 'mostly bad lines'
	refuses '{"error": "too many requests", "ip": "192.0.2.1"}' 'error message'
	head -c 4096 /dev/zero >list
	expect 2 bloomgate merge list
	assert_contains "$err" binary
}

test_names_are_normalised() {
	merges '1234 c# john smith jürgen root' --names "$FIXTURES/names.txt"
	merges '1234 admin root' --names "$FIXTURES/names.json"
	gives 'ROOT\nroot # again\nＲｏｏｔ\n192.0.2.1\nusername' '192.0.2.1 root username' --names
	rejects "root\n$(printf 'x%.0s' {1..257})" root '2: the name is longer' --names
	rejects 'root\nj\xfcrgen' root '2: the name is not UTF-8' --names
	refuses '<html>\nroot' HTML --names
}

test_names_in_tables_and_records() {
	merges '1234 admin root' --names "$FIXTURES/names.csv"
	merges '1234 root' --names --only country=DE "$FIXTURES/names.csv"
	merges 'de fr' --names --column country "$FIXTURES/names.csv"
	gives '    120 root\n      7 John Smith\n      1 1234' '1234 john smith root' --names
	gives 'country,login\nDE,root' root --names
	gives 'login,country\n1001,DE\n1002,FR' '1001 1002' --names
	gives 'user,500\nadmin,3' 'admin user' --names
	gives 'root,toor\nadmin,1234' 'admin root' --names
	gives 'Benutzer;Zahl\na;5\nb;4\nc;3\nd;2\n"e""f";1' 'a b c d e"f' --names
	gives '{"v": "1", "users": [{"n": 5, "login": "Root", "tags": ["x"], "city": "Y"}]}' root --names
	gives '{"by": "x", "login": "Root"}\n{"by": "x", "login": "pi"}' 'pi root' --names --column login
	refuses 'root,admin,pi' 'several names, or a row' --names
}

test_no_spelling_of_an_extent_is_taken_for_a_label() {
	for joint in '\xe2\x80\x90' '\xe2\x80\x91' '\xe2\x80\x92' '\x97'; do
		gives "192.0.2.0 $joint 192.0.2.255\n10.0.0.1" '10.0.0.1 192.0.2.0/24'
	done
	gives '192.0.2.0 mask 255.255.255.0\n10.0.0.1 mask' '10.0.0.1 192.0.2.0/24'
	gives 'http://10.0.0.1?to=a@192.0.2.1' 10.0.0.1
}

test_more_files_that_only_hold_addresses() {
	refuses 'Too many requests\nYour IP: 192.0.2.1' 'not a list'
	refuses '127.0.0.1 localhost\n::1 localhost\n255.255.255.255 broadcasthost\n0.0.0.0 example.org' 'hosts file'
	refuses 'access-list 1 permit 192.0.2.1\naccess-list 1 deny 10.0.0.1' 'access list'
}

test_two_keys_with_a_sign_between_them_are_rejected() {
	for joint in ' -> ' ' ->' ' => ' ' → ' ' <-> ' ' > ' ' ... ' ' : ' ' & ' ' through '; do
		rejects "10.0.0.1\n192.0.2.1${joint}192.0.2.9 x\n10.0.0.3" '10.0.0.1 10.0.0.3' '2: two keys or a range?'
	done
	rejects '10.0.0.1\n192.0.2.0/25 - 192.0.2.128/25' 10.0.0.1 '2: two keys or a range?'
	rejects '10.0.0.1\n10.0.0.3 2001:db8::1 -> ::2' '10.0.0.1 10.0.0.3' '2: two keys or a range?'
	rejects 'a,10.0.0.1\nb,192.0.2.1 -> 192.0.2.9' 10.0.0.1 '2: two keys or a range?'
	refuses '192.0.2.1:80 -> 192.0.2.9:22' 'a range'
	gives '192.0.2.1 -> a scanner' 192.0.2.1
	gives '192.0.2.0/24 (192.0.2.0 - 192.0.2.255)' 192.0.2.0/24
}

test_a_log_is_no_list() {
	local line

	while read -r line; do
		refuses "$line\n${line/192.0.2.1/10.0.0.1}" 'looks like a log'
		refuses "$line" 'looks like a log' --names
	done <<-'END'
		Jan  5 10:00:00 gate sshd[7]: Accepted publickey for bob from 192.0.2.1 port 5
		2026-01-05T10:00:00.123456+01:00 gate sshd[7]: Connection closed by 192.0.2.1
		2026-01-05 10:00:00,123 fail2ban.actions [7]: NOTICE [sshd] Unban 192.0.2.1
		[2026-01-05 10:00] login from 192.0.2.1
		192.0.2.1 - - [05/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5
		1767607200.123 5 192.0.2.1 TCP_MISS/200 9 GET http://example.org/
	END
	gives '10:00:00 jail Ban 192.0.2.1\n10:00:01 jail Unban 10.0.0.1' 192.0.2.1 --only Ban
	gives '192.0.2.1 - - [05/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1"' 192.0.2.1 --column 1
	gives '2026-01-05 10:00:00 192.0.2.1 port scan\n2026-01-05 10:00:01 10.0.0.1 spam' '10.0.0.1 192.0.2.1'
	gives '2026-01-05 10:00:00 UTC,Some Big Company,192.0.2.1' 192.0.2.1
	gives '192.0.2.1 10:00:00 port scan' 192.0.2.1
	gives '192.0.2.1 2026-01-05 10:00 GET /wp-login.php' 192.0.2.1
	gives 'IP,Categories,Comment\n192.0.2.1,21,"at 10:00:00 GET /a"\n10.0.0.1,21,"at 10:00:00 GET /b"' '10.0.0.1 192.0.2.1'
	gives '1,192.0.2.1,added 10:00 by the night shift' 192.0.2.1
	gives 'root,added 10:00 by the night shift\nbob,added 10:01 by the day shift' 'bob root' --names
}

test_an_error_message_is_no_name() {
	for body in 'Not Found' '404: Not Found' '403 Forbidden' Unauthorized 'error code: 1020' \
		'Too Many Requests\r\nTry again in 60 seconds.\r\n' 'Sorry, invalid key.' \
		'You have to wait an hour between downloads'; do
		refuses "$body" 'an error message' --names
	done
	refuses '[{"message": "Slow down"}]' 'JSON that holds none' --names
	gives '"forbidden"' forbidden --names
	gives maintenance maintenance --names
	gives 'error\nguest user' 'error guest user' --names
	gives 'error\nroot' 'error root' --names
	gives 'John Smith\nJane Doe # not here' 'jane doe john smith' --names
	gives 'Failed logins\nusername,count\nroot,3' root --names
}

run_tests
