# SPDX-License-Identifier: GPL-2.0
#
# The reader's callers link libreader.a and libkeys.a, and none of its libraries.

BUILD_PACKAGES += libarchive-dev libcurl4-openssl-dev libyajl-dev zlib1g-dev
PROGRAMS += $(BUILD)/bloomgate-reader $(BUILD)/bloomgate-downloader

READER_SOURCES := $(wildcard daemon/lists/*.c daemon/lists/formats/*.c)

$(BUILD)/libreader.a: $(call objects,$(wildcard daemon/lists/client/*.c) \
		daemon/lists/wire.c daemon/lists/user.c)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bloomgate-reader: LIBS = -larchive -lz -lyajl -lutf8proc
$(BUILD)/bloomgate-reader: $(call objects,$(READER_SOURCES)) \
		$(BUILD)/libkeys.a $(BUILD)/libbloomgate.a | $(BUILD)/bloomgate-downloader
	$(LINK)

$(BUILD)/bloomgate-downloader: LIBS = -lcurl
$(BUILD)/bloomgate-downloader: $(call objects,\
		$(wildcard daemon/lists/downloader/*.c) \
		$(addprefix daemon/lists/,privileges.c server.c user.c wire.c))
	$(LINK)
