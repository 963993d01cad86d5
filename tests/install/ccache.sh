# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The same for precompile and for the guest, or the cache would miss.
export PATH=/usr/lib/ccache:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
	LANG=C.UTF-8 CCACHE_DIR=/mnt/ccache CCACHE_TEMPDIR=/run/ccache CCACHE_INODECACHE=1 \
	CCACHE_NOSTATS=1 CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,locale
