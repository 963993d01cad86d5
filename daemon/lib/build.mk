# SPDX-License-Identifier: GPL-2.0
#
# Our own programs link $(LIB_ARCHIVE) and $(LIB_LIBS); others get the shared
# library, which has only what libbloomgate.h declares.

BUILD_PACKAGES += libutf8proc-dev libnl-3-dev

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

LIB_ARCHIVE := $(BUILD)/libbloomgate.a
LIB_LIBS := -lutf8proc -lnl-3 -lm
LIB_SONAME := libbloomgate.so.1

PROGRAMS += $(BUILD)/libbloomgate.so $(BUILD)/libbloomgate.pc

$(call objects,daemon/lib/local.c): \
	BG_CPPFLAGS += $(shell pkg-config --cflags libnl-3.0)

$(LIB_ARCHIVE): $(call objects,$(wildcard daemon/lib/*.c))
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/$(LIB_SONAME): LIBS = $(LIB_LIBS) -shared \
	-Wl,-soname,$(LIB_SONAME),--version-script,daemon/lib/libbloomgate.map
$(BUILD)/$(LIB_SONAME): daemon/lib/libbloomgate.map \
		$(call objects,daemon/lib/libbloomgate.c daemon/lib/error.c) \
		$(LIB_ARCHIVE)
	$(LINK)

$(BUILD)/libbloomgate.so: $(BUILD)/$(LIB_SONAME)
	ln -sf $(LIB_SONAME) $@

$(BUILD)/libbloomgate.pc: daemon/lib/libbloomgate.pc.in Makefile
	@mkdir -p $(@D)
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' \
		$< >$@
