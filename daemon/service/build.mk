# SPDX-License-Identifier: GPL-2.0

BUILD_PACKAGES += libjansson-dev libsqlite3-dev libsystemd-dev zlib1g-dev

PROTOCOL_OBJECTS := $(call objects,daemon/service/protocol.c)
PROTOCOL_LIBS := -ljansson

# All but main(), for the tests to link too.
SERVICE_SOURCES := $(filter-out %/main.c,$(wildcard daemon/service/*.c))
SERVICE_PARTS := $(call objects,$(SERVICE_SOURCES)) $(PLAN_OBJECTS) \
	$(CONFIG_OBJECTS) $(NETLINK_OBJECTS) $(BUILD)/libreader.a \
	$(BUILD)/libkeys.a $(LIB_ARCHIVE)
SERVICE_LIBS = -lsqlite3 -lsystemd -lz $(PROTOCOL_LIBS) $(CONFIG_LIBS) \
	$(NETLINK_LIBS) $(LIB_LIBS) -pthread

PROGRAMS += $(BUILD)/bloomgated

$(BUILD)/bloomgated: LIBS = $(SERVICE_LIBS)
$(BUILD)/bloomgated: $(call objects,daemon/service/main.c) $(SERVICE_PARTS) \
		| $(BUILD)/bloomgate-reader
	$(LINK)
