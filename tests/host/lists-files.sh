#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How files are saved, packed, searched and limited.
# shellcheck source=tests/lists/merge_lib.sh
. "$(dirname "$0")/../lists/merge_lib.sh"

# each_fixture COMMAND...: a filter that must not change what a fixture lists.
each_fixture() {
	local fixture options

	for fixture in "$FIXTURES"/*; do
		options=(--json)
		[[ $fixture != */names.* ]] || options=(--names)
		bloomgate merge "${options[@]}" "$fixture" >expected
		"$@" <"$fixture" | bloomgate merge "${options[@]}" - 2>&1 |
			diff expected - || fail "$* changed $fixture"
	done
}

capped() {
	(ulimit -v $((512 << 10)) && exec timeout 120 "$@")
}

need_real_memory() {
	[[ -z ${SANITIZE-} ]] || skip 'the sanitizers need more memory'
}

test_line_ends_marks_and_encodings() {
	each_fixture sed 's/$/\r/'
	each_fixture tr '\n' '\r'
	each_fixture sed '1s/^/\xef\xbb\xbf/'
	each_fixture head -c -1
	each_fixture sed G
	each_fixture iconv -f UTF-8 -t UTF-16
}

test_a_heading_of_any_length() {
	printf '# a comment, number %d\n' {1..20000} >heading
	each_fixture cat heading -
}

test_compression() {
	for tool in gzip bzip2 xz zstd; do
		$tool <"$FIXTURES/drop.jsonl" >list
		merges '192.0.2.0/24 203.0.113.0/25' list
		printf '10.0.%d.1\n' {0..255} | $tool | head -c -9 >list
		expect 2 bloomgate merge list
		assert_contains "$tool: $err" 'cut short'
	done
}

test_archives() {
	echo 'Terms of use' >README.txt
	echo 192.0.2.1 >a
	printf 'deny 10.0.0.1;\ndeny bad;\n' >b
	zip -q list.zip README.txt a b
	tar czf list.tgz README.txt a b
	for archive in list.zip list.tgz; do
		expect 0 bloomgate merge "$archive"
		assert_equal "$out" $'10.0.0.1\n192.0.2.1'
		assert_contains "$err" "$archive (b):2: "
	done
	head -c 150 list.zip >short.zip
	expect 2 bloomgate merge short.zip
}

test_a_file_that_cannot_be_read_fails_all() {
	for path in missing .; do
		expect 2 bloomgate merge "$FIXTURES/plain.txt" "$path"
		assert_equal "$out" ''
		assert_contains "$err" "$path: "
	done
}

test_a_file_that_only_its_owner_may_read() {
	install -m 600 "$FIXTURES/drop.jsonl" list
	expect 0 reader-call list
	assert_contains "$out" entries=2
}

test_a_file_that_changes_while_it_is_read_fails() {
	printf '10.0.%s\n' {0..99}.{0..255} >list
	expect 2 reader-call -u -g list list
	assert_contains "$out" 'list: changed while it was being read'
	assert_contains "$out" v4_ranges=0
}

test_a_search_gives_file_line_and_comment() {
	expect 0 reader-call -f 192.0.2.1 "$FIXTURES"/{plain.txt,threats.csv,cloud.json,level1.p2p,sets.nft,blocks.tsv}
	assert_equal "$(grep ^hit <<<"$out")" "$(
		cat <<-'END'
			hit=0:2 192.0.2.1 ()
			hit=1:2 192.0.2.1 (2026-01-05 10:00:00,192.0.2.1,443,"Loader, second stage")
			hit=2:5 192.0.2.0/25 (service=Compute region=north)
			hit=3:1 192.0.2.0/25 (Example #1; at http://example.org)
			hit=4:6 192.0.2.0/25 (a, 203.0.113.9 })
			hit=5:3 192.0.2.0/24 (24 900 Example One)
		END
	)"
	expect 0 reader-call -f 192.0.2.20 "$FIXTURES/plain.txt"
	assert_contains "$out" 'hit=0:3 192.0.2.16/28 (a scanner)'
	expect 0 reader-call -f 192.0.2.200 "$FIXTURES/nginx.conf"
	assert_contains "$out" 'exception=0:2 192.0.2.128/25'
	expect 0 reader-call -n -f root "$FIXTURES/names.txt"
	assert_contains "$out" 'hit=0:2 root'
}

test_random_lists_merge_as_iprange_does() {
	awk -v seed="${SEED:-1}" 'function octet(n) { return int(rand() * n) }
	BEGIN {
		srand(seed)
		for (i = 0; i < 200000; i++) {
			net = octet(256) "." octet(256) "." octet(4) * 85 "."
			kind = octet(20)
			if (kind == 0) print net "0/" 18 + octet(15)
			else if (kind == 1) print net octet(99) " - " net 99 + octet(157)
			else print net octet(256)
		}
		print "77.0.0.9 - 80.3.0.0"
	}' >list
	iprange list >expected
	bloomgate merge list | cmp - expected
	sed 's/$/ label/' list | bloomgate merge - | cmp - expected
}

test_unsorted_keys_stream_in_constant_memory() {
	need_real_memory
	seq -f user%.0f 4000000 | command time -o peak -f %M reader-call -n -u - >report
	grep -qx streamed=4000000 report
	(($(<peak) < 30000))
}

test_a_bomb_is_refused() {
	need_real_memory
	{ yes 2001:db8::1 || :; } | head -c 60M | zstd -q >part
	for _ in {1..18}; do cat part; done >bomb
	expect 2 capped bloomgate merge bomb
	assert_contains "$err" 'limit of 1 GiB'
	truncate -s 1025M large
	expect 2 capped bloomgate merge large
}

test_an_endless_line_is_refused() {
	need_real_memory
	expect 2 capped bloomgate merge <(tr '\0' 1 </dev/zero)
	assert_contains "$err" 'line is longer than the limit'
	expect 2 capped bloomgate merge <(printf '["' && tr '\0' 1 </dev/zero)
	assert_contains "$err" 'value is longer than the limit'
	expect 2 capped bloomgate merge <(yes nonsense)
	assert_contains "$err" 'mostly bad lines'
}

# spoil OFFSET: adds one to the byte of ./list that far from its end.
spoil() {
	{
		head -c "-$1" list
		tail -c "$1" list | head -c 1 | tr '\0-\377' '\1-\377\0'
		tail -c $(($1 - 1)) list
	} >spoiled
}

test_a_bad_gzip_checksum_is_refused() {
	printf '10.0.%s\n' {0..63}.{0..255} >plain
	gzip <plain >once
	gzip <once >twice
	tar -b 2048 -czf archive plain
	{ cat once && echo && cat once; } >joined
	for packed in once twice archive joined; do
		cp "$packed" list
		merges 10.0.0.0/18 list
		spoil 8
		expect 2 bloomgate merge spoiled
		assert_contains "$err" 'incorrect data check'
		expect 2 bloomgate merge <(cat spoiled)
	done
	cp once list
	spoil 8
	expect 2 bloomgate merge <(gzip <spoiled)
}

test_a_piped_bomb_names_the_limit() {
	need_real_memory
	{ yes 'deny 2001:db8::1;' || :; } | head -n 3500000 >rules
	for tool in zstd gzip; do
		$tool <rules >part
		expect 2 capped bloomgate merge <(for _ in {1..18}; do cat part; done)
		assert_contains "$err" 'limit of 1 GiB'
	done
	merges 2001:db8::1 <(cat part)
}

test_endless_short_lines_name_their_limit() {
	need_real_memory
	expect 2 capped bloomgate merge --names <(yes a)
	assert_contains "$err" 'limit of 25 million names'
	expect 2 capped bloomgate merge <(yes 'deny 10.0.0.1;')
	assert_contains "$err" 'limit of 25 million rules'
}

test_no_break_spaces_are_spaces() {
	for space in '\xc2\xa0' '\xe2\x80\xaf' '\xe2\x80\x87' '\xa0'; do
		each_fixture env LC_ALL=C sed "s/\([!-~]\) /\1$space/g"
		gives "192.0.2.0 $space-$space${space}192.0.2.255$space\n" 192.0.2.0/24
	done
	gives 'voil\xc3\xa0\nj\xc2\xa0d' 'j d voilà' --names
}

run_tests
