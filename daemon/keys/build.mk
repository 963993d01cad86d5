# SPDX-License-Identifier: GPL-2.0
BUILD_PACKAGES += libutf8proc-dev

$(BUILD)/libkeys.a: $(call objects,$(wildcard daemon/keys/*.c))
	rm -f $@ && $(AR) rcs $@ $^
