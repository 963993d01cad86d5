# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Downloads and long builds, shared by every checkout of this user.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/bloomgate

# cached NAME COMMAND...: prints the directory that COMMAND, run in it, filled.
cached() {
	local dir=$CACHE/$1

	mkdir -p "$CACHE"
	(
		flock 9
		[[ ! -e $dir/.complete ]] || exit 0
		echo "Preparing $dir"
		rm -rf "$dir"
		mkdir "$dir"
		cd "$dir" || exit
		"${@:2}"
		touch .complete
	) 9>"$dir.lock" >&2
	echo "$dir"
}

digest() {
	sha256sum | cut -c-12
}

# Unpacks Debian packages here, running none of their scripts.
unpack_packages() {
	local package

	if ! apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@"; then
		echo "The package lists may be old: run 'apt-get update' and try again." >&2
		return 1
	fi
	for package in *.deb; do
		dpkg -x "$package" .
		rm "$package"
	done
}
