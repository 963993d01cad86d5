#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Tables and JSON: records with fields.
# shellcheck source=tests/lists/merge_lib.sh
. "$(dirname "$0")/../lists/merge_lib.sh"

test_the_address_may_be_in_any_column() {
	for separator in ',' ';' $'\t' '|' ' ; '; do
		sed "s/, / /; s/,/$separator/g" "$FIXTURES/threats.csv" >list
		merges '192.0.2.1 198.51.100.7 203.0.113.9 2001:db8::9' list
	done
	gives '  12 192.0.2.1\n   3 198.51.100.7' '192.0.2.1 198.51.100.7'
	gives 'Some Company 192.0.2.1\nOther 198.51.100.7\nA B C 10.0.0.1' '10.0.0.1 192.0.2.1 198.51.100.7'
	gives 'a,"192.0.2.1, 198.51.100.7"\nb,10.0.0.1' '10.0.0.1 192.0.2.1 198.51.100.7'
	gives 'host,v4,v6\na,192.0.2.1,2001:db8::1\nb,,2001:db8::5' '192.0.2.1 2001:db8::1 2001:db8::5'
}

test_titles_empty_rows_and_quoted_lines_are_no_entries() {
	gives 'Report, weekly\n,,\nid,ip,note\n1,192.0.2.1,"a\n\n2,203.0.113.9,b"\n,,\nid,ip,note\n3,10.0.0.1,"5"" disk"' \
		'10.0.0.1 192.0.2.1'
	gives 'id,ip,note\n1,192.0.2.1,"open\n2,10.0.0.1,"x"' '10.0.0.1 192.0.2.1'
	gives '192.0.2.1 added by hand\nip,port\n10.0.0.1,22\n10.0.0.3,22' '10.0.0.1 10.0.0.3 192.0.2.1'
	rejects 'id,ip\n1,192.0.2.300\n2,10.0.0.1' 10.0.0.1 '2: an octet is over 255'
	rejects 'id,ip\n1,n/a\n2,10.0.0.1' 10.0.0.1 '2: not an address'
	rejects 'Report\n1,n/a\n2,10.0.0.1' 10.0.0.1 '2: not an address'
	rejects 'id,ip\n1,10.0.0.1\n2,example.org' 10.0.0.1 '3: host names'
}

test_start_and_end_columns() {
	merges '192.0.2.0/24 203.0.113.0/24' "$FIXTURES/blocks.tsv"
	merges '192.0.2.0/24 198.51.100.0/24 2001:db8::/32' "$FIXTURES/countries.csv"
	merges '192.0.2.0/24 198.51.100.0/24' "$FIXTURES/integers.csv"
	gives '"281473902969344","281473902969599","DE"' 192.0.2.0/24
	gives 'last_ip,name,first_ip\n192.0.2.2,a,192.0.2.1' '192.0.2.1 192.0.2.2'
	gives 'Netmask,End,Start\n24,192.0.2.255,192.0.2.0' 192.0.2.0/24
	gives 'ip_from,ip_to\n192.0.2.1,192.0.2.3' '192.0.2.1 192.0.2.2/31'
	gives '10.0.0.1,10.0.0.3,DE\n192.0.2.1,192.0.2.3,FR' '10.0.0.1 10.0.0.2/31 192.0.2.1 192.0.2.2/31'
	gives 'startIp,endIp\n192.0.2.1,192.0.2.3' '192.0.2.1 192.0.2.2/31'
	gives '192.0.2.0 192.0.2.255\n10.0.0.0 10.0.255.255' '10.0.0.0/16 192.0.2.0/24'
	rejects 'start,end\n192.0.2.9,192.0.2.1\n10.0.0.0,10.0.0.3' 10.0.0.0/30 '2: the range is reversed'
	rejects 'start,end\n10.0.0.0,10.0.0.3\n192.0.2.0' 10.0.0.0/30 '3: the row ends too soon'
}

test_a_column_of_lengths_or_netmasks() {
	gives 'network,prefix_length\n192.0.2.0,24' 192.0.2.0/24
	gives 'a,192.0.2.0,255.255.255.0' 192.0.2.0/24
	gives 'ip,hits\n192.0.2.0,24' 192.0.2.0
}

test_two_addresses_in_a_record_need_a_column() {
	local flows='src,dst,port\n192.0.2.1,192.0.2.3,22\n'

	refuses "$flows" 'columns 1 (src) and 2 (dst)'
	gives "$flows" 192.0.2.3 --column DST
	gives "$flows" 192.0.2.1 --column 1
	gives "$flows" '192.0.2.1 192.0.2.3' --column src,dst
	gives "$flows" '192.0.2.1 192.0.2.2/31' --column 1-2
	refuses "$flows" "no column 'ip'" --column ip
	refuses '192.0.2.1,198.51.100.7\n10.0.0.1,10.9.9.9' 'columns 1 and 2'
	refuses '10.0.0.1,10.0.0.9,tcp\n10.0.0.2,10.0.0.9,udp' 'columns 1 and 2'
	refuses 'from,to\n192.0.2.1,198.51.100.7' 'columns 1 (from) and 2 (to)'
	refuses '192.0.2.1 198.51.100.7 tcp\n10.0.0.1 10.9.9.9 udp' 'columns 1 and 2'
	refuses '10.0.0.1 10.0.0.9\n10.0.1.1 10.0.1.7\n10.0.2.2 10.0.2.9' 'columns 1 and 2'
	refuses "ip,note\n$(printf '10.0.0.%d,x\\n' {1..250})192.0.2.1,203.0.113.9" 'line 252 has addresses'
}

test_only_picks_rows() {
	for only in DE de 3=DE country=DE 'country DE IT' 'country: IT, DE'; do
		merges '192.0.2.0/25 198.51.100.0/24 2001:db8::/32' --only "$only" "$FIXTURES/countries.csv"
	done
	merges 198.51.100.0/24 --only 'Korea, Republic of' "$FIXTURES/integers.csv"
	merges 192.0.2.1 --only 'port=443; malware=Loader, second stage' "$FIXTURES/threats.csv"
	gives '# ip,cc\n192.0.2.1,DE\n10.0.0.1,FR' 10.0.0.1 --only cc=FR
	refuses 'ip,cc\n192.0.2.1,DE' 'no record matches' --only cc=XX
	refuses 'ip,cc\n192.0.2.1,DE' "no column 'land'" --only land=DE
	refuses '192.0.2.1' 'has no fields' --only DE
}

test_json_of_any_shape() {
	merges '192.0.2.0/25 198.51.100.0/24 2001:db8::/32' "$FIXTURES/cloud.json"
	merges '192.0.2.0/24 203.0.113.0/25' "$FIXTURES/drop.jsonl"
	gives '["192.0.2.0\\/24", "2001:db8::1"]' '192.0.2.0/24 2001:db8::1'
	gives '{"web": ["192.0.2.1"], "api": ["10.0.0.1"], "note": "see 203.0.113.9 \xe9"}' '10.0.0.1 192.0.2.1'
	gives '{"192.0.2.1": {"by": "203.0.113.9"}, "10.0.0.1": 5}' '10.0.0.1 192.0.2.1'
	gives '[["192.0.2.0", "192.0.2.255", "DE"], ["10.0.0.1", 5]]' '10.0.0.1 192.0.2.0/24'
	gives '[{"end": "192.0.2.3", "start": "192.0.2.1"}]' '192.0.2.1 192.0.2.2/31'
	gives '[{"mask": 24, "ip": "192.0.2.0"}, {"ip": "10.0.0.0", "netmask": "255.0.0.0"}]' '10.0.0.0/8 192.0.2.0/24'
	gives '{"meta": {"at": "12:30:00"}, "data": []}' ''
}

test_only_picks_json_records() {
	local nested='{"values": [
		{"properties": {"prefixes": ["192.0.2.1"], "region": "north"}, "name": "A"},
		{"name": "B", "properties": {"region": "south", "prefixes": ["10.0.0.1"]}}]}'

	merges '192.0.2.0/25 2001:db8::/32' --only service=compute "$FIXTURES/cloud.json"
	merges 192.0.2.0/25 --only 'service=Compute; region=north' "$FIXTURES/cloud.json"
	merges 203.0.113.0/25 --only X2 "$FIXTURES/drop.jsonl"
	gives "$nested" 192.0.2.1 --only name=A
	gives "$nested" 10.0.0.1 --only region=south
	gives '[{"ip": "192.0.2.1", "geo": {"cc": "DE"}}, {"ip": "10.0.0.1", "geo": {"cc": "FR"}}]' 10.0.0.1 --only cc=FR
	gives '[{"ip": "192.0.2.1", "tags": ["a", "b"]}, {"ip": "10.0.0.1", "tags": ["a"]}]' 192.0.2.1 --only tags=b
	gives '{"web": ["192.0.2.1"], "api": ["10.0.0.1"]}' 10.0.0.1 --only api
}

test_two_addresses_in_a_json_record_need_a_column() {
	local nested='[{"src": {"ip": "192.0.2.1"}, "dst": {"ip": "10.0.0.1"}}]'

	refuses '{"src": "192.0.2.1", "dst": "10.0.0.1"}' "'src' and 'dst'"
	gives '{"src": "192.0.2.1", "dst": "10.0.0.1"}' 10.0.0.1 --column dst
	refuses "$nested" "'src.ip' and 'dst.ip'"
	gives "$nested" 192.0.2.1 --column src.ip
	refuses '{"asked_by": "192.0.2.1", "data": [{"ip": "10.0.0.1"}]}' "'asked_by' and 'ip'"
	refuses "$nested" "no field 'cidr'" --column cidr
}

test_bad_json() {
	rejects '[\n"192.0.2.1",\n"192.0.2.300"\n]' 192.0.2.1 '3: an octet is over 255'
	rejects '{"ip": "192.0.2.1"}\n{"ip": "10.0.0.1", "i' 192.0.2.1 '2: not valid JSON'
	rejects '[{"ip": "192.0.2.1"}, {"start": "10.0.0.1", "end": "10.0.0.300"}]' 192.0.2.1 '1: an octet'
	refuses '["192.0.2.1", "10.0.0.1"' 'cut short'
	refuses '[\n"192.0.2.1"\n"10.0.0.1"]' 'line 3'
	refuses '{"message": "Not found"}' 'JSON that holds none'
	refuses "$(printf '[%.0s' {1..100})" 'nests deeper'
}

test_an_empty_first_cell_starts_no_comment() {
	local both='10.0.0.1 192.0.2.1'

	gives 'id;ip;note\n1;10.0.0.1;a\n;192.0.2.1;b\n;3;203.0.113.9;off\n; a remark' "$both"
	gives 'id;ip\n;10.0.0.1\n;192.0.2.1' "$both"
	gives ';ip;note\n;10.0.0.1;a\n;192.0.2.1;"b;c"' "$both"
	gives 'v4;v6\n10.0.0.1;2001:db8::1\n;2001:db8::5' '10.0.0.1 2001:db8::1 2001:db8::5'
	gives 'count;user\n3;root\n;admin' 'admin root' --names
	gives ';10.0.0.1;a\n;192.0.2.1;b' "$both" --column 2
	refuses ';10.0.0.1;a\n;192.0.2.1;b' "every line starts with ';'"
	gives '10.0.0.1;a\n;192.0.2.1' 10.0.0.1
	gives ';10.0.0.1\n;192.0.2.1' ''
	gives ';; my list\n;; is empty' ''
	gives ';;\n;ip;note\n;10.0.0.1;a' 10.0.0.1
	{ echo ';ip' && printf ';10.0.%s\n' {0..127}.{0..255}; } >list
	merges 10.0.0.0/17 list
}

test_a_second_condition_is_not_lost_as_a_comment() {
	printf 'ip,cc,kind\n192.0.2.1,DE,a\n192.0.2.9,DE,b\n' >list
	printf '[list a]\nfrom = list\nonly = cc=DE ; kind=a\n' >conf
	expect 2 bloomgate check conf
	assert_contains "$err" "conf:3: ';' after a blank"
	printf '[list a]\nfrom = list\nonly = cc=DE; kind=a ; a remark\n' >conf
	expect 0 bloomgate check --json conf
	assert_contains "${out// /}" '"entries":1,'
}

test_integers_grouped_with_dots_are_no_addresses() {
	refuses 'from;to\n1.051.100.160;1.051.100.175' 'grouped with dots'
	refuses '2.130.100.224\n2.130.100.225\n3.221.225.984' 'grouped with dots'
	gives '2.130.100.224\n2.130.100.226' '2.130.100.224 2.130.100.226'
	gives '001.051.100.160\n002.130.100.224' '1.51.100.160 2.130.100.224'
}

test_titles_can_rule_a_range_out() {
	refuses 'user,first_login_ip,last_login_ip\nbob,10.0.0.1,192.0.2.1' 'columns 2'
	refuses '[{"firstLoginIp":"10.0.0.1","lastLoginIp":"192.0.2.1"}]' 'in the fields'
	refuses 'src,dst\n10.0.0.0,192.0.2.255' 'columns 1'
	refuses '[{"src":"10.0.0.0","dst":"192.0.2.255"}]' 'in the fields'
}

test_json_friends_and_failures_are_no_list() {
	local both='{"blacklist":["10.0.0.1"],"whitelist":["192.0.2.1"]}'

	refuses "$both" "'blacklist' and 'whitelist'"
	gives "$both" 10.0.0.1 --column blacklist
	refuses '{"success":false,"data":[]}' 'an error message'
	refuses '{"data":[],"status":"error"}' 'an error message'
	gives '[{"ip":"10.0.0.1","status":"failed"}]' 10.0.0.1
}

test_a_bad_json_key_is_reported_wherever_it_stands() {
	rejects '[{"ip":"192.0.2"},{"ip":"10.0.0.1"}]' 10.0.0.1 '1: the address is incomplete'
	rejects '{"10.0.0.1":{},"192.0.2.300":{}}' 10.0.0.1 '1: an octet is over 255'
}

test_a_header_of_names_is_told_from_a_row() {
	gives 'user,password\nroot,toor' root --names
	gives 'Top users, weekly\nusername,pw\nroot,x' root --names
	gives "Top 30 logins\nUser Tries\n$(printf 'root %d\n' {1..30})" root --names
	gives '[{"day":"Monday","username":"root"},{"login":7,"day":"x"}]' '7 root' --names
	gives 'User;Tries\nroot;3' root --names
	gives 'rank,user,n\n1,root,3\n2,123,4' '123 root' --names
	gives 'admin,admin\nlogin,pass\nroot,toor' 'admin login root' --names
	gives 'x,x\ny,y\na,1\nb,2\nc,3\nd,4\ne,5' 'a b c d e x y' --names
}

test_a_record_that_is_marked_as_allowed_is_not_blocked() {
	local rules='ip,action,cc\n192.0.2.1,deny,DE\n10.0.0.1,allow,DE'
	local json='[{"ip":"192.0.2.1","do":"block"},{"ip":"10.0.0.1","do":{"is":"allow"}}]'

	for mark in ,OK ,allow '\tWhitelisted' ' permit' '|pass' ';allow' ' - allow the office'; do
		rejects "192.0.2.1\n10.0.0.1$mark" 192.0.2.1 '2: marked as allowed'
	done
	rejects 'bad 192.0.2.1\nOK 10.0.0.1' 192.0.2.1 '2: marked as allowed'
	rejects 'ip,blocked\n192.0.2.1,yes\n10.0.0.1,no' 192.0.2.1 '3: marked as allowed'
	rejects "$rules" 192.0.2.1 '3: marked as allowed' --only cc=DE
	gives "$rules" 192.0.2.1 --only action=deny
	gives "$rules" 10.0.0.1 --only action=allow
	expect 0 reader-call -a list
	assert_contains "${out//$'\n'/ }" 'entries=1 rejected=1 '
	rejects 'login,action\nroot,deny\nbob,allow' root '3: marked as allowed' --names
	rejects "$json" 192.0.2.1 '1: marked as allowed'
	gives "$json" 192.0.2.1 --only do=block
	rejects '{"192.0.2.1":"spam","10.0.0.1":"ok"}' 192.0.2.1 '1: marked as allowed'
	rejects '[{"ip":"192.0.2.1","isWhitelisted":false},{"ip":"10.0.0.1","isWhitelisted":true}]' \
		192.0.2.1 '1: marked as allowed'
	refuses '[{"ips":["10.0.0.1"],"mode":"whitelist"}]' 'marked as allowed'
	gives '{"status":"ok","data":[{"ip":"192.0.2.1"}]}' 192.0.2.1
	gives '192.0.2.1 # ok' 192.0.2.1
}

test_an_everyday_word_is_no_verdict() {
	local row

	for row in 'IP good bot gone bad' 'IP Trusted Hosting LLC' 'IP allowed relay of spam' \
		'IP; allow again in May' 'IP;good riddance' 'IP,US,OK,Tulsa' 'IP|safe|443|80|FGRSV' \
		'ip,state\nIP,OK' 'ip,spf,dkim\nIP,pass,fail' \
		'src_ip,username,password\nIP,trusted,allow' '[{"ip":"IP","geo":{"region":"OK"}}]' \
		'{"relays":[{"nickname":"trusted","or_addresses":["IP:443"]}]}'; do
		gives "${row/IP/192.0.2.1}" 192.0.2.1
	done
	gives '2026-01-05 192.0.2.1 not allowed to relay\n2026-01-06 10.0.0.1 spam' '10.0.0.1 192.0.2.1'
	gives 'username,password\nroot,accept\nadmin,trusted' 'admin root' --names
	for row in IP,2026-01-05,OK IP,trusted,office; do
		rejects "192.0.2.1,2026-01-05,bad\n${row/IP/10.0.0.1}" 192.0.2.1 '2: marked as allowed'
	done
	rejects 'ip,cc,status\n192.0.2.1,DE,listed\n10.0.0.1,DE,OK' 192.0.2.1 '3: marked as allowed'
	rejects 'gate DROP 192.0.2.1\ngate ACCEPT 10.0.0.1' 192.0.2.1 '2: marked as allowed'
}

test_a_json_label_or_url_is_no_entry() {
	for field in '"comment":"10.0.0.1"' '"name":"10.0.0.1"' '"reportUrl":"http://10.0.0.1/a"'; do
		gives "[{\"ip\":\"192.0.2.1\",$field}]" 192.0.2.1
		rejects "[{\"ip\":\"192.0.2.1\"},{\"ip\":null,$field}]" 192.0.2.1 '1: the only address is in a label'
		refuses "[{\"domain\":\"example.org\",$field}]" 'in a label or URL'
	done
	gives '[{"url":"http://10.0.0.1/a"}]' 10.0.0.1 --column url
	gives '{"self":"http://10.0.0.1/list","version":"1.2.3.4","data":[]}' ''
	gives '[{"proxy":"http://10.0.0.1:80"},"http://192.0.2.1"]' '10.0.0.1 192.0.2.1'
}

run_tests
