# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Commands and options are read from --help, so they cannot fall behind.

# _bloomgate_names PROGRAM INDENT: of sets (6) or lists (10), if we may ask.
_bloomgate_names() {
	"$1" status --json 2>/dev/null | sed -nE "s/^ {$2}\"name\": \"([[:alnum:]._-]+)\",?$/\1/p"
}

# _bloomgate_words PROGRAM COMMAND CURRENT PREVIOUS: fails where a file is due.
_bloomgate_words() {
	case $4 in
	--file | --config | --socket | --state) return 1 ;;
	--set) echo block allow users && _bloomgate_names "$1" 6 ;;
	--for | --try) echo 60s 10m 1h 1d 30d ;;
	*) case $2:$3 in
		*:-*) "$1" ${2:+"$2"} --help 2>/dev/null | grep -oE '^  --[a-z0-9-]+' ;;
		:* | help:*) "$1" --help | sed -nE '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p' ;;
		show:*) _bloomgate_words "$1" "$2" "$3" --set ;;
		update:*) _bloomgate_names "$1" 10 ;;
		check:* | merge:*) return 1 ;;
		esac ;;
	esac
	return 0
}

_bloomgate() {
	local command='' words i

	for ((i = COMP_CWORD - 1; i > 0; i--)); do
		[[ ${COMP_WORDS[i]} == -* || ${COMP_WORDS[i - 1]} == --socket ]] || command=${COMP_WORDS[i]}
	done
	COMPREPLY=()
	if words=$(_bloomgate_words "$1" "$command" "$2" "$3"); then
		mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
	else
		compopt -o default
	fi
}

complete -F _bloomgate bloomgate
