#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command line itself, `size`, and what has to agree with --help.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

commands() {
	bloomgate --help | sed -nE '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p'
}

# refused MESSAGE ARGUMENT...: in one line, before any daemon is asked.
refused() {
	expect 2 bloomgate --socket ./none "${@:2}"
	assert_contains "$err" "$1"
	assert_equal "$out$(wc -l <<<"$err")" 1
}

test_version_and_help() {
	expect 0 bloomgate --version
	[[ $out =~ ^bloomgate\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
	assert_equal "$(commands | xargs)" \
		'add remove flush query why status show watch metrics reload confirm update pause resume check merge export size'
	assert_equal "$(bloomgate help add)" "$(bloomgate add -h)"
}

test_the_manual_has_every_command_and_option() {
	local command option manual

	manual=$(sed 's/\\-/-/g' "$ROOT/docs/man/bloomgate.8" | grep -A 1 '^\.T[PQ]')
	for command in $(commands); do
		expect 0 bloomgate "$command" --help
		assert_contains "$out" $'Examples:\n  bloomgate '"$command"
		assert_contains "$out" --json
		for option in "$command" $(grep -oE '^  --[a-z0-9-]+' <<<"$out"); do
			grep -qw -- "$option" <<<"$manual" || fail "not in the manual: $option"
		done
	done
}

test_mistakes_say_what_was_meant() {
	refused 'name a command'
	refused "did you mean 'status'" stauts
	refused 'did you mean --owner' add --onwer=x 192.0.2.1
	refused '--for needs a value' add 192.0.2.1 --for
	refused '--json takes no value' status --json=1
	refused '--set is given twice' query --set a --set b 192.0.2.1
	refused 'status does not take --for' status --for 1h
	refused "why does not expect '192.0.2.2'" why 192.0.2.1 192.0.2.2
	refused 'put -- before' add --names -x
	refused 'nothing to --try' reload --dry-run --try 1m
}

test_bad_keys_and_values_are_refused() {
	refused 'give a key' add
	refused 'an octet is over 255' add 192.0.2.1 192.0.2.256
	refused 'give --names' add oracle
	refused 'takes single ones' query 192.0.2.0/24
	refused 'holds addresses' add --set block --names oracle
	refused 'cannot be empty' add --names ''
	refused 'longer than 256 bytes' add --names "$(printf '%0257d' 1)"
	refused '100 years' add --for 101y 192.0.2.1
	refused 'shortest duration' add --for 0 192.0.2.1
	refused 'since 1970' add --for 1h --since yesterday 192.0.2.1
	refused 'at most 128' add --ipv6-prefix 129 ::2
	refused 'no spaces' add --owner 'a b' 192.0.2.1
	refused 'nowhere.txt' add --file nowhere.txt
}

test_flush_never_guesses_whose_bans() {
	refused 'either --owner OWNER or --all' flush
	refused 'either --owner OWNER or --all' flush --owner a --all
	refused '--owner needs a value' flush --owner ''
}

test_typed_text_cannot_drive_the_terminal() {
	refused '\x1b[2J\x0a' add $'\e[2J\n'
}

test_a_stopped_daemon_is_named() {
	refused 'bloomgated is not running at ./none' status
}

test_lost_output_is_an_error() {
	expect 2 bash -c 'bloomgate --help >/dev/full'
	assert_contains "$err" 'No space left'
}

test_size_shows_its_neighbours() {
	expect 0 bloomgate size --entries 10M --rate 1% --json
	jq -e '.hashes == 7 and .bits == .bytes * 8 and .bits > 95.9e6 and .bits < 100.6e6
		and (.other_rates | map(.bits) | length > 3 and . == sort)
		and (.other_hashes | map(.bits) | min) == .bits' <<<"$out"
	expect 0 bloomgate size --entries 10000000 --rate 0.01
	assert_contains "$out" '10,000,000 entries at 1% take 11.6 MiB'
	assert_equal "$(grep -c '^\* *1% *7 ' <<<"$out")" 2
	refused 'past the limit of 1 GiB' size --entries 5G --rate 1%
	refused 'give both' size --entries 5
}

# Libraries are most of what a query costs.
test_the_program_stays_light() {
	assert_equal "$(readelf -d "$BUILD/bloomgate" | grep NEEDED | grep -cvE 'lib(c|jansson|utf8proc|asan|ubsan)\.so')" 0
}

# completes WORD...: what bash offers for the last one.
completes() {
	COMP_WORDS=(bloomgate "$@") COMP_CWORD=$#
	_bloomgate bloomgate "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

test_bash_completes() {
	# shellcheck source=packaging/completion/bloomgate.bash
	. "$ROOT/packaging/completion/bloomgate.bash"
	assert_equal "$(completes re)" 'remove reload resume'
	assert_equal "$(completes --json reload --d)" --dry-run
	assert_equal "$(completes pause --for 10)" 10m
}

test_zsh_completes() {
	# shellcheck disable=SC2016 # zsh expands these
	expect 0 timeout 60 zsh -fc '
		zmodload zsh/zpty && zpty shell zsh -f
		zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD; bloomgate() { [[ \$2 == --dry-run ]] && echo GOT:\$1:\$2: || command bloomgate \$@ }"
		zpty -w shell $'"'bloomgate rel\\t--dr\\t'"'
		zpty -r shell line "*GOT:r*:*:*" && print -r -- $line' - "$ROOT/packaging/completion"
	assert_contains "$out" GOT:reload:--dry-run:
}

run_tests
