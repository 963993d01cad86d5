# SPDX-License-Identifier: GPL-2.0

$(BUILD)/libreader.a: $(call objects,$(wildcard daemon/lists/client/*.c) \
		daemon/lists/wire.c daemon/lists/user.c)
	rm -f $@ && $(AR) rcs $@ $^
