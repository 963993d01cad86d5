# SPDX-License-Identifier: GPL-2.0

BUILD_PACKAGES += libjansson-dev

PROTOCOL_OBJECTS := $(call objects,daemon/service/protocol.c)
PROTOCOL_LIBS := -ljansson
